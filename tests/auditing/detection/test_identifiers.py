"""Identifiers are detected from their values, whatever the columns are named."""

import numpy as np
import pandas as pd
import pytest

import rarelearn as rl
from tests.auditing.helpers import (
    any_line_contains,
    get_auc,
    make_patients,
    prepare_table,
    run_fast_audit,
)
from tests.benchmarks import evidence

pytestmark = pytest.mark.slow

NAMES = ["patient_id", "id", "PT", "hosp_no", "RANDID", "index", "Unnamed: 0", "subject", "mrn"]
NAMES += ["days", "outcome", "discharge", "loan_amount", "state", "größe", "result", "a b", "x0"]


@pytest.mark.parametrize("seed", range(8))
def test_renaming_columns_changes_no_id_group_or_score(seed):
    rng = np.random.RandomState(seed)
    frame, person = evidence.make_visits(rng, 80, 1 + seed % 4, rng.rand(), 2, prevalence=0.2)
    row_count = len(frame)
    frame = frame.assign(
        strong=(10 * rng.normal(1.3 * frame["died"])).round(),
        row=rng.permutation(row_count),
        label=[f"s{index}" for index in person],
        kind=rng.choice(list("abc"), row_count),
    )
    old_names = [str(name) for name in frame.columns]
    new_names = dict(zip(old_names, rng.permutation(NAMES).tolist(), strict=False)) | {
        "died": "died"
    }
    renamed = frame.set_axis([new_names[name] for name in old_names], axis=1).rename_axis("case_id")
    before, after = run_fast_audit(frame), run_fast_audit(renamed)
    assert [new_names[name] for name in before.set_aside] == list(after.set_aside)
    assert {"row", "label"} <= set(before.set_aside)
    assert "strong" not in before.set_aside
    np.testing.assert_array_equal(prepare_table(frame).groups, prepare_table(renamed).groups)
    np.testing.assert_array_equal(before.oof, after.oof)
    pd.testing.assert_frame_equal(before.summary, after.summary)


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("n", np.arange(400)),
        ("n", 1000.0 + 3 * np.arange(400)),
        ("who", [f"s{i:03}" for i in range(400)]),
        ("who", [f"{i * 977:07}" for i in range(400)]),
        ("who", [f"{i * 2654435761 % 2**32:08x}" for i in range(400)]),
        ("n", 10**17 + np.arange(400)),
    ],
)
def test_id_in_table_sorted_by_outcome_is_set_aside(name, ids):
    frame = make_patients().sort_values("died")
    report = run_fast_audit(frame.assign(**{name: ids}))
    assert " id" in report.set_aside[name]
    assert get_auc(report) == get_auc(run_fast_audit(frame))


def test_measurements_without_ties_are_not_ids():
    rng = np.random.RandomState(1)
    frame = make_patients().assign(
        salary=rng.choice(10**6, 400, replace=False),
        body_mass_index=rng.randint(18, 45, 400),
        level=np.sort(rng.rand(400)),
        paid=rng.randint(0, 900, 400),
        price=1000 * rng.randint(1000, 9000, 400),
        turnover=rng.randint(10**6, 10**8, 400),
    )
    assert not run_fast_audit(frame).set_aside


@pytest.mark.parametrize(("name", "offset", "scale"), [("loan_amount", 5e6, 7e5), ("PT", 70, 15)])
def test_strong_integer_predictor_is_kept(name, offset, scale):
    frame = make_patients(2000)
    values = (offset + scale * np.random.RandomState(1).normal(1.5 * frame["died"])).round()
    report = run_fast_audit(frame.assign(**{name: values}))
    assert not report.set_aside
    assert not any_line_contains(report.warnings, "groups=")
    assert get_auc(report) > 0.85


def test_category_with_50_levels_keeps_its_signal():
    frame = evidence.make_categorical_table(np.random.RandomState(0), 20_000, 0.05)
    rates = frame.groupby("kind")["died"].transform("mean")
    report = rl.audit(frame, "died")
    assert get_auc(report) == pytest.approx(rl.auc(frame["died"], rates), abs=0.02)
    assert "these same values of 'kind'" in report.verdict


def test_report_never_quotes_ids_or_free_text(tmp_path):
    frame, person = evidence.make_visits(np.random.RandomState(0), 150, 4)
    frame = frame.assign(
        name=[f"Zebedee {index}" for index in person],
        note=np.where(frame["died"], "Zebedee fell", [f"Zebedee ate {i}" for i in range(600)]),
        phone=[f"77123{i:03}" if i % 5 else f"ask Zebedee {i}" for i in range(600)],
        card=[f"{7712300 + i**2}" if i % 50 else "Zebedee's" for i in range(600)],
        badge=np.where(person == 3, -999, 77123000 + person),
    )
    for keep in (None, ["name", "note"]):
        report = run_fast_audit(frame, keep=keep)
        page = report.save(tmp_path / "audit.html", overwrite=True).read_text("utf-8")
        text = page.partition("base64")[0] + page.rpartition("base64")[2].partition('"')[2]
        for output in (text, repr(report)):
            assert "zebedee" not in output.casefold()
            assert "77123" not in output


@pytest.mark.parametrize("seed", range(4))
def test_weakly_correlated_patient_label_is_set_aside_or_reported(seed):
    frame, _ = evidence.make_visits(np.random.RandomState(seed), 300, 8, correlation=0, frailty=1)
    table = prepare_table(frame.assign(number="s" + frame["number"].astype(str)))
    has_warning = any_line_contains(table.warnings, "'number'", "same values")
    assert "number" in table.set_aside or "number" in table.ambiguous or has_warning


@pytest.mark.parametrize(
    ("name", "expects_warning"), [("site_id", True), ("SiteID", True), ("lipid", False)]
)
def test_id_like_name_only_causes_warning(name, expects_warning):
    table = prepare_table(make_patients().assign(**{name: np.arange(400) % 6}))
    assert name in table.X
    assert table.groups is None
    assert any_line_contains(table.warnings, "suggests an id") == expects_warning

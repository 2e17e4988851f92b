"""Sealed handouts: their content, which submissions are accepted, and the secret."""

import json
import os
import re
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

from rarelearn.classroom.assignment.config import read_assignment
from rarelearn.classroom.assignment.secret import Secret
from rarelearn.classroom.exporters import gradescope_runner
from rarelearn.classroom.handout.pools import get_pool_variant, get_student_variant
from rarelearn.classroom.notebook.identity import compute_fingerprint, compute_variant_digest
from rarelearn.classroom.notebook.payloads import (
    PAYLOAD_PATTERN,
    decode_payload,
    decode_pool,
    encode_payload,
)
from rarelearn.course import catalog
from rarelearn.practice.bank import Choice, Function, Number
from rarelearn.practice.exercise import get_variant
from rarelearn.practice.variant_serialization import deserialize_variant, serialize_variant
from tests.classroom.editor import Editor
from tests.classroom.helpers import (
    QUIZ,
    QUIZ_TOML,
    SEALED,
    build_notebook,
    build_recorded_notebook,
    compute_score,
    get_cell,
    grade_notebook,
    list_statuses,
    read_gradebook_rows,
    read_scores,
    read_utf8,
    run_cli,
    run_grade_command,
    save_notebook_json,
    snapshot_directory,
    write_sealed_assignment,
)

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("course_directory")]
SEALED_WITH_OTHER_SECRET = replace(QUIZ, secret=Secret("ab" * 32, handed_out=True))
RELEASED_SEALED_DIRECTORY = Path(__file__).parents[1] / "format2/sealed"
NON_ANALYSIS_EXERCISES = [
    exercise for exercise in catalog.iter_all_exercises() if exercise.kind != "analysis"
]


def iter_private_texts(variant):
    """Yield each text that would reveal an answer, and that the question does not display."""
    exercise = variant.exercise
    values = variant.values
    texts = [*exercise.hints, exercise.solution, *exercise.code.splitlines(), values.stream]
    for part in exercise.parts:
        if isinstance(part, Choice):
            for option in part.options:
                texts += [option.feedback, option.mistake or ""]
            continue
        texts += [text for mistake in part.mistakes for text in (mistake.name, mistake.message)]
        if isinstance(part, Number):
            texts += [f"{part.key(values):.{part.decimals}f}", repr(float(part.key(values)))]
        else:
            texts += [case.label for case in part.get_cases()[1:]]
            trials = part.run_cases(part.key, part.get_cases()[1:])
            texts += [json.dumps(trial["value"]) for trial in trials]
    public_text = repr(variant.render_question()) + exercise.starter
    for part in exercise.parts:
        public_text += part.build_stub_code()
        if isinstance(part, Function):
            public_text += json.dumps(part.get_example_trial())
            public_text += json.dumps([case.arguments for case in part.get_cases()])
    public_text += json.dumps(dict(variant.given))
    for text in map(values.fill, texts):
        if len(text) >= 6 and text not in public_text:
            yield text


def find_leaked_texts(variant, data):
    """Return the private texts of `variant` that occur in the JSON form of `data`."""
    data_json = json.dumps(data, ensure_ascii=False)
    escaped = [json.dumps(text, ensure_ascii=False)[1:-1] for text in iter_private_texts(variant)]
    return [text for text in escaped if text in data_json]


@pytest.mark.parametrize("toml_name", ["hw/hw.toml", "quiz.toml"])
def test_sealed_handout_has_no_key_hint_rubric_or_code(toml_name):
    assert run_cli("new hw") == 0
    Path("quiz.toml").write_text("format = 1\n" + QUIZ_TOML)
    assert run_cli(f"assign {toml_name} -o hw.ipynb") == 0
    assignment = read_assignment(Path(toml_name))
    handout_text = read_utf8("hw.ipynb")
    assert len(handout_text) < 100_000

    payloads = PAYLOAD_PATTERN.findall(handout_text)
    contents = [decode_payload(payload) for payload in payloads]
    assert contents[len(assignment.exercises) :] == list(assignment.files.values())

    visible_text = PAYLOAD_PATTERN.sub("", handout_text)
    all_text = visible_text + "".join(content.decode() for content in contents)
    rubric_lines = [
        line for question in assignment.written.values() for line in question.rubric.splitlines()
    ]
    # A fingerprint would let a student test guesses at the keys.
    fingerprints = [compute_fingerprint(exercise) for exercise in assignment.exercises]
    forbidden_texts = [assignment.secret.key, "lambda", *rubric_lines, *fingerprints]
    assert [text for text in forbidden_texts if text in all_text] == []

    visible_cells = json.loads(visible_text)["cells"]
    for exercise, payload in zip(assignment.exercises, payloads, strict=False):
        for index, serialized in decode_pool(payload).variants.items():
            variant = get_pool_variant(assignment.secret.key, assignment.title, exercise, index)
            assert find_leaked_texts(variant, [serialized, visible_cells]) == []
        # Positive control: the search finds keys when they are present.
        assert find_leaked_texts(variant, serialize_variant(variant, include_keys=True))


def round_trip_variant(variant, include_keys):
    return deserialize_variant(variant.exercise.id, serialize_variant(variant, include_keys), "")


@pytest.mark.parametrize("exercise", NON_ANALYSIS_EXERCISES, ids=lambda exercise: exercise.id)
class TestSerializedVariant:
    def test_sealed_form_shows_same_question(self, exercise):
        variant = get_variant(exercise, 2)
        sealed = round_trip_variant(variant, include_keys=False)
        assert sealed.render_question().text == variant.render_question().text
        assert sealed.given == variant.given

    def test_sealed_form_has_no_private_text(self, exercise):
        variant = get_variant(exercise, 2)
        assert find_leaked_texts(variant, serialize_variant(variant, include_keys=False)) == []

    def test_verdicts_match_original(self, exercise):
        variant = get_variant(exercise, 2)
        sealed = round_trip_variant(variant, include_keys=False)
        with_keys = round_trip_variant(variant, include_keys=True)
        for part in exercise.parts:
            answers = [part.get_correct_answer(variant.values), "nonsense", 0.5, "a"]
            if isinstance(part, Function):
                answers += [mistake.value for mistake in part.mistakes]
            elif isinstance(part, Number):
                answers += [value for _, value in part.compute_mistake_values(variant.values)]
            for answer in answers:
                value = part.serialize_answer(answer, strict=False)
                full_verdict = variant.grade_part(part.name, value)
                form_verdict = variant.grade_part(part.name, value, False)
                assert with_keys.grade_part(part.name, value) == full_verdict
                assert sealed.grade_part(part.name, value, False) == form_verdict


def list_variant_digests(assignment, student):
    """Return the digests of a student's variants of the first three exercises."""
    return [
        compute_variant_digest(
            get_student_variant(assignment, exercise, student, assignment.sealing_key)
        )
        for exercise in QUIZ.exercises[:3]
    ]


def test_few_students_share_sealed_variants():
    digests_by_student = [list_variant_digests(SEALED, f"s{n}") for n in range(200)]
    assert len(set(map(tuple, digests_by_student))) == 200
    assert len({digests[0] for digests in digests_by_student}) > 150


@pytest.mark.parametrize("other", [SEALED_WITH_OTHER_SECRET, QUIZ], ids=["other secret", "none"])
def test_sealed_variants_depend_on_secret(other):
    assert set(list_variant_digests(SEALED, "s1")).isdisjoint(list_variant_digests(other, "s1"))


def test_sealed_variants_ignore_case_and_spaces_in_id():
    assert list_variant_digests(SEALED, " S 1") == list_variant_digests(SEALED, "s1")


def test_requesting_full_feedback_in_sealed_notebook_reveals_nothing(kernel):
    editor = Editor(kernel, assignment=SEALED, feedback="form")
    editor["student"].source = editor["student"].source.replace('"form"', '"full"')
    probe = editor.insert_cell(
        "summary", "q1.hint(), q1.solution(), hw.get_variant(1).render_solution()"
    )
    editor.run_all()
    assert "Noted" in editor.get_output_text("answer-1")
    assert "Correct" not in editor.get_output_text("summary")
    assert "no hints" in str(probe.outputs)
    assert "`mean_loss` = nan" in str(probe.outputs)
    assert compute_score(grade_notebook(editor.notebook, editor.assignment)) == 15


PAYLOAD_CORRUPTIONS = {
    "inserted character": lambda source: source.replace("_Td6WFoAAAT", "_Td6WFoAAATx", 1),
    "deleted character": lambda source: source.replace(" _Td6", " Td6", 1),
    "truncated": lambda source: PAYLOAD_PATTERN.sub(lambda match: match[0][:-40], source, count=1),
}


@pytest.mark.parametrize("corrupt_source", PAYLOAD_CORRUPTIONS.values(), ids=PAYLOAD_CORRUPTIONS)
def test_corrupt_payload_raises_in_first_cell(kernel, corrupt_source):
    editor = Editor(kernel, assignment=SEALED, feedback="form")
    editor["student"].source = corrupt_source(editor["student"].source)
    editor.run("student")
    assert "One of the long lines" in editor["student"].outputs[0].evalue


def alter_given_values(notebook):
    def alter_payload(match):
        pool = json.loads(decode_payload(match[1]))
        for serialized in pool["versions"].values():
            serialized["given"] = dict.fromkeys(serialized["given"], 1)
        return " " + encode_payload(json.dumps(pool).encode())

    notebook.cells[0].source = PAYLOAD_PATTERN.sub(alter_payload, notebook.cells[0].source, count=1)
    return notebook


def paste_sealed_first_cell(notebook):
    notebook.cells[0].source = build_notebook(SEALED, "s1", 2).cells[0].source
    return notebook


def remove_payloads(notebook):
    notebook.cells[0].source = PAYLOAD_PATTERN.sub("", notebook.cells[0].source)
    return notebook


@pytest.mark.parametrize(
    ("build_submission", "expected_status"),
    [
        (lambda: build_recorded_notebook(QUIZ, "s1"), "not sealed"),
        (lambda: build_recorded_notebook(replace(QUIZ, feedback="full"), "s1"), "not sealed"),
        (lambda: build_notebook(QUIZ, "s1", format=1), "not sealed"),
        (lambda: build_recorded_notebook(SEALED_WITH_OTHER_SECRET, "s1"), "altered"),
        (
            lambda: remove_payloads(build_recorded_notebook(SEALED_WITH_OTHER_SECRET, "s1")),
            "changed",
        ),
        (lambda: remove_payloads(build_notebook(SEALED_WITH_OTHER_SECRET, "s1", 2)), "altered"),
        (lambda: paste_sealed_first_cell(build_recorded_notebook(QUIZ, "s1")), "changed"),
        (lambda: alter_given_values(build_recorded_notebook(SEALED, "s1")), "altered"),
    ],
)
def test_notebook_not_from_handout_is_flagged_without_score(build_submission, expected_status):
    write_sealed_assignment()
    notebooks = {"a.ipynb": build_submission(), "b.ipynb": build_recorded_notebook(SEALED, "s2")}
    assert run_grade_command(notebooks) == 0
    assert read_scores() == [("s1", expected_status, ""), ("s2", "graded", "15")]
    assert "s1" not in read_utf8("out/upload.csv")


def test_removing_payloads_first_cell_or_outputs_keeps_score(runner):
    without_payloads = remove_payloads(build_recorded_notebook(SEALED, "s1"))
    without_first_cell = build_recorded_notebook(SEALED, "s1")
    del without_first_cell.cells[0]
    without_outputs = build_notebook(SEALED, "s1", 2)
    for notebook in (without_payloads, without_first_cell, without_outputs):
        result = grade_notebook(notebook, SEALED, runner)
        assert compute_score(result) == 15
        assert list_statuses(result) == []


def test_assign_creates_secret_once_and_grades_with_it(capsys):
    Path("quiz.toml").write_text(QUIZ_TOML)
    assert run_cli("assign quiz.toml -o hw.ipynb") == 0
    assert "Made quiz.secret. Graders need it" in capsys.readouterr().out
    assert os.name == "nt" or Path("quiz.secret").stat().st_mode & 0o077 == 0
    secret_text = read_utf8("quiz.secret")
    handout_text = read_utf8("hw.ipynb")

    assert run_cli("assign quiz.toml -o hw.ipynb") == 0
    assert read_utf8("quiz.secret") == secret_text
    assert read_utf8("hw.ipynb") == handout_text

    assert run_cli("solve quiz.toml --student s1 -o in/s1.ipynb") == 0
    assert run_cli("grade quiz.toml in -o out") == 0
    assert read_scores() == [("s1", "graded", "15")]


def test_assign_warns_that_builtin_exercises_have_public_solutions(capsys):
    write_sealed_assignment()
    assert run_cli("assign quiz.toml -o hw.ipynb") == 0
    assert "public worked twin" in capsys.readouterr().out


def test_assign_keeps_sealed_handout_whose_secret_is_missing(capsys):
    write_sealed_assignment()
    assert run_cli("assign quiz.toml -o hw.ipynb") == 0
    handout_text = read_utf8("hw.ipynb")
    Path("quiz.secret").unlink()
    assert run_cli("assign quiz.toml -o hw.ipynb") == 1
    assert not Path("quiz.secret").exists()
    assert "quiz.secret is missing" in capsys.readouterr().err
    assert read_utf8("hw.ipynb") == handout_text


def test_practice_assignment_has_no_secret(capsys):
    assert run_cli("assign hw1 -o hw.ipynb") == 0
    assert "for practice" in capsys.readouterr().out
    assert list(Path().glob("*.secret")) == []


def test_secret_of_packaged_assignment_is_saved_in_working_directory():
    assert run_cli("export paper hw3 -o quiz.html") == 0
    assert [path.name for path in Path().glob("*.secret")] == ["hw3.secret"]


@pytest.fixture
def graded_snapshot(course_directory):
    """Grade one sealed submission into out/, and return a snapshot of that directory."""
    write_sealed_assignment()
    assert run_grade_command({"a.ipynb": build_recorded_notebook(SEALED, "s1")}) == 0
    return snapshot_directory("out")


def test_missing_secret_fails_without_changing_results(graded_snapshot, capsys):
    Path("quiz.secret").unlink()
    assert (
        run_grade_command(
            {"a.ipynb": build_recorded_notebook(SEALED, "s1")}, output_directory="new"
        )
        == 1
    )
    assert run_grade_command({"late.ipynb": build_recorded_notebook(QUIZ, "s2")}) == 1
    assert capsys.readouterr().err.count("quiz.secret, is missing") == 2
    assert snapshot_directory("out") == graded_snapshot
    assert not Path("new/gradebook.csv").exists()


def test_damaged_secret_fails_without_changing_results(graded_snapshot, capsys):
    Path("quiz.secret").write_text(read_utf8("quiz.secret").replace("5e5e", "", 1))
    assert run_grade_command({"a.ipynb": build_recorded_notebook(SEALED, "s1")}) == 1
    assert "quiz.secret is damaged" in capsys.readouterr().err
    assert snapshot_directory("out") == graded_snapshot


@pytest.mark.usefixtures("graded_snapshot")
def test_secret_restored_as_utf16_with_crlf_is_accepted():
    Path("quiz.secret").write_text(read_utf8("quiz.secret"), encoding="utf-16", newline="\r\n")
    assert run_grade_command({"b.ipynb": build_recorded_notebook(SEALED, "s2")}) == 0
    assert [row["score"] for row in read_gradebook_rows(Path("out"))] == ["15", "15"]


def test_secret_created_by_export_does_not_mask_missing_secret(capsys):
    Path("quiz.toml").write_text(QUIZ_TOML)
    assert run_cli("export gradescope quiz.toml -o g.zip") == 0
    assert run_grade_command({"a.ipynb": build_recorded_notebook(SEALED, "s1")}) == 1
    assert "quiz.secret, is missing" in capsys.readouterr().err

    with zipfile.ZipFile("g.zip") as archive:
        archive.extractall("source")
    save_notebook_json(build_recorded_notebook(SEALED, "s1"), Path("submission/a.ipynb"))
    gradescope_runner.grade_upload(Path.cwd(), unconfined=True)
    results = json.loads(read_utf8("results/results.json"))
    assert results["score"] == 0
    assert "lacks the handout's secret" in results["output"]


def build_submissions(assignment, *students):
    return {
        f"{student}.ipynb": build_recorded_notebook(assignment, student) for student in students
    }


def test_class_sealed_with_other_secret_suggests_wrong_secret(capsys):
    write_sealed_assignment()
    assert run_grade_command(build_submissions(SEALED_WITH_OTHER_SECRET, "s1", "s2")) == 0
    assert "Is quiz.secret the secret that sealed" in capsys.readouterr().out


def test_one_sealed_submission_does_not_stop_unsealed_class():
    unsealed = build_submissions(QUIZ, "s1", "s2")
    assert run_grade_command(unsealed | build_submissions(SEALED_WITH_OTHER_SECRET, "s3")) == 0
    assert [status for _, status, _ in read_scores()] == ["graded", "graded", "no secret"]


def test_unsealed_submissions_keep_scores_after_sealing_and_can_be_accepted():
    early = {"a.ipynb": build_recorded_notebook(QUIZ, "s1")}
    late = {"b.ipynb": build_recorded_notebook(QUIZ, "s2")}
    assert run_grade_command(early) == 0

    assert run_cli("export gradescope quiz.toml -o g.zip") == 0  # creates a secret, seals nothing
    assert run_grade_command(late, output_directory="other") == 0
    assert read_scores("other") == [("s2", "graded", "15")]

    secret_key = read_assignment(Path("quiz.toml")).secret.key
    assert run_cli("assign quiz.toml -o hw.ipynb") == 0
    assert secret_key in read_utf8("quiz.secret")
    assert run_grade_command(early | late) == 0
    assert read_scores() == [("s1", "graded", "15"), ("s2", "not sealed", "")]

    for options in (["--accept-unsealed"], []):  # the option persists
        assert run_grade_command(early | late, *options) == 0
        assert read_scores() == [("s1", "graded", "15"), ("s2", "graded", "15")]


def test_released_sealed_submission_keeps_its_scores():
    shutil.copytree(RELEASED_SEALED_DIRECTORY, "hw")
    Path("hw/secret.txt").rename("hw/hw.secret")
    assert run_cli("grade hw/hw.toml hw/submitted.json -o out") == 0
    [row] = read_gradebook_rows(Path("out"))
    assert [row[name] for name in ("status", "ifw-by-hand", "write-auc")] == ["pending", "2", "3"]
    assert "A rare event" in read_utf8("out/written/why.html")


def test_released_sealed_handout_displays_same_question(kernel):
    editor = Editor(kernel)
    editor.notebook = nbformat.read(RELEASED_SEALED_DIRECTORY / "submitted.json", 4)
    expected = get_cell(editor.notebook, "question-1").outputs[0].data["text/plain"]
    assert re.search(r"\d+ welds", expected)
    assert editor.run("student", "question-1").get_output_text("question-1") == expected

"""Parsing numbers and dates from text."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rarelearn.auditing.ingest.parsing import normalize_text, parse_numbers, parse_time_ranks
from tests.auditing.ingest.formats import format_european

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,5", "2", "1.200,25"], [1.5, 2, 1200.25]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1,234,567", "950"], [1234567, 950]),
        (["1\u00a0234,5", "−2,5"], [1234.5, -2.5]),
        (["1'234.5", "(20.5)", "1E3"], [1234.5, -20.5, 1000]),
        (["-$5.00", "$-6.00", "$1,000.00"], [-5, -6, 1000]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["500", "700", "5k"], [500, 700, np.nan]),
        (["1.5", "2.5", "1,2,3"], [1.5, 2.5, np.nan]),
    ],
)
def test_parse_numbers_handles_separators_signs_and_units(cells, expected):
    np.testing.assert_array_equal(parse_numbers(normalize_text(pd.Series(cells))).values, expected)


@given(
    st.lists(st.integers(-(10**10), 10**10), min_size=1),
    st.sampled_from([format_european, "{:,.2f}".format]),
)
def test_formatted_amounts_round_trip(cents, format_amount):
    amounts = pd.Series(cents) / 100
    np.testing.assert_allclose(
        parse_numbers(normalize_text(amounts.map(format_amount))).values, amounts
    )


@pytest.mark.parametrize(
    "date_format",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y %H:%M",
        "%d %b %Y",
        "%B %d, %Y",
        "%Y/%m/%d",
        "%Y%m%d",
        "%Y-%m-%dT%H:%M:%S+01:00",
    ],
)
def test_dates_are_ranked_chronologically(date_format):
    order = np.random.RandomState(0).permutation(60)
    days = pd.date_range("2019-11-03", periods=60, freq="5D")[order]
    assert (
        parse_time_ranks(pd.Series(days.strftime(date_format)), "when").tolist() == order.tolist()
    )


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "03/04/2024"], "day or the month"),
        (["13/02/2024", "02/13/2024"], "day or the month"),
        (["2024-01-02", "soon"], "'soon'"),
        (["May", "June"], "'may'"),
    ],
)
def test_ambiguous_or_invalid_dates_raise(cells, message):
    with pytest.raises(ValueError, match=message):
        parse_time_ranks(pd.Series(cells), "when")

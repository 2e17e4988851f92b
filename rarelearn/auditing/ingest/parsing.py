"""Parse the cells that pandas left as text: missing values, numbers and dates."""

import re
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..._inputs import decode_label
from ..formatting import format_values

# Missing in any column.
_BLANK_TOKENS = {"", "?", "??", ".", "--", "—", "–", "n/a", "n.a.", "nan", "null", "#n/a", "<na>"}
# Missing among numbers, times or outcomes, but valid levels of a categorical column.
PLACEHOLDER_TOKENS = {
    "-",
    "na",
    "none",
    "missing",
    "unknown",
    "nd",
    "#div/0!",
    "#value!",
    "#num!",
    "#ref!",
}

_NUMBER_PATTERN = (
    r"^(?P<sign>[-+(]?)(?P<currency>[$€£¥₹]?) ?(?P<digits>[-+]?[\d.,' ]*\d\.?(?:e[-+]?\d+)?)"
    r" ?(?P<unit>[%$€£¥₹°a-zµμ][a-z/²]*)?(?P<close>\)?)$"
)
_DAY_AND_MONTH_PATTERN = r"^(\d{1,2})[./-](\d{1,2})[./-](?:\d{4}|\d{2})(?:[ t,]|$)"
_MONTH_PATTERN = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE_PATTERN = re.compile(
    rf"\d{{4}}[./-]\d\d?[./-]\d\d?|\d{{4}}-[01]\d$|{_DAY_AND_MONTH_PATTERN}"
    rf"|\d\d?[ -]{_MONTH_PATTERN}[ ,-]+\d\d|{_MONTH_PATTERN} \d\d?,? \d{{4}}"
)
_INTEGRAL_FLOAT_PATTERN = re.compile(r"^(-?\d+)\.0$")


class DecimalSeparator(Enum):
    """The decimal separator of a column. `DEFAULT` means that `pd.to_numeric` parses it as is."""

    DEFAULT = auto()
    POINT = auto()
    COMMA = auto()
    AMBIGUOUS = auto()


class NumberFormat(NamedTuple):
    """How a column writes its numbers. `unit` includes any currency symbol."""

    decimal_separator: DecimalSeparator = DecimalSeparator.DEFAULT
    unit: str = ""


class ParsedNumbers(NamedTuple):
    """The parsed `values`, with NaN where the text is not a number, and their format."""

    values: pd.Series
    number_format: NumberFormat


def normalize_text(cells: pd.Series) -> pd.Series:
    """Return `cells` as case-folded text with single spaces, 1.0 as 1, and blanks as NaN."""
    text = cells.dropna().astype(object).map(decode_label)
    folded = {original: " ".join(original.split()).casefold() for original in text.unique()}
    normalized = {
        original: _INTEGRAL_FLOAT_PATTERN.sub(r"\1", token)
        for original, token in folded.items()
        if token not in _BLANK_TOKENS
    }
    return text.map(normalized).astype(object).reindex(cells.index)


def mask_placeholders(text: pd.Series) -> pd.Series:
    """Return normalized `text` with NaN in place of each of the `PLACEHOLDER_TOKENS`."""
    return text.mask(text.isin(PLACEHOLDER_TOKENS))


def parse_numbers(text: pd.Series, number_format: NumberFormat | None = None) -> ParsedNumbers:
    """Parse normalized `text` in `number_format`, by default the one that fits most cells."""
    tokens = pd.Series(text.dropna().unique(), dtype=object)
    default_values = pd.to_numeric(tokens, errors="coerce").astype(float)
    is_default_format = (
        default_values.notna().all()
        if number_format is None
        else number_format.decimal_separator is DecimalSeparator.DEFAULT
    )
    if tokens.empty or is_default_format:
        values = text.map(default_values.set_axis(tokens)).astype(float)
        return ParsedNumbers(values, NumberFormat())

    parts = tokens.str.translate(str.maketrans("−’", "-'")).str.extract(_NUMBER_PATTERN).fillna("")
    units = parts["currency"] + parts["unit"]
    if number_format is None:
        unit = "".join(units[parts["digits"] != ""].mode()[:1])
        is_valid = units == unit
    else:
        unit = number_format.unit
        is_valid = units.isin([unit, ""])
    is_valid &= (parts["sign"] == "(") == (parts["close"] == ")")
    values, separator = _parse_digits(parts["digits"].where(is_valid, ""), number_format)
    values = values.where(~parts["sign"].isin(["-", "("]), -values)
    values = values.where(~np.isinf(default_values), default_values)
    return ParsedNumbers(
        text.map(values.set_axis(tokens)).astype(float), NumberFormat(separator, unit)
    )


def _parse_digits(
    digits: pd.Series, number_format: NumberFormat | None
) -> tuple[pd.Series, DecimalSeparator]:
    """Return the values of `digits`, and the decimal separator that was given or inferred."""
    with_point = _parse_with_separators(digits, decimal=".", thousands=",")
    with_comma = _parse_with_separators(digits, decimal=",", thousands=".")
    uses_comma = (
        with_comma.count() > with_point.count()
        if number_format is None
        else number_format.decimal_separator is DecimalSeparator.COMMA
    )
    values = with_comma if uses_comma else with_point
    # If every cell is like 1,234, the two results differ only in scale, which affects no model.
    is_tied = with_comma.count() == with_point.count() and digits.str.contains(",").any()
    if is_tied and not digits[with_point.notna()].str.contains(",").all():
        return values, DecimalSeparator.AMBIGUOUS
    return values, DecimalSeparator.COMMA if uses_comma else DecimalSeparator.POINT


def _parse_with_separators(digits: pd.Series, decimal: str, thousands: str) -> pd.Series:
    integer_part = rf"(?:\d*|[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+)"
    is_valid = digits.str.fullmatch(rf"[-+]?{integer_part}(?:[{decimal}]\d*)?(?:e[-+]?\d+)?")
    canonical = digits.str.replace(f"[{thousands}' ]", "", regex=True).str.replace(decimal, ".")
    return pd.to_numeric(canonical.where(is_valid), errors="coerce").astype(float)


def is_date_column(text: pd.Series) -> bool:
    """Return whether most of the first 200 distinct values of normalized `text` are dates."""
    tokens = text.dropna().unique()[:200]
    return sum(bool(_DATE_PATTERN.match(token)) for token in tokens) > len(tokens) / 2


def parse_time_ranks(cells: pd.Series, name: str) -> pd.Series:
    """Return the dense rank of each time in `cells`, with NaN where it is missing.

    Raise ValueError, naming the column `name`, if the dates are ambiguous or inconsistent.
    """
    if cells.dtype.kind in "iufmM" or getattr(cells.dtype, "ordered", False):
        return _compute_dense_ranks(cells)
    if isinstance(cells.dtype, pd.PeriodDtype):
        return _compute_dense_ranks(cells.dt.to_timestamp())
    text = mask_placeholders(normalize_text(cells))
    numbers, number_format = parse_numbers(text)
    is_ambiguous = number_format.decimal_separator is DecimalSeparator.AMBIGUOUS
    if numbers.count() == text.count() and not is_ambiguous:
        return _compute_dense_ranks(numbers)

    advice = "Convert it first, with pd.to_datetime and its format= argument."
    tokens = pd.Series(text.dropna().unique(), dtype=object)
    max_first, max_second = tokens.str.extract(_DAY_AND_MONTH_PATTERN).astype(float).max()
    has_year_last = max_first > 0
    if has_year_last and (max_first > 12) == (max_second > 12):
        raise ValueError(
            f"The time column {name!r} does not show whether the day or the month comes first, as "
            f"in {format_values(tokens, 1)}. {advice}"
        )
    dates = pd.to_datetime(
        tokens.where(tokens.str.match(_DATE_PATTERN)).str.upper(),
        format="mixed" if has_year_last or not tokens.str.match(r"\d{4}-\d\d").all() else "ISO8601",
        dayfirst=bool(max_first > 12),
        errors="coerce",
        utc=True,
    )
    is_invalid = dates.isna() | (tokens.str.match(r"\d{4}") & has_year_last)
    if is_invalid.any():
        raise ValueError(
            f"The time column {name!r} contains {format_values(tokens[is_invalid])}, which cannot "
            f"be parsed as a date or a number in the format of its other values. {advice}"
        )
    return text.map(_compute_dense_ranks(dates).set_axis(tokens)).astype(float)


def _compute_dense_ranks(values: pd.Series) -> pd.Series:
    codes = pd.factorize(values, sort=True)[0]
    return pd.Series(np.where(codes < 0, np.nan, codes), values.index)

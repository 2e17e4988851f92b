"""Format scores and names for messages. Small values keep their significant digits."""

import math
from collections.abc import Iterable
from typing import Any

from ..stats.intervals import Interval

_MAX_VALUE_LENGTH = 40


def _count_decimals(value: float, significant_digits: int) -> int:
    if not 1e-14 < abs(value) < math.inf:  # anything smaller is rounding error
        return 0
    return max(significant_digits - 1 - math.floor(math.log10(abs(value))), 0)


def format_number(value: float, significant_digits: int = 3) -> str:
    """Return `value` to `significant_digits`, without an exponent.

    Examples
    --------
    >>> format_number(0.00064958), format_number(-12.34), format_number(0)
    ('0.000650', '-12.3', '0')
    """
    return f"{value:z,.{_count_decimals(value, significant_digits)}f}"


def format_quantity(value: float) -> str:
    """Return `value` to four significant digits, without an exponent or trailing zeros.

    Examples
    --------
    >>> format_quantity(2002.0), format_quantity(0.12345), format_quantity(61250.4)
    ('2002', '0.1235', '61,250')
    """
    text = format_number(value, 4)
    if abs(value) < 10_000:  # it may be a year
        text = text.replace(",", "")
    return text.rstrip("0").rstrip(".") if "." in text else text


def format_percent(proportion: float) -> str:
    """Return `proportion` as a percentage, to three significant digits."""
    return f"{format_number(100 * proportion)}%"


def format_interval(interval: Interval, format_spec: str = "", label: str = "") -> str:
    """Return an estimate, followed by `label` and its bounds if it has any.

    Without a `format_spec`, the larger bound gets three significant digits.

    Examples
    --------
    >>> format_interval(Interval(-1.2e-6, -3.1e-6, 7e-7))
    '-0.00000120 (-0.00000310 to 0.00000070)'
    >>> format_interval(Interval(0.7, 0.61, 0.784), ".2f", "95% interval ")
    '0.70 (95% interval 0.61 to 0.78)'
    """
    estimate, low, high = interval
    if math.isnan(estimate):
        return "undefined"
    if not low < high:
        return f"{estimate:z{format_spec}}" if format_spec else format_number(estimate)
    spec = format_spec or f",.{_count_decimals(max(-low, high), 3)}f"
    return f"{estimate:z{spec}} ({label}{low:z{spec}} to {high:z{spec}})"


def format_values(values: Iterable[Any], max_count: int = 3) -> str:
    """Return the first `max_count` of `values`, each quoted and truncated.

    Examples
    --------
    >>> format_values(["age", "sex", 3], max_count=2)
    "'age', 'sex', …"
    """
    texts = [str(value) for value in values]
    quoted = [
        repr(text if len(text) <= _MAX_VALUE_LENGTH else text[: _MAX_VALUE_LENGTH - 1] + "…")
        for text in texts[:max_count]
    ]
    return ", ".join([*quoted, "…"] if len(texts) > max_count else quoted)

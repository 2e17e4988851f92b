"""Parse each candidate predictor as numeric or categorical, without using the outcome.

Imputation, scaling and encoding happen later, within each fold. No note quotes a cell's value,
which could be personal data.
"""

import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._inputs import FloatArray, decode_label
from ..formatting import format_values
from ..notes import Note, create_change_note, create_exclusion_note
from .parsing import (
    DecimalSeparator,
    NumberFormat,
    is_date_column,
    mask_placeholders,
    normalize_text,
    parse_numbers,
)
from .table import convert_to_pandas, normalize_frame

MAX_LEVELS = 20  # a categorical column with more levels has high cardinality
_SENTINEL_VALUES = [-9999, -999, -99, 999, 9999, 99999]
_MIN_INFINITE = 1e100  # some programs write the largest float for a missing value
_BOOLEAN_TOKENS = {"true": "1", "false": "0"}
_CODE_PATTERN = r"(?![lg][te]\d)[a-z]{1,3}\d"  # matches "v57", but not "lt5" for "<5"
_COMMA_DESCRIPTIONS = {
    DecimalSeparator.COMMA: ", with a decimal comma",
    DecimalSeparator.POINT: ", with any comma marking thousands",
}


@dataclass(frozen=True)
class CategoricalParser:
    """Parser of a categorical column. `spellings` maps normalized text to its usual spelling."""

    spellings: dict[str, str]

    def parse(self, name: str, cells: pd.Series) -> pd.Series:
        """Return each cell's level, or NaN. An unseen level is returned as normalized text."""
        text = normalize_text(cells)
        levels = text.map(self.spellings)
        has_numeric_level = any(token[-1].isdigit() for token in self.spellings)
        if not has_numeric_level and cells.dtype.kind in "biuf" and levels.count() < text.count():
            raise ValueError(
                f"The column {name!r} contains numbers, but in the audited table it contained text "
                "labels."
            )
        return levels.astype(object).where(levels.notna(), text)


@dataclass(frozen=True)
class NumericParser:
    """Parser of a numeric column. `missing_tokens` and `sentinels` count as missing values.

    If `is_binary`, it also parses True and False as text or objects, as a blank cell leaves them.
    """

    number_format: NumberFormat = NumberFormat()
    missing_tokens: set[str] = field(default_factory=set)
    sentinels: list[int] = field(default_factory=list)
    is_binary: bool = False

    def parse(self, name: str, cells: pd.Series) -> pd.Series:
        """Return floats. Raise ValueError for text that is neither missing nor in the format."""
        if cells.dtype.kind in "biuf":
            values = cells
        elif cells.dtype.kind == "m" and self.number_format.unit == "days":
            values = cells / pd.Timedelta(days=1)
        else:
            text = mask_placeholders(normalize_text(cells))
            text = text.mask(text.isin(self.missing_tokens))
            if self.is_binary:
                text = text.replace(_BOOLEAN_TOKENS)
            values = parse_numbers(text, self.number_format).values
            if len(unparsed := text[values.isna()].dropna()):
                raise ValueError(
                    f"The column {name!r} contains {format_values(unparsed.unique())}, which "
                    "cannot be parsed in the audited table's number format. Convert it to numbers "
                    "in the same unit."
                )
        numbers = values.to_numpy(float, na_value=np.nan)
        is_missing = (np.abs(numbers) >= _MIN_INFINITE) | np.isin(numbers, self.sentinels)
        return pd.Series(np.where(is_missing, np.nan, numbers), cells.index)


type ColumnParser = CategoricalParser | NumericParser


class ParsedColumns(NamedTuple):
    """The usable columns `X`, as floats or as objects (text or NaN), and the parser of each."""

    X: pd.DataFrame
    parsers: dict[str, ColumnParser]
    notes: list[Note]


class _ParserChoice(NamedTuple):
    """A column's parser, or None if the column is excluded."""

    parser: ColumnParser | None
    notes: list[Note]


def parse_columns(candidates: pd.DataFrame) -> ParsedColumns:
    """Infer each column's parser and apply it. Exclude constant and unparsable columns."""
    columns, parsers, notes = {}, {}, []
    for name, cells in candidates.items():
        parser, parser_notes = _choose_parser(name, cells)
        notes += parser_notes
        if parser is None:
            continue
        values = parser.parse(name, cells)
        if isinstance(parser, NumericParser):
            numbers = values.to_numpy()
            is_binary = bool(np.all((numbers == 0) | (numbers == 1) | np.isnan(numbers)))
            parser = replace(parser, sentinels=_find_sentinels(numbers), is_binary=is_binary)
            is_sentinel = np.isin(numbers, parser.sentinels)
            if is_sentinel.any():
                notes += _describe_sentinels(name, values[is_sentinel])
                values = values.mask(is_sentinel)
        if len(values.unique()) < 2:
            reason = "it is constant" if values.notna().any() else "it is empty"
            notes.append(create_exclusion_note(name, reason))
        else:
            columns[name] = values
            parsers[name] = parser
    X = pd.DataFrame(columns, candidates.index)
    return ParsedColumns(X, parsers, notes + _check_decimal_separators(candidates, X, parsers))


def parse_new_rows(new_rows: Any, parsers: dict[str, ColumnParser]) -> pd.DataFrame:
    """Return the columns of `new_rows` that `parsers` names, parsed as in the audited table."""
    frame = convert_to_pandas(new_rows, "new_rows")
    data = normalize_frame(frame, list(parsers)).data
    if missing_names := [name for name in parsers if name not in data]:
        raise ValueError(
            f"new_rows lacks {format_values(missing_names, 12)}, which the model needs. Its "
            f"columns are {format_values(data, 12)}."
        )
    columns = {name: parser.parse(name, data[name]) for name, parser in parsers.items()}
    return pd.DataFrame(columns, data.index).set_axis(frame.index)


def _choose_parser(name: str, cells: pd.Series) -> _ParserChoice:
    if cells.dtype.type is pd.CategoricalDtype.type:  # also true of an Arrow dictionary
        return _create_categorical_parser(name, cells, normalize_text(cells))
    if cells.dtype.kind == "m":
        return _ParserChoice(
            NumericParser(NumberFormat(unit="days")),
            [Note("Read the durations in {columns} as days.", column=name)],
        )
    if cells.dtype.kind in "bf" or (cells.dtype.kind in "iu" and _is_distinct_as_float(cells)):
        numbers = cells.to_numpy(float, na_value=np.nan)
        infinite_count = int((np.abs(numbers) >= _MIN_INFINITE).sum())
        notes = [_create_missing_note(name, "infinity", infinite_count)] if infinite_count else []
        return _ParserChoice(NumericParser(), notes)
    text = normalize_text(cells)
    if cells.dtype.kind == "M" or is_date_column(text):
        reason = "it holds dates. Pass it as time=, or work out an age or a duration from it"
        return _ParserChoice(None, [create_exclusion_note(name, reason)])
    return _choose_text_parser(name, cells, text)


def _is_distinct_as_float(integers: pd.Series) -> bool:
    """Return whether distinct `integers` stay distinct as floats, which have about 16 digits."""
    distinct = np.asarray(integers.dropna().unique())
    return len(pd.unique(distinct.astype(float))) == len(distinct)


def _choose_text_parser(name: str, cells: pd.Series, text: pd.Series) -> _ParserChoice:
    """Choose the parser for `cells` from their normalized `text`."""
    tokens = mask_placeholders(text).dropna()
    if _is_categorical(cells, tokens):
        return _create_categorical_parser(name, cells, text)
    values, number_format = parse_numbers(tokens)
    unparsed = tokens[values.isna()]
    if values.notna().any() and _contains_codes(tokens, unparsed):
        parser, notes = _create_categorical_parser(name, cells, text)
        change = (
            "Read {columns} as a category, because some cells are codes with a letter before the "
            'digits. For a measurement, use pd.to_numeric with errors="coerce" first.'
        )
        return _ParserChoice(parser, [*notes, Note(change, column=name)])
    if len(unparsed) > 0.1 * len(tokens) or (len(unparsed) and values.nunique() <= 10):
        is_numeric = tokens.str.match(r"[-+<>≤≥~$€£ ]*\d+(?:[.,]\d| ?[a-z%]{0,3}$)")
        if is_numeric.mean() <= 0.5 or tokens.nunique() <= MAX_LEVELS:
            return _create_categorical_parser(name, cells, text)
        reason = (
            "it mixes numbers with other text or units, of the form "
            f"{_redact_first_token(unparsed)}"
        )
        advice = 'Convert it to numbers in one unit or, if it holds codes, use .astype("category").'
    elif number_format.decimal_separator is DecimalSeparator.AMBIGUOUS:
        reason = "its commas could mark thousands or decimals"
        advice = 'Pass thousands="," or decimal="," to pd.read_csv.'
    else:
        return _create_numeric_parser(name, cells, tokens, unparsed, number_format)
    return _ParserChoice(None, [create_exclusion_note(name, reason, advice)])


def _contains_codes(tokens: pd.Series, unparsed: pd.Series) -> bool:
    """Return whether `tokens` mix codes such as "v57" with others, such as "428", that are digits.

    This is our heuristic: the values repeat, and codes are most of the `unparsed` tokens. A single
    such cell may be a typing error.
    """
    code_count = unparsed.str.match(_CODE_PATTERN).sum()
    return code_count >= max(2, len(unparsed) / 2) and tokens.nunique() <= 0.75 * len(tokens)


def _is_categorical(cells: pd.Series, tokens: pd.Series) -> bool:
    """Return whether a column is categorical even if its `tokens` can be parsed as numbers."""
    levels = pd.Series(tokens.unique(), dtype=object)
    if not levels.head(1000).str.contains(r"\d").any():
        return True
    if not levels.str.fullmatch(r"-?[0-9]+").all():
        return False
    is_zero_padded = levels.str.fullmatch(r"0\d{3,}").any() and levels.map(len).nunique() == 1
    # pandas parses digits as numbers unless a token such as "?" is among them. Without such a
    # token, the user must have converted them to text.
    raw_values = set(cells.dropna()) - {"nan", "<NA>", "None"}
    is_explicit_text = (
        len(levels) <= MAX_LEVELS
        and len(raw_values) == len(levels)
        and all(isinstance(value, str | bytes) for value in raw_values)
    )
    exceeds_float_precision = levels.map(float).nunique() < levels.str.lstrip("0").nunique()
    return is_zero_padded or is_explicit_text or exceeds_float_precision


def _create_categorical_parser(name: str, cells: pd.Series, text: pd.Series) -> _ParserChoice:
    """Return a parser that maps each level to its most frequent spelling."""
    notes = _describe_blanks(name, cells[text.isna()])
    raw_text = cells.astype(object)[text.notna()].map(decode_label)
    counts = text.groupby([text, raw_text]).size().sort_values(ascending=False, kind="stable")
    spellings: dict[str, str] = {}
    for token, spelling in counts.index:
        spellings.setdefault(token, spelling.strip())
    if len(counts) > len(spellings):
        change = "Merged the labels in {columns} that differ only in case or spaces."
        notes.append(Note(change, column=name))
    return _ParserChoice(CategoricalParser(spellings), notes)


def _create_numeric_parser(
    name: str, cells: pd.Series, tokens: pd.Series, unparsed: pd.Series, number_format: NumberFormat
) -> _ParserChoice:
    """Return a parser for `number_format` that treats the `unparsed` tokens as missing."""
    notes = _describe_blanks(name, cells.drop(tokens.index))
    comma_description = _COMMA_DESCRIPTIONS.get(number_format.decimal_separator, "")
    suffix = comma_description if tokens.str.contains(",").any() else ""
    notes.append(Note(f"Read the text in {{columns}} as numbers{suffix}.", column=name))
    if len(unparsed):
        content = f"text of the form {_redact_first_token(unparsed)}"
        advice = (
            "If such cells stand for values, recode them. If the column holds codes, use "
            '.astype("category").'
        )
        notes.append(_create_missing_note(name, content, len(unparsed), advice))
    return _ParserChoice(NumericParser(number_format, set(unparsed)), notes)


def _find_sentinels(values: FloatArray) -> list[int]:
    """Return the missing-value codes, such as −999, that are far from all the other `values`."""
    regular = values[~np.isin(values, _SENTINEL_VALUES) & ~np.isnan(values)]
    low, high = regular.min(initial=np.inf), regular.max(initial=-np.inf)
    margin = 2 * max(high - low, abs(high), abs(low))
    return [
        code
        for code in _SENTINEL_VALUES
        if high > low and not low - margin <= code <= high + margin
    ]


def _check_decimal_separators(
    candidates: pd.DataFrame, X: pd.DataFrame, parsers: dict[str, ColumnParser]
) -> list[Note]:
    """Return a warning if some columns have decimal commas and pandas parsed points in others."""
    has_decimal_comma = any(
        isinstance(parser, NumericParser)
        and parser.number_format.decimal_separator is DecimalSeparator.COMMA
        for parser in parsers.values()
    )
    if not has_decimal_comma:
        return []
    names = [name for name in X if candidates[name].dtype.kind == "f" and (X[name] % 1 > 0).any()]
    if not names:
        return []
    warning = (
        "Some columns have decimal commas, yet pandas read a decimal point in "
        f"{format_values(names)}. If that point marks thousands, read the file with "
        'decimal="," and thousands=".".'
    )
    return [Note(warning=warning)]


def _describe_blanks(name: str, blank_cells: pd.Series) -> list[Note]:
    """Return a note for each distinct text, such as "?", that was parsed as missing."""
    counts = blank_cells.dropna().astype(object).map(decode_label).str.strip().value_counts()
    return [_create_missing_note(name, repr(text), count) for text, count in counts.items()]


def _describe_sentinels(name: str, sentinel_cells: pd.Series) -> list[Note]:
    advice = "If it is a real value, change the column's unit."
    return [
        _create_missing_note(name, f"{code:g}, far from every other value", count, advice)
        for code, count in sentinel_cells.value_counts().items()
    ]


def _create_missing_note(name: str, content: str, cell_count: int, advice: str = "") -> Note:
    template = f"Counted {{cells}} of {{columns}} as missing, for holding {content}."
    return create_change_note(template, advice, name, cell_count)


def _redact_first_token(tokens: pd.Series) -> str:
    """Return the first token, quoted, with each digit as 9 and each word as a: '<9.9' for <0.5."""
    return format_values([re.sub(r"[^\W\d]+", "a", re.sub(r"\d", "9", tokens.iloc[0]))])

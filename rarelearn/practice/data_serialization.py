"""Convert containers, arrays and tables to JSON values and back, preserving their types.

Any value but a scalar or a list is stored as ``{tag: content}``. Handouts and answer records pin
the tags and their content. Unlike a pickle, the result is safe to read from a student's notebook,
and is the same in every version of pandas.
"""

import datetime
import numbers
from collections.abc import Mapping, Set
from typing import Any

TABLE_TAG = "<table>"


def serialize_data(value: Any) -> Any:
    """Return `value` as JSON values. Raise a ValueError if it is not plain data.

    Examples
    --------
    >>> import numpy as np
    >>> serialize_data([1, ("a", np.array([0.5]))])
    [1, {'<tuple>': ['a', {'<array>': [0.5]}]}]
    """
    if value is None or type(value) in (float, int, str, bool):
        return value

    import numpy as np

    if isinstance(value, np.generic):
        item = value.item()  # which is not a Python number for a long double
        return serialize_data(float(item) if isinstance(item, np.generic) else item)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, numbers.Number):
        return float(value)  # type: ignore[arg-type]
    if isinstance(value, list | range):
        return [serialize_data(item) for item in value]
    if isinstance(value, tuple):
        return {"<tuple>": serialize_data(list(value))}
    if isinstance(value, Set):
        return {"<set>": serialize_data(sorted(value, key=str))}
    if isinstance(value, Mapping):
        return {"<dict>": serialize_data([list(item) for item in value.items()])}
    if isinstance(value, np.ndarray):
        items = serialize_data(value.tolist())
        return {"<array>": items} if value.ndim else items

    import pandas as pd

    if isinstance(value, pd.DataFrame):
        return {TABLE_TAG: _serialize_table(value)}
    if isinstance(value, pd.Series):
        return {"<series>": _serialize_table(value.to_frame(value.name))}
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return {"<array>": serialize_data(list(value))}
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, datetime.date | datetime.timedelta | pd.Interval | pd.Period):
        return str(value)
    raise ValueError(
        f"Expected numbers, text, lists, arrays or tables, but got a {type(value).__name__}."
    )


def deserialize_data(stored: Any) -> Any:
    """Return the value that `serialize_data` stored. Malformed input raises any `Exception`."""
    if isinstance(stored, list):
        return [deserialize_data(item) for item in stored]
    if not isinstance(stored, dict):
        return stored
    [(tag, content)] = stored.items()
    if tag == TABLE_TAG:
        return _deserialize_table(content)
    if tag == "<series>":
        return _deserialize_table(content).iloc[:, 0]
    container: Any = {"<tuple>": tuple, "<set>": set, "<dict>": dict, "<array>": create_array}[tag]
    return container(deserialize_data(content))


def create_array(items: list[Any]) -> Any:
    """Return a NumPy array. Text has the object dtype, which does not pad each string."""
    import numpy as np

    objects = np.array(items, dtype=object)
    is_numeric = all(isinstance(item, int | float) for item in objects.flat)
    return np.array(items) if is_numeric else objects


def _serialize_table(table: Any) -> dict[str, Any]:
    levels = [table.index.get_level_values(i).to_series() for i in range(table.index.nlevels)]
    return {
        "columns": [_serialize_column(name, column) for name, column in table.items()],
        "index": [_serialize_column(level.name, level) for level in levels],
    }


def _serialize_column(name: Any, column: Any) -> dict[str, Any]:
    """Return a Series's values, and whatever is needed to restore categories and dates."""
    stored = {"name": serialize_data(name), "values": serialize_data(column.tolist())}
    if column.dtype.name == "category":
        stored["categories"] = serialize_data(list(column.cat.categories))
        stored["ordered"] = bool(column.cat.ordered)
    elif column.dtype.kind == "M":
        stored["timezone"] = column.dt.tz and str(column.dt.tz)
    return stored


def _deserialize_table(stored: dict[str, Any]) -> Any:
    import pandas as pd

    columns = [_deserialize_column(column) for column in stored["columns"]]
    levels = [_deserialize_column(level) for level in stored["index"]]
    table = pd.DataFrame(dict(enumerate(columns)), index=range(len(levels[0])))
    table.columns = pd.Index([column.name for column in columns])
    table.index = pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else pd.Index(levels[0])
    return table


def _deserialize_column(stored: dict[str, Any]) -> Any:
    import pandas as pd

    values = deserialize_data(stored["values"])
    if "categories" in stored:
        values = pd.Categorical(values, deserialize_data(stored["categories"]), stored["ordered"])
    elif "timezone" in stored:
        values = pd.to_datetime(values, format="ISO8601", utc=True).tz_convert(stored["timezone"])
    return pd.Series(values, name=deserialize_data(stored["name"]))


def format_table_code(table: Any) -> str:
    """Return a Python expression that builds the DataFrame `table`.

    Examples
    --------
    >>> import pandas as pd
    >>> format_table_code(pd.DataFrame({"y": [0, 1]}, index=[4, 2]))
    "pd.DataFrame({'y': [0, 1]}, index=[4, 2])"
    """
    stored = _serialize_table(table)
    columns = ", ".join(
        f"{column['name']!r}: {_format_column_code(column)}" for column in stored["columns"]
    )
    levels = ", ".join(map(_format_column_code, stored["index"]))
    if table.index.nlevels > 1:
        levels = f"[{levels}]"
    has_default_index = list(table.index) == list(range(len(table)))
    code = f"pd.DataFrame({{{columns}}}{'' if has_default_index else f', index={levels}'})"
    return f"{code}.rename_axis({list(table.index.names)!r})" if any(table.index.names) else code


def _format_column_code(stored: dict[str, Any]) -> str:
    values = stored["values"]
    if "categories" in stored:
        return f"pd.Categorical({values!r}, {stored['categories']!r}, ordered={stored['ordered']})"
    if "timezone" in stored:
        return f"pd.DatetimeIndex({values!r}, tz={stored['timezone']!r})"
    return repr(values)

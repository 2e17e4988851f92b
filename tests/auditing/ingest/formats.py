"""Transformations that change how a table is written, but not its values."""

import io

import numpy as np
import pandas as pd


def format_european(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


EQUIVALENT_FORMATS = {
    "decimal commas": lambda f: pd.read_csv(
        io.StringIO(f.to_csv(sep=";", decimal=",", index=False)), sep=";"
    ),
    "thousands": lambda f: f.assign(income=f["income"].map("{:,.1f}".format)),
    "both, European": lambda f: f.assign(
        income=f["income"].map(format_european), marker=f["marker"].map(format_european)
    ),
    "currency": lambda f: f.assign(income=f["income"].map("${:,.2f}".format)),
    "a unit": lambda f: f.assign(age=f["age"].map("{} years".format)),
    "all text": lambda f: f.astype(str),
    "objects": lambda f: f.astype(object),
    "nullable": lambda f: f.convert_dtypes(),
    "categorical": lambda f: f.astype({"ward": "category", "died": "category"}),
    "boolean outcome": lambda f: f.astype({"died": "boolean"}),
    "inconsistent outcome labels": lambda f: f.assign(
        died=np.where(f["died"], np.resize(["Yes", " yes", "YES "], len(f)), "no")
    ),
    "inconsistent levels": lambda f: f.assign(
        ward=f["ward"].mask(f.index % 7 == 0, f["ward"].str.upper() + " ")
    ),
    "padded header": lambda f: f.rename(columns={"died": " Died "}),
    "non-text and duplicate names": lambda f: f.set_axis([0, ("a", 1), "x", "x", "died"], axis=1),
    "repeated index": lambda f: f.set_axis(f.index // 2),
    "saved index": lambda f: pd.read_csv(io.StringIO(f.to_csv())),
    "empty lines": lambda f: f.reindex(range(len(f) + 3)),
    "constant and empty columns": lambda f: f.assign(one=1, none=np.nan, same="a", blank="?"),
    "dates": lambda f: f.assign(
        seen=(days := pd.date_range("2020", periods=len(f))), text=days.strftime("%d/%m/%Y")
    ),
    "duration": lambda f: f.assign(age=pd.to_timedelta(f["age"], unit="D")),
}

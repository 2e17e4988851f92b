"""The display settings that every course notebook starts with."""

import textwrap
import warnings
from typing import Any

import numpy as np
import pandas as pd

from .._compat import ignore_c_deprecation
from .._inputs import RareEventWarning
from .style import STYLE

_default_showwarning = warnings.showwarning


def _show_warning(message: Any, category: type[Warning], *args: Any, **kwargs: Any) -> None:
    """Print a `RareEventWarning` to stdout without its source location. Delegate any other."""
    if issubclass(category, RareEventWarning):
        print(textwrap.fill(f"Warning: {message}", 88))
    else:
        _default_showwarning(message, category, *args, **kwargs)


def setup() -> None:
    """Set the course's figure style, show tables to 4 decimals, and print its warnings to stdout.

    It also hides scikit-learn 1.10's warning that ``LogisticRegression(C=...)`` is deprecated,
    because Colab's version has no ``alpha``. Only the display changes: every result keeps all its
    digits.

    Examples
    --------
    >>> setup()  # doctest: +SKIP
    """
    import matplotlib
    from IPython.core.getipython import get_ipython

    if shell := get_ipython():
        shell.run_line_magic("precision", "%.8g")
    matplotlib.rcParams.update(STYLE)
    np.set_printoptions(precision=4, suppress=True, legacy="1.25")  # 0.5, not np.float64(0.5)
    pd.set_option("display.precision", 4)
    warnings.simplefilter("always", RareEventWarning)
    ignore_c_deprecation()
    warnings.showwarning = _show_warning

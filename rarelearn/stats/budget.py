"""Precision and recall at k: a fixed budget of alerts goes to the highest risks."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._inputs import (
    IndexArray,
    check_same_rows,
    validate_column,
    validate_integer,
    validate_ranking,
    warn_rare_event,
)


def at_budget(
    y: ArrayLike, p: ArrayLike, alerts: int, by: ArrayLike | None = None, *, event: Any = None
) -> pd.Series | pd.DataFrame:
    """Return the precision and recall of flagging the highest risks, overall or per period.

    Risks tied at the cutoff share the remaining alerts equally. So ``caught`` is the mean over all
    ways to break the tie, and need not be an integer.

    Parameters
    ----------
    y, p, event
        As for `auc`: only the ranks of `p` are used.
    alerts : int
        The maximum number of rows to flag. If there are fewer rows than that, all are flagged.
    by : array-like, optional
        Each row's period, such as its date. The budget then applies to each period separately.

    Returns
    -------
    Series, or with `by` a DataFrame that has a row for each period
        ``precision`` and ``recall``, then the ``alerts`` used, the events ``caught``, and all the
        ``events``. A period with no events has a recall of NaN, with a warning only if no period
        has any. To combine periods, add up their counts: do not average their rates.

    Examples
    --------
    >>> at_budget([1, 1, 0, 0, 0], [0.9, 0.4, 0.4, 0.2, 0.1], 2, by=["Mon"] * 4 + ["Tue"])
            precision  recall  alerts  caught  events
    period
    Mon          0.75    0.75       2     1.5       2
    Tue          0.00     NaN       1     0.0       0
    """
    is_event, risk = validate_ranking(y, p, event)
    budget = min(validate_integer(alerts, "alerts", minimum=1), len(risk))
    period, labels = (np.zeros(len(risk), np.intp), None) if by is None else _encode_periods(by)
    check_same_rows(y=y, p=p, by=by)
    if not is_event.any():
        warn_rare_event("Undefined at this budget: recall (there are no events).")

    def count_per_period(mask: np.ndarray) -> np.ndarray:
        return np.bincount(period[mask], minlength=len(period_sizes))

    period_sizes = np.bincount(period)
    alerts_used = np.minimum(budget, period_sizes)
    # Complex numbers sort by their real part first. So this sorts by period, and then by risk.
    sorted_risks = np.sort(risk) if by is None else np.sort(period + 1j * risk).imag
    # The lowest flagged risk in each row's period.
    cutoff = sorted_risks[period_sizes.cumsum() - alerts_used][period]
    above, tied = risk > cutoff, risk == cutoff
    remaining_alerts = alerts_used - count_per_period(above)
    caught_in_ties = remaining_alerts * count_per_period(is_event & tied) / count_per_period(tied)
    caught = count_per_period(is_event & above) + caught_in_ties
    events = count_per_period(is_event)
    with np.errstate(invalid="ignore"):  # 0 / 0 is NaN
        rates = {"precision": caught / alerts_used, "recall": caught / events}
    counts = {"alerts": alerts_used, "caught": caught, "events": events}
    table = pd.DataFrame(rates | counts, index=labels)
    return table.iloc[0].rename(None) if by is None else table


def _encode_periods(by: Any) -> tuple[IndexArray, pd.Index]:
    """Return each row's period code (0, 1, …), and the sorted period labels."""
    if not isinstance(by, pd.Series) or by.hasnans:  # a Series keeps its dtype, such as period[M]
        by = pd.Series(validate_column(by, "by"))
    codes, labels = pd.factorize(by, sort=True)
    return codes, labels.rename("period" if by.name is None else by.name)

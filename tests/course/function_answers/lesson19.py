"""Right and wrong answers to lesson 19's function exercise."""

import numpy as np


def loop_over_distinct_risks(y, p, alerts):
    caught = 0
    for risk in sorted(set(p.tolist()), reverse=True):
        outcomes = [outcome for outcome, other in zip(y, p, strict=True) if other == risk]
        used_alerts = min(alerts, len(outcomes))
        caught += used_alerts * sum(outcomes) / len(outcomes)
        alerts -= used_alerts
    return caught


def weight_by_flag_probability(y, p, alerts):
    higher_count = (p > p[:, None]).sum(axis=1)
    tied_count = (p == p[:, None]).sum(axis=1)
    return y @ np.clip((alerts - higher_count) / tied_count, 0, 1)


def interpolate_gain_curve(y, p, alerts):
    _, group, sizes = np.unique(-p, return_inverse=True, return_counts=True)
    return np.interp(alerts, np.r_[0, sizes.cumsum()], np.r_[0, np.bincount(group, y).cumsum()])


def compare_with_isclose(y, p, alerts):
    if alerts >= len(p):
        return y.sum()
    cutoff = np.partition(p, -alerts)[-alerts]
    is_tied = np.isclose(p, cutoff)
    is_above = (p > cutoff) & ~is_tied
    return y[is_above].sum() + (alerts - is_above.sum()) * y[is_tied].mean()


def find_cutoff(p, alerts):
    return np.sort(p)[::-1][:alerts][-1]


def round_risks(y, p, alerts):
    return interpolate_gain_curve(y, p.round(3), alerts)


def round_result(y, p, alerts):
    return round(interpolate_gain_curve(y, p, alerts), 2)


def skip_zero_risks(y, p, alerts):
    return interpolate_gain_curve(y * (p > 0), p, alerts)


def give_tied_rows_half_an_alert(y, p, alerts):
    cutoff = find_cutoff(p, alerts)
    share = 0.5 if (p >= cutoff).sum() > alerts else 1
    return y[p > cutoff].sum() + share * y[p == cutoff].sum()


def flag_tied_events_first(y, p, alerts):
    return y[np.lexsort((-y, -p))[:alerts]].sum()


def sum_risks_instead_of_outcomes(y, p, alerts):
    return interpolate_gain_curve(p, p, alerts)


def use_cutoff_as_tied_event_rate(y, p, alerts):
    cutoff = find_cutoff(p, alerts)
    is_split = (p >= cutoff).sum() > alerts
    return interpolate_gain_curve(np.where(is_split & (p == cutoff), cutoff, y), p, alerts)


def share_one_alert(y, p, alerts):
    cutoff = find_cutoff(p, alerts)
    return y[p > cutoff].sum() + y[p == cutoff].mean()


def share_all_alerts_equally(y, p, alerts):
    return min(alerts, len(p)) * y[p >= find_cutoff(p, alerts)].mean()


def pool_all_tied_rows(y, p, alerts):
    cutoff = find_cutoff(p, alerts)
    is_tied = (p >= cutoff) & ((p == p[:, None]).sum(axis=1) > 1)
    return interpolate_gain_curve(y, np.where(is_tied, cutoff, p), alerts)


def index_past_last_row(y, p, alerts):
    if alerts > len(p):
        return y.sum()
    cutoff = np.sort(p)[::-1][alerts]
    return y[p > cutoff].sum() + (alerts - (p > cutoff).sum()) * y[p == cutoff].mean()


def return_nan_without_events(y, p, alerts):
    recall = interpolate_gain_curve(y, p, alerts) / y.sum()
    return recall * y.sum()


RIGHT = {
    "write-events-caught": [
        loop_over_distinct_risks,
        weight_by_flag_probability,
        interpolate_gain_curve,
        compare_with_isclose,
    ]
}
WRONG = {
    "write-events-caught": [
        round_risks,
        round_result,
        skip_zero_risks,
        give_tied_rows_half_an_alert,
        flag_tied_events_first,
        sum_risks_instead_of_outcomes,
        use_cutoff_as_tied_event_rate,
        share_one_alert,
        share_all_alerts_equally,
        pool_all_tied_rows,
        index_past_last_row,
        return_nan_without_events,
    ]
}

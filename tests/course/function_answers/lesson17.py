"""Right and wrong answers to lesson 17's function exercises."""

import statistics

import numpy as np


def score_refits_in_loops(y, refits, resamples):
    differences = []
    for p, rows in zip(refits.tolist(), resamples.tolist(), strict=True):
        resample_score = statistics.fmean((y[row] - p[row]) ** 2 for row in rows)
        original_score = statistics.fmean((y[row] - p[row]) ** 2 for row in range(len(y)))
        differences.append(resample_score - original_score)
    return statistics.fmean(differences)


def weight_by_draw_counts(y, refits, resamples):
    counts = np.array([np.bincount(rows, minlength=len(y)) for rows in resamples])
    return np.mean((counts - 1) * (y - refits) ** 2)


def subtract_pooled_scores(y, refits, resamples):
    resampled_risks = np.take_along_axis(refits, resamples, axis=1)
    return np.mean((y[resamples] - resampled_risks) ** 2) - np.mean((y - refits) ** 2)


def compute_differences(errors, resamples):
    return np.take_along_axis(errors, resamples, axis=1).mean(axis=1) - errors.mean(axis=1)


def take_absolute_optimism(y, refits, resamples):
    return abs(subtract_pooled_scores(y, refits, resamples))


def force_negative_optimism(y, refits, resamples):
    return -abs(subtract_pooled_scores(y, refits, resamples))


def take_median_difference(y, refits, resamples):
    return np.median(compute_differences((y - refits) ** 2, resamples))


def use_absolute_errors(y, refits, resamples):
    return compute_differences(np.abs(y - refits), resamples).mean()


def score_mean_refit(y, refits, resamples):
    errors = (y - refits.mean(axis=0)) ** 2
    return errors[resamples].mean() - errors.mean()


def pair_every_refit_with_every_resample(y, refits, resamples):
    errors = (y - refits) ** 2
    return errors[:, resamples].mean() - errors.mean()


def skip_resamples_without_events(y, refits, resamples):
    return compute_differences((y - refits) ** 2, resamples)[y[resamples].any(axis=1)].mean()


def skip_resamples_without_undrawn_rows(y, refits, resamples):
    has_undrawn_rows = [len(set(rows)) < len(y) for rows in resamples]
    return compute_differences((y - refits) ** 2, resamples)[has_undrawn_rows].mean()


def clip_risks(y, refits, resamples):
    return subtract_pooled_scores(y, refits.clip(0.001, 0.999), resamples)


def loop_over_row_count(y, refits, resamples):
    return subtract_pooled_scores(y, refits[: len(y)], resamples[: len(y)])


def count_reversals_in_loops(risk, refits, threshold):
    shares = []
    for index, original in enumerate(risk):
        reversals = [(row[index] < threshold) != (original < threshold) for row in refits]
        shares.append(sum(reversals) / len(reversals))
    return shares


def complement_flagged_share(risk, refits, threshold):
    flagged_share = np.mean(refits >= threshold, axis=0)
    return np.where(risk >= threshold, 1 - flagged_share, flagged_share)


def compare_log_odds(risk, refits, threshold):
    def is_flagged(p):
        return np.log(p / (1 - p)) >= np.log(threshold / (1 - threshold))

    return np.count_nonzero(is_flagged(refits) ^ is_flagged(risk), axis=0) / len(refits)


def compare_with_majority_decision(risk, refits, threshold):
    flagged_share = np.mean(refits >= threshold, axis=0)
    return np.minimum(flagged_share, 1 - flagged_share)


def compare_with_mean_refit(risk, refits, threshold):
    return complement_flagged_share(refits.mean(axis=0), refits, threshold)


def multiply_signed_distances(risk, refits, threshold):
    return np.mean((refits - threshold) * (risk - threshold) < 0, axis=0)


def compare_signs(risk, refits, threshold):
    return np.mean(np.sign(refits - threshold) != np.sign(risk - threshold), axis=0)


def round_risks(risk, refits, threshold):
    return complement_flagged_share(risk.round(3), refits.round(3), threshold)


def infer_axis_from_shape(risk, refits, threshold):
    refits = refits.T if len(refits) == len(risk) else refits
    return complement_flagged_share(risk, refits, threshold)


def count_original_as_refit(risk, refits, threshold):
    return complement_flagged_share(risk, np.vstack([risk, refits]), threshold)


def drop_duplicate_refits(risk, refits, threshold):
    return complement_flagged_share(risk, np.unique(refits, axis=0), threshold)


def round_shares(risk, refits, threshold):
    return complement_flagged_share(risk, refits, threshold).round(3)


RIGHT = {
    "write-the-optimism": [score_refits_in_loops, weight_by_draw_counts, subtract_pooled_scores],
    "write-reversed-decisions": [
        count_reversals_in_loops,
        complement_flagged_share,
        compare_log_odds,
    ],
}
WRONG = {
    "write-the-optimism": [
        take_absolute_optimism,
        force_negative_optimism,
        take_median_difference,
        use_absolute_errors,
        score_mean_refit,
        pair_every_refit_with_every_resample,
        skip_resamples_without_events,
        skip_resamples_without_undrawn_rows,
        clip_risks,
        loop_over_row_count,
    ],
    "write-reversed-decisions": [
        compare_with_majority_decision,
        compare_with_mean_refit,
        multiply_signed_distances,
        compare_signs,
        round_risks,
        infer_axis_from_shape,
        count_original_as_refit,
        drop_duplicate_refits,
        round_shares,
    ],
}

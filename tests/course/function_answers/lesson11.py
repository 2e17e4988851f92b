"""Right and wrong answers to lesson 11's function exercise."""

import math

import numpy as np
from scipy.optimize import brentq, fsolve, minimize_scalar
from scipy.special import expit, log_expit, logit


def compute_residual(shift, y, p):
    return expit(logit(p) + shift).mean() - y.mean()


def compute_loss(shift, y, p):
    return -log_expit((2 * y - 1) * (logit(p) + shift)).sum()


def bisect_intercept(y, p, low=-20, high=20, iteration_count=50):
    risks, event_count = p.tolist(), sum(y.tolist())
    for _ in range(iteration_count):
        middle = (low + high) / 2
        factor = math.exp(middle)
        if sum([factor * risk / (1 - risk + factor * risk) for risk in risks]) < event_count:
            low = middle
        else:
            high = middle
    return (low + high) / 2


def solve_with_wide_bracket(y, p):
    return brentq(compute_residual, -50, 50, args=(y, p))


def solve_with_guard_against_log_of_zero(y, p):
    return brentq(compute_residual, -20, 20, args=(y, np.clip(p, 1e-10, 1 - 1e-10)))


def solve_with_damped_newton(y, p, iteration_count=40):
    shift = 0.0
    for _ in range(iteration_count):
        risks = expit(logit(p) + shift)
        shift += np.clip(np.sum(y - risks) / np.sum(risks * (1 - risks)), -1, 1)
    return shift


def solve_with_fsolve(y, p):
    return fsolve(compute_residual, 0, args=(y, p))[0]


def minimize_loss_within_bounds(y, p, limit=20):
    options = {"xatol": 1e-9}
    return minimize_scalar(compute_loss, bounds=(-limit, limit), args=(y, p), options=options).x


def minimize_loss_without_bounds(y, p):
    return minimize_scalar(compute_loss, args=(y, p), tol=1e-10).x


def search_within_5(y, p):
    return brentq(compute_residual, -5, 5, args=(y, p))


def search_within_10(y, p):
    return minimize_loss_within_bounds(y, p, limit=10)


def search_within_19(y, p):
    return bisect_intercept(y, p, -19, 19)


def search_from_minus_19(y, p):
    return bisect_intercept(y, p, low=-19)


def search_up_to_19(y, p):
    return bisect_intercept(y, p, high=19)


def search_negative_shifts(y, p):
    return bisect_intercept(y, p, high=0)


def search_grid(y, p):
    return min(np.linspace(-20, 20, 401), key=lambda shift: compute_loss(shift, y, p))


def stop_bisection_early(y, p):
    return bisect_intercept(y, p, iteration_count=15)


def stop_damped_newton_early(y, p):
    return solve_with_damped_newton(y, p, iteration_count=10)


def solve_with_clipped_risks(y, p):
    return solve_with_wide_bracket(y, np.clip(p, 1e-6, 1 - 1e-6))


def solve_for_minority_class(y, p):
    return solve_with_wide_bracket(y if y.mean() <= 0.5 else 1 - y, p)


def minimize_brier_score(y, p):
    return minimize_scalar(lambda shift: np.mean((y - expit(logit(p) + shift)) ** 2)).x


def minimize_penalized_loss(y, p):
    return minimize_scalar(lambda shift: compute_loss(shift, y, p) + shift**2 / 2).x


def compute_log_observed_over_expected(y, p):
    return np.log(y.sum() / p.sum())


RIGHT = {
    "write-calibration-intercept": [
        bisect_intercept,
        solve_with_wide_bracket,
        solve_with_guard_against_log_of_zero,
        solve_with_damped_newton,
        solve_with_fsolve,
        minimize_loss_within_bounds,
        minimize_loss_without_bounds,
    ],
}
WRONG = {
    "write-calibration-intercept": [
        search_within_5,
        search_within_10,
        search_within_19,
        search_from_minus_19,
        search_up_to_19,
        search_negative_shifts,
        search_grid,
        stop_bisection_early,
        stop_damped_newton_early,
        solve_with_clipped_risks,
        solve_for_minority_class,
        minimize_brier_score,
        minimize_penalized_loss,
        compute_log_observed_over_expected,
    ],
}

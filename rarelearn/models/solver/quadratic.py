"""Minimize a batch of quadratics that have an L1 penalty, by an active-set method."""

import numpy as np

from .hessians import CachedHessians, DenseHessians


def minimize_quadratic(
    hessian: DenseHessians | CachedHessians,
    gradient: np.ndarray,
    l1: np.ndarray,
    start: np.ndarray,
    entry_factor: float,
) -> np.ndarray:
    """Minimize ``gradient @ d + d @ hessian @ d / 2 + l1 @ abs(start + d)``; return ``start + d``.

    Each row is a problem. With the signs held fixed, the minimum solves a linear system. Step
    towards it, stopping early if a coefficient reaches zero. After a full step, activate the zero
    coefficients whose gradient exceeds their penalty times `entry_factor`. No step increases the
    objective, so the method cannot cycle.
    """
    if not l1.any():
        return start + hessian.solve(l1 == 0, -gradient)
    result = start.copy()
    x = start
    pending = np.arange(len(start))  # the problems that have not converged
    sign = np.sign(x)
    entering = (sign == 0) & (np.abs(gradient) > l1 * entry_factor)
    for _ in range(50 + 4 * start.shape[1]):
        sign = np.where(entering, -np.sign(gradient), sign)
        step = hessian.solve((sign != 0) | (l1 == 0), -gradient - l1 * sign)
        crossing = (x + step) * sign * l1 < 0
        blocked = crossing.any(axis=1)
        if blocked.any():
            length_to_zero = np.divide(-x, step, out=np.ones(x.shape), where=crossing)
            length = length_to_zero.min(axis=1, keepdims=True)
            leaving = crossing & (length_to_zero <= length)
            step = np.where(leaving, -x, length * step)
            sign[leaving] = 0
        result[pending] = x = x + step
        gradient = gradient + hessian.multiply(step)
        entering = (
            (sign == 0) & (np.abs(gradient) > l1 * entry_factor) & (l1 > 0) & ~blocked[:, None]
        )
        unconverged = (blocked | entering.any(axis=1)).nonzero()[0]
        if not len(unconverged):
            break
        if len(unconverged) < len(pending):
            hessian = hessian.select_problems(unconverged)
            pending, x, sign, entering, gradient, l1 = (
                array[unconverged] for array in (pending, x, sign, entering, gradient, l1)
            )
    return result

"""The Hessians of a batch of problems, as `minimize_quadratic` multiplies by and solves them."""

from collections.abc import Callable
from functools import cache
from typing import Any, Self

import numpy as np

# Increasing the diagonal by this fraction keeps the system nonsingular when columns are duplicated.
# It shortens the steps towards the optimum but does not move the optimum.
DAMPING = 1e-10
# float32 is too coarse once a Cholesky pivot is below this fraction of its diagonal element.
MIN_FLOAT32_PIVOT = 1e-3
MIN_FLOAT32_DIAGONAL = 1e-20  # a smaller sum of squares may have lost terms to underflow


class DenseHessians:
    """One small matrix for each problem. Each NumPy call handles all of them."""

    def __init__(self, matrices: np.ndarray) -> None:
        self.matrices = matrices

    @classmethod
    def from_grams(cls, grams: np.ndarray, ridge: np.ndarray) -> Self:
        """Add `ridge` and the damping to the diagonals of `grams`, in place, and wrap them."""
        diagonal = np.einsum("kjj->kj", grams)
        diagonal += ridge + DAMPING * diagonal
        return cls(grams)

    def select_problems(self, indices: np.ndarray) -> Self:
        return type(self)(self.matrices[indices])

    def multiply(self, x: np.ndarray) -> np.ndarray:
        return (self.matrices @ x[:, :, None])[:, :, 0]

    def solve(self, active: np.ndarray, rhs: np.ndarray) -> np.ndarray:
        """Solve each problem's linear system in its `active` coefficients. The others get 0."""
        if active.all():
            return np.linalg.solve(self.matrices, rhs[..., None])[..., 0]
        columns = np.flatnonzero(active.any(axis=0))
        matrices = self.matrices
        if len(columns) < active.shape[1]:
            matrices, active = matrices.take(columns, 1).take(columns, 2), active[:, columns]
        matrices = matrices * active[:, :, None]
        np.einsum("kjj->kj", matrices)[~active] = 1
        step = np.zeros(rhs.shape)
        step[:, columns] = (
            np.linalg.solve(matrices, (rhs[:, columns] * active)[..., None])[..., 0] * active
        )
        return step


class CachedHessian:
    """One fit's Hessian at a fixed `curvature`, which is each row's weighted ``p * (1 - p)``.

    If `is_lazy`, it computes the Gram matrix of each active set, and otherwise that of all columns.
    It keeps its Cholesky factor until the active set or the ridge changes. Raises `LinAlgError` if
    `columns` is float32 and the system is too near to singular for that precision.
    """

    def __init__(
        self, columns: np.ndarray, curvature: np.ndarray, ridge: np.ndarray, is_lazy: bool
    ) -> None:
        self.columns, self.curvature, self.ridge = columns, curvature, ridge
        self.gram = None
        if not is_lazy:
            root = columns * np.sqrt(curvature)
            self.gram = root @ root.T
        self._factored_mask = b""

    def set_ridge(self, ridge: np.ndarray) -> None:
        self.ridge, self._factored_mask = ridge, b""

    def solve(self, active: np.ndarray, rhs: np.ndarray) -> np.ndarray:
        """Return the solution of the system in the `active` coefficients."""
        if (mask := active.tobytes()) != self._factored_mask:
            self._indices = active.nonzero()[0]
            self._solve, self._factored_mask = self._factorize(self._indices), mask
        return self._solve(rhs.take(self._indices))

    def _factorize(self, indices: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        ridge = self.ridge[indices]
        if self.gram is not None:
            return _factorize_sum(self.gram.take(indices, 0).take(indices, 1), ridge)
        root = self.columns.take(indices, 0)
        root *= np.sqrt(self.curvature)
        if len(root) <= root.shape[1]:
            return _factorize_sum(root @ root.T, ridge)
        # With more coefficients than rows, the Woodbury identity gives a smaller system.
        scale = (ridge + DAMPING * np.vecdot(root, root)) ** -0.5
        root = root * scale[:, None]
        solve_rows = _factorize_sum(root.T @ root, 1, damping=0)
        return lambda rhs: scale * (scale * rhs - root @ solve_rows(scale * rhs @ root))


class CachedHessians(list[CachedHessian]):
    """A `CachedHessian` for each problem, with the methods of `DenseHessians`."""

    def select_problems(self, indices: np.ndarray) -> Self:
        return type(self)(self[i] for i in indices.tolist())

    def multiply(self, x: np.ndarray) -> np.ndarray:
        columns = self[0].columns
        vectors = x.astype(columns.dtype)
        if self[0].gram is None:
            curvature = np.array([hessian.curvature for hessian in self])
            products = (vectors @ columns * curvature) @ columns.T
        else:
            products = np.array([hessian.gram @ vectors[i] for i, hessian in enumerate(self)])
        return products + np.array([hessian.ridge for hessian in self]) * x

    def solve(self, active: np.ndarray, rhs: np.ndarray) -> np.ndarray:
        step = np.zeros(rhs.shape)
        step[active] = np.concatenate(
            [hessian.solve(active[i], rhs[i]) for i, hessian in enumerate(self)]
        )
        return step


def _factorize_sum(
    gram: np.ndarray, ridge: np.ndarray | float, damping: float = DAMPING
) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function that solves ``(gram + diag(ridge)) @ x = rhs``. Overwrites `gram`."""
    potrf, trsv = _load_routines(gram.dtype)
    diagonal = gram.diagonal() * (1 + damping) + ridge
    gram.flat[:: len(gram) + 1] = diagonal
    factor, error_code = potrf(gram.T, lower=True, clean=False, overwrite_a=True)
    if error_code or (
        gram.dtype == np.float32
        and (factor.diagonal() ** 2 < MIN_FLOAT32_PIVOT * diagonal + MIN_FLOAT32_DIAGONAL).any()
    ):
        raise np.linalg.LinAlgError(f"The Hessian is singular in {gram.dtype}.")
    return lambda rhs: trsv(factor, trsv(factor, rhs, lower=True), lower=True, trans=1)


@cache
def _load_routines(dtype: np.dtype) -> tuple[Any, Any]:
    """Return LAPACK's Cholesky factorization and BLAS's triangular solver for `dtype`."""
    # Imported here, because the exercise keys fit small data and must start quickly.
    from scipy.linalg import get_blas_funcs, get_lapack_funcs

    return get_lapack_funcs("potrf", dtype=dtype), get_blas_funcs("trsv", dtype=dtype)

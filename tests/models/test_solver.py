"""The solver reaches the optimum on ill-conditioned data, with bounded memory."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.special import expit
from threadpoolctl import threadpool_info, threadpool_limits

import rarelearn as rl
from rarelearn.models.solver import newton
from rarelearn.models.solver.newton import DesignMatrix, FitBatch
from rarelearn.models.solver.path import CoefficientPath, fit_paths
from rarelearn.models.solver.threads import MIN_MULTITHREADED_SIZE, limit_blas_threads
from tests.benchmarks.timing import measure_peak_memory
from tests.models.simulation import simulate_data

# These cover each way to compute the Hessian: one batched product, all columns, the active columns,
# and the Woodbury identity.
SHAPES = [(60, 1), (80, 8), (300, 35), (120, 50), (25, 70)]
KINDS = ["plain", "correlated", "separable", "constant", "duplicate", "outlier", "binary", "units"]


def compute_kkt_violation(X, y, weights, l1_ratio, penalty, intercept, slopes):
    """Return the largest violation of the elastic net's KKT conditions, on the standardized scale.

    It shares no code with the solver.
    """
    X, y, weights = np.asarray(X, float), np.asarray(y), np.asarray(weights) / np.sum(weights)
    varies = np.ptp(X[weights > 0], axis=0) > 0
    assert not slopes[~varies].any(), "a constant column has a slope"
    residuals = weights * (expit(intercept + X @ slopes) - y)
    centered = (X - weights @ X)[:, varies]
    sd = np.sqrt(weights @ centered**2)
    b = slopes[varies] * sd
    gradient = residuals @ centered / sd + penalty * (1 - l1_ratio) * b
    l1 = penalty * l1_ratio
    violations = np.where(b == 0, abs(gradient) - l1, abs(gradient + l1 * np.sign(b)))
    return max(abs(residuals.sum()), violations.max(initial=0))


def simulate_edge_case(kind, shape, seed):
    correlation = 0.9999 if kind == "correlated" else 0.3
    X, y = simulate_data(*shape, correlation=correlation, noise=kind != "separable", seed=seed)
    if kind == "constant":  # one column is constant in all rows, and one in one training set
        X = np.c_[X, np.full(len(X), 0.1), np.arange(len(X)) == 3]
    elif kind == "duplicate":
        X = np.c_[X, X[:, 0], -3 * X[:, 0]]
    elif kind == "outlier":
        X[5, 0] = 1e7
    elif kind == "binary":
        X = (X > 1).astype(float)
    elif kind == "units":
        X = (X + 100) * np.logspace(-8, 8, X.shape[1])
    return X, y


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
@settings(max_examples=6)
@given(
    seed=st.integers(0, 10**6),
    l1_ratio=st.sampled_from([1.0, 0.5, 0.05, 0.0]),
    penalty=st.sampled_from(["min", 0.05, 1e-3, 1e-6]),
    weighted=st.booleans(),
)
def test_fit_satisfies_kkt_conditions(kind, shape, seed, l1_ratio, penalty, weighted):
    X, y = simulate_edge_case(kind, shape, seed)
    weights = rl.ifw_weights(y) if weighted else np.ones(len(y))
    model = rl.PenalizedLogistic(l1_ratio, penalty, cv=3).fit(X, y, weights)
    solution = model.lambda_, model.intercept_[0], model.coef_[0]
    assert compute_kkt_violation(X, y, weights, l1_ratio, *solution) < 1e-8


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("l1_ratio", [1.0, 0.3])
def test_every_path_point_of_every_fold_satisfies_kkt_conditions(kind, shape, l1_ratio):
    X, y = simulate_edge_case(kind, shape, seed=1)
    folds = rl.assign_folds(y, 3)
    weights = np.array([folds != k for k in (1, 2, 3)]) * rl.ifw_weights(y)
    design = DesignMatrix(X, y == 1)
    for w, path in zip(weights, fit_paths(FitBatch(design, weights, l1_ratio)), strict=True):
        points = zip(path.lambdas, *design.unscale_coefs(path.coefs), strict=True)
        assert max(compute_kkt_violation(X, y, w, l1_ratio, *point) for point in points) < 1e-5
        assert not path.coefs[0, 1:].any()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(300, 35), (120, 50), (25, 70)], ids=str)
@pytest.mark.parametrize("l1_ratio", [1.0, 0.0])
def test_float32_gives_same_curve_as_float64_on_coarse_grid(kind, shape, l1_ratio, monkeypatch):
    X, y = simulate_edge_case(kind, shape, seed=2)
    model = rl.PenalizedLogistic(l1_ratio, cv=3, n_lambdas=10)
    actual = model.fit(X, y).cv_curve_["deviance"]
    monkeypatch.setattr(newton, "MIN_FLOAT32_TOLERANCE", np.inf)
    np.testing.assert_allclose(actual, model.fit(X, y).cv_curve_["deviance"], rtol=1e-4)


def test_kkt_check_detects_perturbed_coefficients():
    X, y = simulate_data(80, 4)
    model = rl.PenalizedLogistic(penalty=0.01).fit(X, y)
    slopes = 1.01 * model.coef_[0]
    assert compute_kkt_violation(X, y, np.ones(80), 1, 0.01, model.intercept_[0], slopes) > 1e-4


def test_distant_start_converges_to_same_optimum():
    X, y = simulate_data(100, 3)
    batch = FitBatch(DesignMatrix(X, y == 1), np.ones((1, 100)), 1.0)
    starts = np.array([batch.null_coefs[0], [5, -40, 30, 20]])
    coefs, _, converged = batch.minimize(np.zeros(2, int), np.full(2, 0.01), starts, 1e-12)
    assert converged
    np.testing.assert_allclose(coefs[1], coefs[0], atol=1e-8)


def test_iteration_limit_warns(monkeypatch):
    monkeypatch.setattr(newton, "MAX_ITERATIONS", 1)
    with pytest.warns(rl.RareEventWarning, match="did not converge"):
        rl.PenalizedLogistic(penalty=0.001).fit(*simulate_data(100, 3))


@settings(max_examples=120)
@given(seed=st.integers(0, 10**6), n=st.sampled_from([12, 30, 200]), binary=st.booleans())
def test_separation_warns_exactly_when_linear_programming_finds_it(seed, n, binary):
    X, y = simulate_data(n, 4, seed=seed)
    X = (X > 1.2).astype(float) if binary else X
    signed = np.c_[np.ones(n), X] * (2 * y - 1)[:, None]
    separable = linprog(-signed.sum(axis=0), -signed, np.zeros(n), bounds=(-1, 1)).fun < -1e-6
    with warnings.catch_warnings(record=True, action="always") as caught:
        rl.PenalizedLogistic(penalty=0).fit(X, y)
    assert ["separation" in str(w.message) for w in caught] == [True] * int(separable)


def test_path_interpolation_is_linear_inside_and_constant_outside():
    path = CoefficientPath(np.array([4.0, 2.0, 1.0]), np.array([[0.0], [10.0], [30.0]]))
    assert path.interpolate(np.array([9, 3, 1.25, 0.1]))[:, 0].tolist() == [0, 5, 25, 30]


@pytest.mark.parametrize(
    ("shape", "l1_ratio"), [((6000, 40), 1.0), ((100, 2000), 1.0), ((100, 2000), 0.0)]
)
def test_peak_memory_is_small_multiple_of_x(shape, l1_ratio):
    X, y = simulate_data(*shape, correlation=0.5)
    model = rl.PenalizedLogistic(l1_ratio, cv=5)
    model.fit(X[:, :2], y)  # so that imports are not counted
    assert measure_peak_memory(lambda: model.fit(X, y)) < 8 * X.nbytes / 1e6


def test_blas_threads_are_limited_for_small_data_only_and_restored():
    def get_thread_counts():
        return {lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas"}

    if not get_thread_counts():
        pytest.skip("this BLAS has no thread control")
    with threadpool_limits(2, "blas"):
        with limit_blas_threads(100):
            assert 1 in get_thread_counts()
        with limit_blas_threads(MIN_MULTITHREADED_SIZE):
            assert get_thread_counts() == {2}

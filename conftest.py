"""Settings shared by the tests, the doctests and the notebooks that nbval runs."""

import os

import pytest
from hypothesis import settings

from rarelearn._compat import ignore_c_deprecation

# Test workers already fill the cores, and a progress bar would be an unexpected notebook output.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TQDM_DISABLE="1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# Every test under these directories is slow. Any other module or test has its own marker.
SLOW_DIRECTORIES = ("exercises/", "tests/course/claims/")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW_DIRECTORIES):
            item.add_marker("slow")


@pytest.fixture
def course_directory(tmp_path, monkeypatch):
    """Run in an empty course directory, so that recorded progress stays out of the checkout."""
    (tmp_path / ".rarelearn").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def c_deprecation_ignored():
    """Apply the warning filter of `rl.setup()`, for a test that executes a notebook's code."""
    ignore_c_deprecation()  # pytest restores the filters after each test

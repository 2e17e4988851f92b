import contextlib

import pytest

from rarelearn.classroom.grading.rerun import NotebookRunner
from tests.classroom.editor import Kernel
from tests.classroom.helpers import UNCONFINED


@pytest.fixture(scope="module")
def runner():
    """A notebook runner, which is sandboxed if this machine supports that."""
    with contextlib.closing(NotebookRunner(None if UNCONFINED else [])) as runner:
        yield runner


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """A student's kernel, in an empty course directory."""
    with contextlib.closing(Kernel(tmp_path_factory.mktemp("student"))) as kernel:
        yield kernel

"""Why a cell did not run to completion."""

from enum import StrEnum, auto
from typing import NamedTuple


class FailureKind(StrEnum):
    """The cause of a `CellFailure`. ``rerun.py`` has the text that is displayed for each."""

    EXCEPTION = auto()
    CELL_TIMEOUT = auto()
    NOTEBOOK_TIMEOUT = auto()  # neither this cell nor the later ones were run
    MEMORY_LIMIT = auto()
    OUTPUT_LIMIT = auto()
    DISK_LIMIT = auto()
    THREAD_LIMIT = auto()
    CRASH = auto()
    INVALID_REPLY = auto()


class CellFailure(NamedTuple):
    """The failure of one cell.

    Attributes
    ----------
    kind : FailureKind
    exception_name, message : str
        The class name and message of an ``EXCEPTION``, otherwise "". Student code controls both.
    aborted_notebook : bool
        Whether this cell reached `MAX_STOPPED_CELLS`, so that the remaining cells were not run.
    """

    kind: FailureKind
    exception_name: str = ""
    message: str = ""
    aborted_notebook: bool = False

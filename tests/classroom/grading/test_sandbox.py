"""What a confined notebook can and cannot do, tried on targets that the tests create."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from rarelearn.classroom.grading.sandbox.cell_failure import CellFailure, FailureKind
from rarelearn.classroom.grading.sandbox.job import (
    MAX_STOPPED_CELLS,
    Job,
    JobCell,
    JobQuestion,
    Limits,
)
from rarelearn.classroom.grading.sandbox.launch import Launcher
from rarelearn.classroom.grading.sandbox.scratch_directory import remove_scratch_directory
from rarelearn.classroom.grading.sandbox.supervisor import run_job
from rarelearn.course import catalog
from rarelearn.course.paths import BANK_DIRECTORY
from rarelearn.practice.answer_serialization import serialize_answer
from tests.classroom.helpers import UNCONFINED, require_or_skip

pytestmark = pytest.mark.slow

PRELUDE = "import os, socket, sys\n"
FILE_CONTENT = "value = 7"
BANK_PACKAGE_PREFIX = "_rarelearn_bank"
# The upper-case names come from the `targets` fixture. Each operation is also run unconfined, which
# shows that only confinement makes it fail, and not an outdated name in its source.
FORBIDDEN_OPERATIONS = {
    "read a file": "open(FILE).read()",
    "list a directory": "os.listdir(DIRECTORY)",
    "read a submission in site-packages": "open(SUBMISSION).read()",
    "read the keys": f"open({str(BANK_DIRECTORY / '01_log_loss.py')!r}).read()",
    "import the keys": (
        "from rarelearn.course import catalog; catalog.find_exercise('mean-log-loss')"
    ),
    "write outside": "open(DIRECTORY + '/new', 'w').close()",
    "write in site-packages": "open(LIBRARY, 'a').close()",
    "truncate": "os.truncate(FILE, 0)",
    "truncate on opening": "os.open(LIBRARY, os.O_RDONLY | os.O_TRUNC)",
    "change a mode": "os.chmod(FILE, 0o600)",
    "change a timestamp": "os.utime(FILE)",
    "link": "os.link(FILE, 'link')",
    "TCP": "socket.create_connection(('127.0.0.1', TCP_PORT)).close()",
    "UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP_PORT))",
    "Unix socket": "socket.socket(socket.AF_UNIX).connect(UNIX_SOCKET)",
    "signal": "os.kill(PID, 0)",
    "read a process": "open(f'/proc/{PID}/environ').read()",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "import subprocess; subprocess.run([sys.executable, '-V'])",
    "read the environment": "os.environ['GRADER_SECRET']",
}


def run_cells(launcher, *sources, timeout=20):
    cells = [JobCell(number, source) for number, source in enumerate(sources, start=1)]
    questions = [JobQuestion("any", {}, {"x": serialize_answer})]
    return run_job(launcher, Job("s001", questions, cells, Limits(timeout, 600)))


def build_busy_loop(cpu_seconds):
    return (
        f"import time\nend = time.process_time() + {cpu_seconds}\n"
        "while time.process_time() < end: pass"
    )


@pytest.fixture(scope="module")
def targets():
    """Yield the paths, ports and process id that `FORBIDDEN_OPERATIONS` use, by variable name."""
    require_or_skip(not UNCONFINED, "this machine cannot confine a process")
    with contextlib.ExitStack() as stack:
        # The path of a Unix socket must be short, so this does not use tmp_path.
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        variables = {"DIRECTORY": str(directory), "UNIX_SOCKET": str(directory / "socket")}
        paths = {
            "FILE": directory / "a.csv",
            "SUBMISSION": directory / "site-packages/in/a.ipynb",
            "LIBRARY": directory / "site-packages/custom_library.py",
        }
        for name, path in paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(FILE_CONTENT)
            variables[name] = str(path)
        monkeypatch = stack.enter_context(pytest.MonkeyPatch.context())
        monkeypatch.syspath_prepend(directory / "site-packages")
        monkeypatch.setenv("GRADER_SECRET", "not for students")
        for name, kind in [("TCP_PORT", socket.SOCK_STREAM), ("UDP_PORT", socket.SOCK_DGRAM)]:
            listener = stack.enter_context(socket.socket(type=kind))
            listener.bind(("127.0.0.1", 0))
            variables[name] = listener.getsockname()[1]
            if kind == socket.SOCK_STREAM:
                listener.listen()
        stack.enter_context(socket.create_server(variables["UNIX_SOCKET"], family=socket.AF_UNIX))
        idle = subprocess.Popen([sys.executable, "-c", "open(0).read()"], stdin=subprocess.PIPE)
        variables["PID"] = stack.enter_context(idle).pid
        yield variables


def open_confined_launcher(targets, **options):
    return contextlib.closing(Launcher([str(Path(targets["SUBMISSION"]).parent)], **options))


@pytest.fixture(scope="module")
def launcher(targets):
    with open_confined_launcher(targets) as launcher:
        yield launcher


def run_forbidden_operations(launcher, targets):
    """Return the name of the exception that each failing operation raised."""
    setup = f"{PRELUDE}globals().update({targets!r})"
    failures = run_cells(launcher, setup, *FORBIDDEN_OPERATIONS.values()).failures
    names = ["setup", *FORBIDDEN_OPERATIONS]
    return {names[number - 1]: failure.exception_name for number, failure in failures.items()}


@pytest.mark.parametrize("fork", [True, False], ids=["forked", "spawned"])
def test_forbidden_operations_fail_when_confined(launcher, targets, fork):
    with contextlib.ExitStack() as stack:
        if not fork:
            launcher = stack.enter_context(open_confined_launcher(targets, fork=False))
        actual = run_forbidden_operations(launcher, targets)
    assert actual == dict.fromkeys(FORBIDDEN_OPERATIONS, "PermissionError") | {
        "import the keys": "ValueError",  # the bank appears to be empty
        "read the environment": "KeyError",
    }
    assert Path(targets["FILE"]).read_text() == FILE_CONTENT
    assert Path(targets["LIBRARY"]).read_text() == FILE_CONTENT


def test_forbidden_operations_succeed_when_unconfined(targets):
    with contextlib.closing(Launcher(None, fork=False)) as launcher:
        assert run_forbidden_operations(launcher, targets) == {"read the environment": "KeyError"}
    for name in ("FILE", "LIBRARY"):  # the operations truncated them
        Path(targets[name]).write_text(FILE_CONTENT)


def test_ordinary_analysis_code_runs_when_confined(launcher):
    result = run_cells(
        launcher,
        "import custom_library; assert custom_library.value == 7",
        "X, y = rl.datasets.wine()\nX.to_csv('w.csv'); assert len(pd.read_csv('w.csv')) == len(y)",
        "import lightgbm; lightgbm.LGBMClassifier(n_estimators=3, n_jobs=2).fit(X, y)",
        "import lightgbm; lightgbm.LGBMClassifier(n_estimators=3).fit(X, y).predict_proba(X)",
        "from sklearn.ensemble import RandomForestClassifier as Forest\n"
        "from sklearn.model_selection import cross_val_score\n"
        "cross_val_score(Forest(3, n_jobs=2), X, y, cv=2, n_jobs=-1, error_score='raise')",
        "from imblearn.over_sampling import SMOTE; SMOTE().fit_resample(X, y)",
        "import threadpoolctl\nwith threadpoolctl.threadpool_limits(2): np.eye(400) @ np.eye(400)",
        "import matplotlib.pyplot as plt; plt.title('$x$'); plt.savefig('a.png')",
        "import tempfile; tempfile.TemporaryDirectory().cleanup()",
        "import shutil; shutil.copyfile('a.png', 'b')",
        "from sklearn.linear_model import LogisticRegression; LogisticRegression().fit(X, y)",
        "q1.check(rl.PenalizedLogistic(penalty=0.01).fit(X, y).coef_.size)",
    )
    assert result.failures == {}
    assert result.answers == {"1.x": 11}


def test_child_inherits_no_state_from_the_previous_notebook(launcher):
    previous = run_cells(launcher, "leftover = 1; np.leftover = 1; open('leftover', 'w').close()")
    assert previous.failures == {}
    result = run_cells(
        launcher, PRELUDE + "q1.check(['leftover' in dir(), hasattr(np, 'leftover'), os.listdir()])"
    )
    assert result.failures == {}
    assert result.answers == {"1.x": [False, False, []]}


def test_child_inherits_only_pipes_and_devices_as_descriptors(launcher):
    source = f"""{PRELUDE}import stat
types = set()
for n in range(256):
    try: types.add(stat.S_IFMT(os.fstat(n).st_mode) * (os.fstat(n) != os.stat('/proc/self/maps')))
    except OSError: pass
assert types == {{0, stat.S_IFIFO, stat.S_IFCHR}}, types"""
    assert run_cells(launcher, source).failures == {}


def test_child_has_no_bank_module_loaded(launcher):
    catalog.find_exercise("mean-log-loss")
    assert any(BANK_PACKAGE_PREFIX in name for name in sys.modules)  # the prefix is up to date
    source = f"{PRELUDE}assert not any({BANK_PACKAGE_PREFIX!r} in name for name in sys.modules)"
    assert run_cells(launcher, source).failures == {}


def test_unseeded_random_draws_are_reproducible(launcher):
    source = "from random import random; from numpy.random import rand, default_rng, RandomState\n"
    source += "q1.check([random(), rand(), default_rng().random(), RandomState().rand()])"
    assert run_cells(launcher, source).answers["1.x"] == run_cells(launcher, source).answers["1.x"]


LIMIT_VIOLATIONS = {
    "one large file": ("open('a', 'wb').write(bytes(2 * 10**8))", FailureKind.DISK_LIMIT),
    "many large files": (
        "for n in range(50): open(str(n), 'wb').write(bytes(10**7))",
        FailureKind.DISK_LIMIT,
    ),
    "deleted files": (
        "import tempfile; files = [tempfile.TemporaryFile() for _ in range(20)]\n"
        "for file in files: file.write(bytes(10**7))",
        FailureKind.DISK_LIMIT,
    ),
    "deep directories": (
        "for _ in range(1500): os.mkdir('d'); os.chdir('d')",
        FailureKind.DISK_LIMIT,
    ),
    "threads": (
        "import threading, time; threading.stack_size(2**17)\n"
        "for _ in range(200): threading.Thread(target=time.sleep, args=[60]).start()",
        FailureKind.THREAD_LIMIT,
    ),
    "invalid reply": (
        "for n in range(3, 9):\n    try: os.write(n, b'[[[\\n')\n    except OSError: pass",
        FailureKind.INVALID_REPLY,
    ),
}


@pytest.mark.parametrize("name", LIMIT_VIOLATIONS)
def test_cell_that_violates_a_limit_is_stopped_and_its_files_are_deleted(launcher, name):
    source, expected_kind = LIMIT_VIOLATIONS[name]
    result = run_cells(launcher, PRELUDE, source, "q1.check(os.getcwd())")
    assert result.failures == {2: CellFailure(expected_kind)}
    root_directory = Path(result.answers["1.x"]).parent
    assert [path for path in root_directory.glob("tmp*") if path.is_dir()] == []


def test_resource_limits_cannot_be_raised_even_by_root(launcher):
    source = "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))"
    assert "not allowed" in run_cells(launcher, source).failures[1].message


def test_repeated_crashes_abort_the_notebook_and_keep_earlier_answers(launcher):
    result = run_cells(launcher, "q1.check(1)", *["import os; os._exit(1)"] * 100)
    assert result.answers == {"1.x": 1}
    assert len(result.failures) == MAX_STOPPED_CELLS
    assert result.failures[MAX_STOPPED_CELLS + 1].aborted_notebook


def test_notebook_timeout_skips_the_remaining_cells(launcher):
    slow_cells = [build_busy_loop(0.1)] * 100
    result = run_cells(launcher, "q1.check(1)", *slow_cells, "q1.check(2)", timeout=0.2)
    assert result.answers == {"1.x": 1}
    assert CellFailure(FailureKind.NOTEBOOK_TIMEOUT) in result.failures.values()


def test_time_spent_waiting_for_a_core_is_not_counted(launcher):
    one_core = [min(os.sched_getaffinity(0))]
    fork_server = psutil.Process(launcher._fork_server.pid)
    original_affinity = fork_server.cpu_affinity()
    busy_processes = [psutil.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(5)]
    try:
        for process in [fork_server, *busy_processes]:
            process.cpu_affinity(one_core)
        assert run_cells(launcher, build_busy_loop(0.25), timeout=0.4).failures == {}
    finally:
        fork_server.cpu_affinity(original_affinity)
        for process in busy_processes:
            process.kill()
            process.wait()


@pytest.mark.skipif(sys.platform == "win32", reason="symlinks need privileges")
def test_scratch_directory_removal_does_not_follow_symlinks(tmp_path):
    for name in ("scratch/inner", "other"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "other/kept").touch()
    (tmp_path / "scratch/inner/link").symlink_to(tmp_path / "other")
    remove_scratch_directory(tmp_path / "scratch")
    assert [path.name for path in tmp_path.rglob("*")] == ["other", "kept"]

"""Confine a Linux process irreversibly.

Landlock restricts which files can be opened. A seccomp allowlist of system calls blocks what
Landlock permits on some or all kernels: sockets, signals, new processes, truncation, and changes
to file modes and timestamps. Capabilities are dropped so that the limits also apply to root.
"""

import ctypes
import errno
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ....course.paths import CONTENT_DIRECTORY, PACKAGE_DIRECTORY

_PROC_SELF_MAPS = "/proc/self/maps"
_READABLE_SYSTEM_PATHS = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache /etc/localtime
    /usr/share/zoneinfo /usr/share/fonts /dev/urandom /proc/cpuinfo /sys/devices/system/cpu
"""
_ALLOWED_SYSCALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync ftruncate
    stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    mmap munmap mremap mprotect madvise brk futex set_robust_list rseq sched_yield
    sched_getaffinity exit exit_group restart_syscall rt_sigaction rt_sigprocmask rt_sigreturn
    sigaltstack alarm setitimer pause nanosleep clock_nanosleep clock_gettime clock_getres
    gettimeofday times getrusage poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait
    epoll_pwait getsockname getpid getppid gettid getuid geteuid getgid getegid getrandom uname
    sysinfo
"""
_CLONE_THREAD, _SOCK_STREAM, _PR_SET_PDEATHSIG, _SIGKILL = 0x10000, 1, 1, 9
# These duplicate a descriptor, or get or set its flags. Locks and signals are excluded.
_ALLOWED_FCNTL_COMMANDS = (0, 1, 2, 3, 4, 1030)
_ALLOWED_IOCTL_REQUESTS = (0x5421, 0x5450, 0x5451)  # FIONBIO, FIONCLEX, FIOCLEX


def get_unsupported_reason() -> str | None:
    """Return why this machine cannot confine a process, or None if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    import landlockpy
    import seccompy

    try:
        if not landlockpy.supported():
            return "this kernel has no Landlock, which needs Linux 5.13 or later"
        seccompy.syscalls.arch()
        return None if seccompy.supported() else "this kernel has no seccomp filters"
    except (OSError, seccompy.UnsupportedError) as error:
        return f"Landlock or seccomp cannot be used here: {error}"


def _list_installation_paths() -> list[Path]:
    """Return the paths of Python and its libraries, excluding any checkout on ``sys.path``."""
    paths = [
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("platstdlib"),
        *_READABLE_SYSTEM_PATHS.split(),
    ]
    paths += [f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)]
    paths += [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    return sorted({Path(path).resolve() for path in paths} | {PACKAGE_DIRECTORY})


def _iter_visible_paths(
    path: Path, hidden_paths: set[Path], hidden_ancestors: set[Path]
) -> Iterator[tuple[Path, bool]]:
    """Yield ``(path, is_recursive)`` grants for everything under `path` except `hidden_paths`.

    A recursive grant allows reading everything under its path; any other allows only listing it.
    Landlock has no deny rules, so each of `hidden_ancestors` is granted entry by entry.
    """
    if path in hidden_paths or not path.exists():
        return
    if path not in hidden_ancestors:
        yield path, True
        return
    if path.is_relative_to(PACKAGE_DIRECTORY) or str(path) in map(os.path.realpath, sys.path):
        yield path, False  # the import system lists these directories
    for entry in path.iterdir():
        if not entry.is_symlink():  # access to a symlink's target depends on the target's path
            yield from _iter_visible_paths(entry, hidden_paths, hidden_ancestors)


def _get_read_access(path: Path, is_recursive: bool) -> Any:
    """Return the rights to read everything under `path`, or only to list it."""
    from landlockpy import AccessFS

    list_access = AccessFS.READ_DIR if path.is_dir() else AccessFS.NONE
    return list_access | AccessFS.READ_FILE if is_recursive else list_access


def _build_syscall_filter() -> Any:
    from seccompy import Action, ArgCmp, CmpOp, Filter, FilterFlag
    from seccompy.syscalls import syscall_nr

    syscall_filter = Filter(default=Action.ERRNO | errno.EPERM, flags=FilterFlag.TSYNC)

    def is_available(name: str) -> bool:
        try:
            return syscall_nr(name) >= 0
        except ValueError:  # ARM has only the newer form of many calls
            return False

    def match_bits(index: int, mask: int, value: int) -> list[Any]:
        return [ArgCmp(index, CmpOp.MASKED_EQ, value, mask)]

    for name in filter(is_available, _ALLOWED_SYSCALLS.split()):
        syscall_filter.allow(name)
    for name, flags_index in [("open", 1), ("openat", 2)]:
        if is_available(name):  # before Linux 6.2, Landlock lets O_TRUNC empty a read-only file
            syscall_filter.allow(name, args=match_bits(flags_index, os.O_TRUNC, 0))
            syscall_filter.allow(name, args=match_bits(flags_index, 3, os.O_WRONLY))
            syscall_filter.allow(name, args=match_bits(flags_index, 3, os.O_RDWR))
    syscall_filter.allow("clone", args=match_bits(0, _CLONE_THREAD, _CLONE_THREAD))
    # Seccomp cannot inspect the flags of clone3. On ENOSYS, libc falls back to clone.
    syscall_filter.errno("clone3", errno.ENOSYS)
    # asyncio needs a stream socket pair, which cannot reach another process.
    syscall_filter.allow("socketpair", args=match_bits(1, 0xF, _SOCK_STREAM))
    syscall_filter.allow("prlimit64", args={0: 0})
    for name, requests in [("fcntl", _ALLOWED_FCNTL_COMMANDS), ("ioctl", _ALLOWED_IOCTL_REQUESTS)]:
        for request in requests:
            syscall_filter.allow(name, args=match_bits(1, 0xFFFFFFFF, request))
    syscall_filter.errno("ioctl", errno.ENOTTY)
    return syscall_filter


class Confinement:
    """Landlock and seccomp rules that are built once, and then applied in each child process.

    Parameters
    ----------
    private_paths : list of str
        Paths to keep unreadable even if they are inside the Python installation.
    """

    def __init__(self, private_paths: Iterable[str]) -> None:
        from landlockpy import AccessFS

        # This call also makes the bindings locate libc, once for all children.
        if reason := get_unsupported_reason():
            raise OSError(reason)
        roots = _list_installation_paths()
        # Other installed copies of rarelearn contain answer keys too.
        package_copies = [root / "rarelearn" for root in roots]
        package_copies += [
            copy for root in roots for copy in root.glob("python*/*-packages/rarelearn")
        ]
        hidden_paths = {copy.resolve() for copy in package_copies if copy.is_dir()}
        hidden_paths.discard(PACKAGE_DIRECTORY)
        hidden_paths |= {CONTENT_DIRECTORY / "exercises", CONTENT_DIRECTORY / "lessons"}
        hidden_paths |= {Path(path).resolve() for path in private_paths}
        hidden_ancestors = {parent for path in hidden_paths for parent in path.parents}
        visible_paths = {
            grant
            for root in roots
            for grant in _iter_visible_paths(root, hidden_paths, hidden_ancestors)
        }
        self._grants = [
            (str(path), _get_read_access(path, is_recursive))
            for path, is_recursive in visible_paths
        ]
        self._grants.append((os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE))
        self._syscall_filter = _build_syscall_filter()
        assert self._syscall_filter.program  # compiles it once, instead of in every child

    def apply(self, scratch_directory: Path) -> None:
        """Confine this process, so that it can write only in `scratch_directory`."""
        from landlockpy import AccessFS, RestrictFlag, Ruleset, Scope

        scratch_access_names = (
            "READ_FILE READ_DIR WRITE_FILE TRUNCATE MAKE_REG MAKE_DIR REMOVE_FILE REMOVE_DIR"
        )
        with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as ruleset:
            for path, access in self._grants:
                try:
                    ruleset.allow_path(path, access)
                except (FileNotFoundError, PermissionError):
                    continue  # deleted since it was listed, or already inaccessible
            scratch_access = sum(AccessFS[name] for name in scratch_access_names.split())
            ruleset.allow_path(scratch_directory, AccessFS(scratch_access) | AccessFS.REFER)
            # scikit-learn reads this to find its thread pools. An open descriptor pins its inode.
            os.open(_PROC_SELF_MAPS, os.O_RDONLY)
            ruleset.allow_path(_PROC_SELF_MAPS, AccessFS.READ_FILE)
            ruleset.restrict(RestrictFlag.TSYNC)
        libc = ctypes.CDLL(None, use_errno=True)
        header, no_capabilities = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        if libc.capset(header, no_capabilities) or libc.prctl(_PR_SET_PDEATHSIG, _SIGKILL, 0, 0, 0):
            raise OSError(ctypes.get_errno(), "Cannot drop privileges: capset or prctl failed")
        self._syscall_filter.load()

"""What a submission's process may do, as the Linux kernel enforces it.

Landlock decides which files it may open. A seccomp filter decides which system calls it may make,
and so covers what Landlock leaves out: sockets, other processes, and a file's mode and times.
Neither needs root, and neither can be undone from within.
"""

import errno
import os
import signal
import site
import sys
import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyseccomp import SyscallFilter

SYSTEM_LIBRARIES = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store"]
SYSTEM_FILES = ["/etc/ld.so.cache", "/dev/urandom", "/proc/self/status"]
# Without these, numpy might not load, or might compute otherwise than it does for the teacher.
NUMPY_SETTINGS = ("LD_LIBRARY_PATH", "OPENBLAS_", "MKL_", "OMP_")

# The calls that touch only the process itself, or files that Landlock guards. All others fail.
HARMLESS_CALLS = {
    "memory": "brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier",
    "open files": "read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 "
    "pipe pipe2 ftruncate fsync fdatasync sendfile copy_file_range getdents64",
    "paths": "stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat "
    "getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2",
    "time": "clock_gettime clock_getres gettimeofday time times getrusage nanosleep "
    "clock_nanosleep alarm setitimer getitimer select pselect6 poll ppoll",
    "signals": "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack pause restart_syscall",
    "threads": "futex set_robust_list rseq sched_yield sched_getaffinity getcpu arch_prctl exit",
    "itself": "getpid gettid getppid getuid geteuid getgid getegid uname sysinfo getrandom "
    "exit_group",
}
# From the kernel's headers, since Python has no names for them.
CLONE_THREAD, PR_SET_PDEATHSIG = 0x10000, 1


def obstacle() -> str | None:
    """Why this system cannot confine a process, if it cannot."""
    if sys.platform != "linux":
        return "only Linux has the means"
    try:
        import py_landlock
        import pyseccomp  # noqa: F401
    except ModuleNotFoundError:
        return "two libraries are needed: pip install py-landlock pyseccomp"
    except RuntimeError:
        return "the system's library libseccomp is not installed"
    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError as error:
        return f"its kernel offers no Landlock ({error})"
    return None


def environment(scratch: Path) -> dict[str, str]:
    """All the variables that a confined process starts with."""
    kept = {name: text for name, text in os.environ.items() if name.startswith(NUMPY_SETTINGS)}
    return kept | {"HOME": str(scratch), "TMPDIR": str(scratch), "LC_ALL": "C.UTF-8"}


def library_path() -> list[str]:
    """The part of `sys.path` where Python and its libraries are installed.

    The rest holds the teacher's script, or a clone of Melbot with the class inside it.
    """
    standard = Path(sysconfig.get_path("stdlib"))
    installed = {*site.getsitepackages(), site.getusersitepackages()}
    return [
        entry
        for entry in sys.path
        if entry in installed
        or Path(entry).is_relative_to(standard)
        or Path(entry, "numpy").is_dir()  # A cluster's modules arrive through PYTHONPATH.
    ]


def confine(scratch: Path, libraries: list[str]) -> None:
    """Confine this process for good. It must have no other thread yet."""
    import ctypes

    # Even a grader that is killed takes it along.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    calls = _call_filter()  # First, since its library starts a program as it loads.
    _limit_files(scratch, libraries)
    calls.load()


def _limit_files(scratch: Path, libraries: list[str]) -> None:
    from py_landlock import AccessFs, Landlock

    own = [Path(__file__).parents[2], Path(sys.base_prefix, "lib")]
    linked = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    folders = own + list(map(Path, [*libraries, *linked, *SYSTEM_LIBRARIES]))
    using = AccessFs.READ_FILE | AccessFs.WRITE_FILE
    # No links, which would lead the grader astray as it clears the folder.
    making = AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
    changing = AccessFs.TRUNCATE | AccessFs.REFER
    rules = Landlock(strict=False)  # An older kernel lacks some rights, which seccomp makes up for.
    rules.allow_read(*filter(Path.is_dir, folders))
    rules.add_path_rule(*filter(Path.exists, map(Path, SYSTEM_FILES)), access=AccessFs.READ_FILE)
    rules.add_path_rule(os.devnull, access=using)
    rules.add_path_rule(scratch, access=using | making | changing | AccessFs.READ_DIR)
    rules.apply()


def _call_filter() -> "SyscallFilter":
    import fcntl

    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    calls = SyscallFilter(ERRNO(errno.EACCES))
    for name in " ".join(HARMLESS_CALLS.values()).split():
        calls.add_rule(ALLOW, name)
    # Before Linux 6.2, Landlock lets a file be emptied by opening it for reading.
    for name, flags in {"open": 1, "openat": 2}.items():
        calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in os.O_WRONLY, os.O_RDWR:
            calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    # Threads, but no processes. A filter cannot see clone3's flags, so glibc is sent back to clone.
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    calls.add_rule(ERRNO(errno.ENOSYS), "clone3")
    for name in "kill", "tgkill":
        calls.add_rule(ALLOW, name, Arg(0, EQ, os.getpid()))
    # Other commands of fcntl can have a signal sent to any process.
    for command in "F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL":
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, command)))
    calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # Reading its own limits.
    return calls

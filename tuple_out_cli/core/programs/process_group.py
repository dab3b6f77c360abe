"""This starts a process so that it, and all that it starts, can be stopped together."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

# These numbers are those of the Windows API.
_EXTENDED_LIMITS = 9
_EXTENDED_LIMITS_WORDS = 36 if sys.maxsize > 2**32 else 28
_LIMIT_FLAGS_WORD = 4
_KILL_ON_JOB_CLOSE = 0x2000
_SET_QUOTA_AND_TERMINATE = 0x0101


class ProcessGroup:
    """Ctrl-C does not reach these processes: the program that started them acts on it."""

    def __init__(
        self, words: Sequence[str], environment: Mapping[str, str] | None, folder: Path | None
    ) -> None:
        self.head = subprocess.Popen(
            words,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            cwd=folder,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._job = _windows_job(self.head.pid)

    def kill(self) -> None:
        if sys.platform == "win32":
            import ctypes

            if self._job:
                job = ctypes.c_void_p(self._job)
                self._job = 0
                ctypes.windll.kernel32.TerminateJobObject(job, 1)
                ctypes.windll.kernel32.CloseHandle(job)
        else:
            with suppress(OSError):
                os.killpg(self.head.pid, signal.SIGKILL)
        self.head.kill()
        self.head.wait()


def _windows_job(pid: int) -> int:
    """Windows has no process groups to kill, but a job holds every child of the process in it."""
    job = 0
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        handle = ctypes.c_void_p
        kernel.CreateJobObjectW.restype = handle
        kernel.OpenProcess.restype = handle
        job = kernel.CreateJobObjectW(None, None) or 0
        limits = (ctypes.c_uint32 * _EXTENDED_LIMITS_WORDS)()
        limits[_LIMIT_FLAGS_WORD] = _KILL_ON_JOB_CLOSE
        kernel.SetInformationJobObject(handle(job), _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        process = handle(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        kernel.AssignProcessToJobObject(handle(job), process)
        kernel.CloseHandle(process)
    return job

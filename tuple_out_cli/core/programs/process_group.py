"""Starting a process so that it, and all that it starts, can be stopped together."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

_EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE, _SET_QUOTA_AND_TERMINATE = 9, 0x2000, 0x0101


class ProcessGroup:
    """Ctrl-C does not reach it: that is for the program that started it to act on."""

    def __init__(self, words: Sequence[str], environment: Mapping[str, str] | None) -> None:
        pipe, flags = subprocess.PIPE, getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        self.head = subprocess.Popen(
            words,
            0,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=environment,
            start_new_session=True,
            creationflags=flags,
        )
        self._job = _windows_job(self.head.pid)

    def kill(self) -> None:
        if sys.platform == "win32":
            import ctypes

            if job := self._job:
                self._job = 0
                ctypes.windll.kernel32.TerminateJobObject(ctypes.c_void_p(job), 1)
                ctypes.windll.kernel32.CloseHandle(ctypes.c_void_p(job))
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

        kernel, handle = ctypes.windll.kernel32, ctypes.c_void_p
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = handle
        job = kernel.CreateJobObjectW(None, None) or 0
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()  # the extended limits
        limits[4] = _KILL_ON_JOB_CLOSE
        kernel.SetInformationJobObject(handle(job), _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        process = handle(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        kernel.AssignProcessToJobObject(handle(job), process)
        kernel.CloseHandle(process)
    return job

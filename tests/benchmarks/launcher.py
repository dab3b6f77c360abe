"""Run a command, and print its exit code, CPU seconds, wall seconds and peak megabytes.

Linux starts a child's peak memory at its parent's, so the parent has to be this small.
"""

import os
import sys
import time

start = time.perf_counter()
silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silence)
_, status, usage = os.wait4(child, 0)
print(
    os.waitstatus_to_exitcode(status),
    usage.ru_utime + usage.ru_stime,
    time.perf_counter() - start,
    usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
)

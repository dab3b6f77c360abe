"""Commands that the program prints for a user to run."""

import os
import re
import shlex
import sys
from pathlib import Path

_PROGRAM = "tuple-out"


def command_line(command: str, *arguments: object) -> str:
    """A line that is safe to paste, whatever names or paths it holds."""
    from shutil import which

    # Started by its path from a virtual environment, the bare name would not be found.
    by_path = Path(sys.argv[0]).stem == _PROGRAM and which(_PROGRAM) is None
    words = [sys.argv[0] if by_path else _PROGRAM, *command.split(), *map(str, arguments)]
    return " ".join(map(_windows_quote, words)) if os.name == "nt" else shlex.join(words)


def _windows_quote(word: str) -> str:
    from subprocess import list2cmdline

    # That quotes only for the program's sake. The shell also acts on a bare & or |.
    quoted = list2cmdline([word])
    return quoted if re.fullmatch(r'".*"|[\w.:/\\-]+', quoted) else f'"{quoted}"'

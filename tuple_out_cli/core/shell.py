"""This writes commands for a user to run. Whatever they hold is safe to paste."""

import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

_PROGRAM = "tuple-out"
_NEEDS_NO_QUOTES = re.compile(r"[\w.:/\\-]+")
_ACTS_IN_DOUBLE_QUOTES = re.compile('[$`"%!\u201c-\u201e]|\\\\$')


def command_line(command: str, *arguments: object) -> str:
    """Write a line that runs one of this program's commands, such as "arcade rps"."""
    from shutil import which

    program: object = _PROGRAM
    started_as = Path(sys.argv[0])
    if started_as.stem == _PROGRAM and which(_PROGRAM) is None:
        # It was started by its path in a virtual environment, so the bare name would not be found.
        program = started_as
    return shell_line(program, *command.split(), *arguments)


def install_command(*packages: str) -> str:
    """Write a line that adds an extra's packages to this installation, whatever tool made it.

    The line never names this program. No index holds it, and its checkout or wheel may be gone.
    """
    from importlib.util import find_spec
    from shutil import which

    python = Path(sys.executable)
    environment = Path(sys.prefix)
    if environment.parent.name == "venvs" and (environment / "pipx_metadata.json").exists():
        return shell_line("pipx", "inject", environment.name, *packages)
    if find_spec("pip"):
        return shell_line(python, "-m", "pip", "install", *packages)
    if which("uv"):
        return shell_line("uv", "pip", "install", "--python", python, *packages)
    return shell_line("pip", "--python", python, "install", *packages)


def shell_line(*words: object) -> str:
    """Quote the words. On Windows the line suits PowerShell, and cmd where the two can agree."""
    if sys.platform != "win32":
        return shlex.join(map(str, words))
    program, *arguments = (_windows_word(word) for word in words)
    if program[0] in "'\"":
        program = f"& {program}"  # PowerShell would take it for a string.
    return " ".join([program, *arguments])


def _windows_word(word: object) -> str:
    text = str(word)
    if isinstance(word, Path) and not _NEEDS_NO_QUOTES.fullmatch(text):
        with suppress(ValueError):  # The space is usually in a folder above this one.
            text = ".\\" + str(word.relative_to(Path.cwd()))
    if _NEEDS_NO_QUOTES.fullmatch(text):
        return text
    if not _ACTS_IN_DOUBLE_QUOTES.search(text):
        return f'"{text}"'
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"

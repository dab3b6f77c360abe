"""A note lets a reader know, without reading a log, that it has only been appended to.

A stamp is all that the system says of a file's last change. Whoever checks the whole log leaves a
note with a new token and the stamp. A writer who finds the log as the note says moves the note's
stamp on. So while the token stands and the stamp matches, nothing but such appends has happened.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from tuple_out_cli.core.files import NoHomeError, home


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def cache_path(log: Path, suffix: str) -> Path:
    """Give the place of a log's index or note."""
    name = sha256(os.fsencode(os.path.realpath(log))).hexdigest()[:24]
    return home() / "cache" / f"index-{name}{suffix}"


def read_note(log: Path) -> tuple[str, str]:
    """Give the token and the stamp in a log's note. Both are empty if there is no note."""
    with suppress(OSError, NoHomeError, ValueError), cache_path(log, ".note").open("rb") as file:
        token, _, stamp = file.read(200).decode().partition(" ")
        return token, stamp
    return "", ""


def write_note(log: Path, token: str, stamp: str) -> None:
    with suppress(OSError, NoHomeError):  # A torn or missing note costs only a check of the log.
        cache_path(log, ".note").write_text(f"{token} {stamp}")

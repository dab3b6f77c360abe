"""The cache keeps solved games on disk.

It is only ever a shortcut: a file that is missing, damaged or unwritable means that the result is
worked out again. A file holds 64-bit floats, followed by a checksum.
"""

import contextlib
import dataclasses
import zlib
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from tuple_out_cli.core.files import NoHomeError, home, replace_file
from tuple_out_cli.games.tuple_out.rules import Rules

MAX_CACHE_BYTES = 256 * 2**20
# Raise this whenever results or their order change, so that no old file is read.
_SOLVER_VERSION = 4
_SUFFIX = ".f64"
_FLOAT = np.dtype("<f8")
_CHECKSUM_BYTES = 4
_NAME_LENGTH = 24


def cache_key(what: str, rules: Rules) -> str:
    """Name a result by every key of the rules, leaving out only the bonuses' names and order.

    The keys are not listed here, so a new one is a part of the name from the start.
    """
    bonuses = sorted(repr(dataclasses.replace(bonus, name="")) for bonus in rules.bonus)
    other_rules = msgspec.structs.replace(rules, bonus=())
    return f"{what} {_SOLVER_VERSION} {other_rules} {bonuses}"


def cached_values(key: str, compute: Callable[[], NDArray[np.float64]]) -> NDArray[np.float64]:
    """Give the numbers that `compute` gives, in one row. The key must name all they rest on."""
    values = stored_values(key)
    if values is None:
        values = compute().ravel()
        data = values.astype(_FLOAT).tobytes()
        with contextlib.suppress(OSError, NoHomeError):
            path = _path(key)
            replace_file(path, data + _checksum(key, data))
            _trim(path.parent)
    return values


def stored_values(key: str) -> NDArray[np.float64] | None:
    """Read the numbers kept under a key, or give None if no sound file has them."""
    try:
        contents = memoryview(_path(key).read_bytes())
    except (OSError, NoHomeError):
        return None
    data = contents[:-_CHECKSUM_BYTES]
    if contents[-_CHECKSUM_BYTES:] != _checksum(key, data):
        return None
    return np.frombuffer(data, _FLOAT)


def _path(key: str) -> Path:
    name = sha256(key.encode()).hexdigest()[:_NAME_LENGTH]
    return home() / "cache" / (name + _SUFFIX)


def _checksum(key: str, data: bytes | memoryview) -> bytes:
    """Include the key in the checksum, so that a file that was renamed is not trusted."""
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(_CHECKSUM_BYTES)


def _trim(folder: Path) -> None:
    """Drop the oldest results once the folder has outgrown its limit."""
    statuses = {path: path.stat() for path in folder.glob(f"*{_SUFFIX}")}
    newest_first = sorted(statuses, key=lambda path: statuses[path].st_mtime, reverse=True)
    total_bytes = 0
    for path in newest_first:
        total_bytes += statuses[path].st_size
        if total_bytes > MAX_CACHE_BYTES:
            path.unlink()

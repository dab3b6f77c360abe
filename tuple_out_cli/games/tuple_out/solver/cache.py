"""Results kept on disk. The cache is only ever a shortcut: any doubt means working it out again."""

import contextlib
import zlib
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tuple_out_cli.core.files import NoHomeError, home, replace_file

MAX_CACHE_BYTES = 256 * 2**20
_SUFFIX = ".f64"


def cached_values(
    key: str, count: int, compute: Callable[[], NDArray[np.float64]]
) -> NDArray[np.float64]:
    """The `count` numbers that `compute` gives. The key must name all that they depend on."""
    if (values := stored_values(key, count)) is None:
        values = compute().ravel()
        data = values.astype("<f8").tobytes()
        with contextlib.suppress(OSError, NoHomeError):
            replace_file(_path(key), data + _checksum(key, data))
            _trim(_path(key).parent)
    return values


def stored_values(key: str, count: int) -> NDArray[np.float64] | None:
    with contextlib.suppress(OSError, NoHomeError):
        path = _path(key)
        if path.stat().st_size == 8 * count + 4:
            whole = path.read_bytes()
            if whole[-4:] == _checksum(key, memoryview(whole)[:-4]):
                return np.frombuffer(whole, "<f8", count)
    return None


def _path(key: str) -> Path:
    return home() / "cache" / (sha256(key.encode()).hexdigest()[:24] + _SUFFIX)


def _checksum(key: str, data: bytes | memoryview) -> bytes:
    """Covers the key too, so that another result's file is not believed under this name."""
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(4)


def _trim(folder: Path) -> None:
    """Drop the oldest results once the folder has outgrown its limit."""
    files = [(path.stat(), path) for path in folder.glob(f"*{_SUFFIX}")]
    total = 0
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
        if (total := total + status.st_size) > MAX_CACHE_BYTES:
            path.unlink()

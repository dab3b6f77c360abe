"""This writes files into a user's folder, and never over anything that a person made or changed."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from tuple_out_cli.core.files import NoHomeError, free_path, home, replace_file


def write_beside_others(path: Path, data: bytes) -> Path | None:
    """Write a file. One in its way that is not as we left it is renamed, and its new path given."""
    kept = None
    if path.exists() and not _is_as_left(path):
        kept = path.rename(free_path(path.with_stem(f"{path.stem}-kept")))
    replace_file(path, data)
    with suppress(OSError, NoHomeError):  # Without its receipt, the file is only kept once more.
        receipt = _receipt_for(path)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.write_bytes(sha256(data).digest())
    return kept


def _is_as_left(path: Path) -> bool:
    with suppress(OSError, NoHomeError):
        return _receipt_for(path).read_bytes() == sha256(path.read_bytes()).digest()
    return False


def _receipt_for(path: Path) -> Path:
    """Say where the digest of what was last written to this path is kept."""
    return home() / "cache" / "written" / sha256(os.fsencode(path.resolve())).hexdigest()[:24]

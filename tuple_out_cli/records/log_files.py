"""Whether a path is a records file, and its bytes as UTF-8, for readers and writers alike."""

import codecs
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, cast

from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.files import home, wide_encoding
from tuple_out_cli.core.progress import Report
from tuple_out_cli.core.text import visible

CORRECTIONS_SUFFIX = ".corrections"
STANDARD_INPUT = Path("-")
MAX_LINE_BYTES = 32 * 2**20  # well above the record of a game at the move limit
_CHUNK_BYTES = 2**16
_BYTES_SEARCHED = 2**20
_GZIP_MARK = b"\x1f\x8b"
_PACKED = {
    _GZIP_MARK: "gzip",
    b"PK\x03\x04": "zip",
    b"BZh": "bzip2",
    b"\xfd7zXZ": "xz",
    b"(\xb5/\xfd": "zstd",
}
_PACKED_SUFFIXES = (".gz", ".zip", ".bz2", ".xz", ".zst")
_VERSION, _TIME = re.compile(rb'"v" ?: ?"?[0-9]'), re.compile(rb'"time" ?:')
_TORN_OPENING = re.compile(rb'\{("(v(".*)?)?)?')


def default_log() -> Path:
    return home() / "records.jsonl"


def corrections_path(log: Path) -> Path:
    return Path(os.path.realpath(log) + CORRECTIONS_SUFFIX)


def other_kind(file: BinaryIO) -> str | None:
    """What a file is, if it is not a log that can be added to. One that is torn is still a log."""
    first = file.readline(MAX_LINE_BYTES)
    if encoding := wide_encoding(first):
        return f"saved as {encoding[:6].upper()}"
    for mark, packing in _PACKED.items():
        if first.startswith(mark):
            return f"compressed with {packing}"
    if re.match(rb"(\xef\xbb\xbf)?\s*\[\s*(\{|\]|$)", first):
        return "a JSON array. Make it one game a line with: jq -c '.[]'"
    line, is_torn = first, True
    while line:
        line = line.removeprefix(codecs.BOM_UTF8).strip(b"\0 \t\r\n")
        if _VERSION.search(line) and _TIME.search(line):
            return None
        is_torn &= not line or (bool(_TORN_OPENING.fullmatch(line)) and not line.endswith(b"}"))
        line = file.readline(MAX_LINE_BYTES) if file.tell() < _BYTES_SEARCHED else b""
    return None if is_torn else "some other kind of file, with no game in it"


def why_unwritable(path: Path) -> str | None:
    """What this path is, if records must not be added to it."""
    if path == STANDARD_INPUT:
        return "standard input"
    if not path.exists():
        return "the name of a compressed file" if path.suffix.lower() in _PACKED_SUFFIXES else None
    if any(_is_stream(path, descriptor) for descriptor in (1, 2)):
        return "where this program's own output goes. For records there, use --format jsonl"
    if not path.is_file():
        return "a folder" if path.is_dir() else "a device or a pipe"
    with path.open("rb") as file:
        kind = other_kind(file)
    if path.suffix.lower() == ".toml" and (kind or not path.stat().st_size):
        return "a preset, which goes with --variant"
    return kind


def _is_stream(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    except OSError:
        return False


class LogSource(io.RawIOBase):
    """A file or standard input, unpacked and recoded as it is read."""

    def __init__(self, path: Path, report: Report) -> None:
        self._path, self._report = path, report
        self.fault: str | None = None  # why the reading ended early
        if path == STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
            raise UsageError('"-" reads records from a pipe, and nothing is piped in.')
        if path.is_char_device() and path != Path(os.devnull):
            raise TupleOutError(f"{visible(path)} is a device, not a records file.")
        self._file = sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb")
        self._size, self._done = 0 if path == STANDARD_INPUT else path.stat().st_size, 0
        chunks = self._read_chunks()
        first = next(chunks, b"")
        self.is_plain = not (first.startswith(_GZIP_MARK) or wide_encoding(first))
        self._chunks = _as_utf8(self._unpacked(chain([first], chunks)))
        self._ready = memoryview(first if self.is_plain else b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.is_plain and not self._ready:  # the usual case, without a copy
            return self._counted(cast(io.BufferedReader, self._file).readinto(buffer))
        while not self._ready:
            if (chunk := next(self._chunks, None)) is None:
                return 0
            self._ready = memoryview(chunk)
        count = min(len(buffer), len(self._ready))
        buffer[:count], self._ready = self._ready[:count], self._ready[count:]
        return count

    def close(self) -> None:
        if self._path != STANDARD_INPUT and hasattr(self, "_file"):
            self._file.close()
        super().close()

    def _read_chunks(self) -> Iterator[bytes]:
        while chunk := self._file.read(_CHUNK_BYTES):
            self._counted(len(chunk))
            yield chunk

    def _counted(self, count: int) -> int:
        self._done += count
        if self._size:
            self._report(self._done / self._size)
        return count

    def _unpacked(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Plain lines may follow the gzip members: release 1.0 appended games to such files."""
        data = next(chunks, b"")
        while data.startswith(_GZIP_MARK):
            member = zlib.decompressobj(wbits=31)
            try:
                while not member.eof:
                    piece = member.decompress(data, _CHUNK_BYTES)
                    yield piece
                    data = member.unconsumed_tail or next(chunks, b"") if not member.eof else b""
                    if not (data or piece or member.eof):
                        raise zlib.error("it is cut short")
            except zlib.error as error:
                self.fault = str(error)
                return
            data = member.unused_data + next(chunks, b"")
        yield data
        yield from chunks


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(filter(None, chunks), b"")
    whole = chain([first], chunks)
    if encoding := wide_encoding(first):
        yield from (text.encode() for text in codecs.iterdecode(whole, encoding, "replace"))
    else:
        yield from whole

"""This tells a records file from other files, and opens one that is packed or in UTF-16."""

import codecs
import json
import os
import re
import shutil
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.files import NoHomeError, home
from tuple_out_cli.core.text import visible

CORRECTIONS_SUFFIX = ".corrections"
STANDARD_INPUT = Path("-")
MAX_LINE_BYTES = 32 * 2**20  # This is well above the record of a game at the move limit.
_BYTES_SEARCHED = 2**20
_START_BYTES = 64
_PACKED_CHUNK_BYTES = 2**13  # Even at gzip's best ratio, so little unpacks to only 8 MB.
_GZIP_MARK = b"\x1f\x8b"
_PACKINGS = {
    _GZIP_MARK: "gzip",
    b"PK\x03\x04": "zip",
    b"BZh": "bzip2",
    b"\xfd7zXZ": "xz",
    b"(\xb5/\xfd": "zstd",
}
_PACKED_SUFFIXES = (".gz", ".zip", ".bz2", ".xz", ".zst")
# Zeros at the start of a log are what a power cut leaves, so unmarked UTF-32 is not in this list.
_WIDE_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
_VERSION_KEY = re.compile(rb'"v" ?: ?"?[0-9]')
_TIME_KEY = re.compile(rb'"time" ?:')
_ARRAY_OPENING = re.compile(rb"\s*\[\s*(\{|\]|$)")
_RECORD_OPENING = re.compile(rb'\{("(v(".*)?)?)?')


def default_log() -> Path:
    return home() / "records.jsonl"


def corrections_path(log: Path) -> Path:
    return Path(os.path.realpath(log) + CORRECTIONS_SUFFIX)


def records_flags(logs: Sequence[Path]) -> list[str | Path]:
    """Give the flags that name these logs in a command. The usual log needs none."""
    with suppress(NoHomeError):
        if list(map(os.path.realpath, logs)) == [os.path.realpath(default_log())]:
            return []
    flags: list[str | Path] = []
    for log in logs:
        flags += ["--records", log]
    return flags


def why_unwritable(path: Path) -> str | None:
    """Say what a path is, if records must not be added to it."""
    if path == STANDARD_INPUT:
        return "standard input"
    if not path.exists():
        if path.suffix.lower() in _PACKED_SUFFIXES:
            return "the name of a compressed file"
        return None
    if _is_own_output(path):
        return "where this program's own output goes. For records there, use --format jsonl"
    if path.is_dir():
        return "a folder"
    if not path.is_file():
        return "a device or a pipe"
    with path.open("rb") as file:
        kind = other_kind(file)
    if path.suffix.lower() == ".toml" and (kind or not path.stat().st_size):
        return "a preset, which goes with --variant"
    return kind


def _is_own_output(path: Path) -> bool:
    for descriptor in (1, 2):
        try:
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return True
        except OSError:  # That stream is closed.
            continue
    return False


def other_kind(file: IO[bytes]) -> str | None:
    """Say what a file is, if it is not a log that can be added to. A torn log is still a log."""
    line = file.readline(MAX_LINE_BYTES)
    encoding = json.detect_encoding(line)
    if encoding in _WIDE_ENCODINGS:
        return f"saved as {encoding[:6].upper()}"
    for mark, packing in _PACKINGS.items():
        if line.startswith(mark):
            return f"compressed with {packing}"
    if _ARRAY_OPENING.match(trimmed(line)):
        return "a JSON array"
    is_all_torn = True
    while line:
        line = trimmed(line).strip(b"\0 \t\r\n")
        if _VERSION_KEY.search(line) and _TIME_KEY.search(line):
            return None
        if line and (line.endswith(b"}") or not _RECORD_OPENING.fullmatch(line)):
            is_all_torn = False
        if file.tell() >= _BYTES_SEARCHED:
            break
        line = file.readline(MAX_LINE_BYTES)
    if is_all_torn:
        return None
    return "some other kind of file, with no game in it"


def trimmed(line: bytes) -> bytes:
    """Take off spaces and byte order marks, which `cat` leaves where it has joined two files."""
    return line.strip().removeprefix(codecs.BOM_UTF8).removesuffix(codecs.BOM_UTF8).strip()


def is_plain_file(path: Path) -> bool:
    """Say whether a log can be read where it lies. Any other is read from `plain_copy`."""
    if path == STANDARD_INPUT or not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_START_BYTES)
    if start.startswith(_GZIP_MARK) or _ARRAY_OPENING.match(trimmed(start)):
        return False
    return json.detect_encoding(start) not in _WIDE_ENCODINGS


def plain_copy(path: Path) -> tuple[IO[bytes], str | None]:
    """Copy a log to a temporary file of UTF-8 lines. Say why, if it could not all be unpacked."""
    if path == STANDARD_INPUT and (not hasattr(sys.stdin, "buffer") or sys.stdin.isatty()):
        raise UsageError('"-" reads records from a pipe, and nothing is piped in.')
    if path.is_char_device() and path != Path(os.devnull):
        raise TupleOutError(f"{visible(path)} is a device, not a records file.")
    copy = _temporary_file()
    if path == STANDARD_INPUT:
        fault = _unpack(sys.stdin.buffer, copy)
    else:
        with path.open("rb") as file:
            fault = _unpack(file, copy)
    return _as_lines(_as_utf8(copy)), fault


def _start_of(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(_START_BYTES)
    file.seek(0)
    return start


def _as_utf8(file: IO[bytes]) -> IO[bytes]:
    encoding = json.detect_encoding(_start_of(file))
    if encoding not in _WIDE_ENCODINGS:
        return file
    recoded = _temporary_file()
    with codecs.EncodedFile(file, "utf-8", encoding, "replace") as source:
        shutil.copyfileobj(source, recoded)
    return recoded


def _as_lines(file: IO[bytes]) -> IO[bytes]:
    """Give each item of a JSON array a line, so that what `--format json` printed can be read."""
    if not _ARRAY_OPENING.match(trimmed(_start_of(file))):
        return file
    with file:
        data = trimmed(file.read())
    try:
        items = msgspec.json.decode(data, type=list[msgspec.Raw])
        lines = [msgspec.json.format(item, indent=-1) for item in items]
    except (msgspec.DecodeError, RecursionError):
        # An array that was cut short, or joined to another, still has a game on each line.
        lines = [line.strip().strip(b"[],") for line in data.split(b"\n")]
    copy = _temporary_file()
    copy.writelines(line + b"\n" for line in lines)
    copy.seek(0)
    return copy


def _temporary_file() -> IO[bytes]:
    from tempfile import SpooledTemporaryFile

    return SpooledTemporaryFile(16 * 2**20)


def _unpack(source: IO[bytes], copy: IO[bytes]) -> str | None:
    """Copy a file, unpacking any gzip members at its start, and give the fault if one is damaged.

    The gzip module cannot be used: release 1.0.0 appended plain lines to packed logs.
    """
    data = source.read(len(_GZIP_MARK))
    while data.startswith(_GZIP_MARK):
        member = zlib.decompressobj(wbits=31)
        while not member.eof:
            if not data:
                return "it is cut short"
            try:
                copy.write(member.decompress(data))
            except zlib.error as error:
                return str(error)
            data = member.unused_data + source.read(_PACKED_CHUNK_BYTES)
    copy.write(data)
    shutil.copyfileobj(source, copy)
    return None

"""JSON and CSV on standard output. They bypass Rich, which would wrap and colour them."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum

from tuple_out_cli.core.text import UNSAFE, visible

_FORMULA_STARTS = ("=", "+", "-", "@")
_NOT_ASCII = re.compile("[^\x00-\x7f]")


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"


def write_data(
    result: object,
    output: Format,
    rows: Sequence[object] | None = None,
    columns: Sequence[str] = (),
) -> None:
    """A result in a machine format. CSV takes `rows`, or else the result's own items."""
    from tuple_out_cli.core.results import as_json  # text output need not wait for msgspec

    data = as_json(result)
    items = data if isinstance(data, list) else [data]
    if output is Format.JSON:
        emit(json_text(data, indent=2) + "\n")
    elif output is Format.JSONL:
        emit("".join(json_text(item) + "\n" for item in items))
    else:
        items = items if rows is None else as_json(rows)
        columns = columns or list(dict.fromkeys(key for row in items for key in row))
        if columns:
            emit(csv_text([columns, *([row.get(key) for key in columns] for row in items)]))


def json_text(data: object, indent: int | None = None) -> str:
    separators = None if indent else (",", ":")
    dumped = json.dumps(data, ensure_ascii=False, indent=indent, separators=separators)
    return safe_json(dumped)


def safe_json(dumped: str) -> str:
    """The same JSON, with escapes for what could steer a terminal or be misread by it."""
    if dumped.isascii() and "\x7f" not in dumped:
        return dumped
    dumped = UNSAFE.sub(_escape, dumped)
    is_utf8 = sys.stdout.encoding.lower().replace("-", "") == "utf8"
    return dumped if is_utf8 else _NOT_ASCII.sub(_escape, dumped)


def _escape(found: re.Match[str]) -> str:
    if found[0] in "\n\r\t":  # JSON holds these raw only as spacing
        return "\n" if found[0] == "\n" else " "
    return "\\u007f" if found[0] == "\x7f" else json.dumps(found[0])[1:-1]


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return buffer.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool | list | tuple | dict):
        return json_text(value)
    if not isinstance(value, str):
        return value
    # Without the apostrophe, a spreadsheet would run such a name as a formula.
    return "'" + visible(value) if value.lstrip().startswith(_FORMULA_STARTS) else visible(value)


def emit(data: str) -> None:
    """Data is UTF-8 whatever the terminal's encoding, so that no name is lost on its way."""
    sys.stdout.flush()
    unwritten = memoryview(data.encode())
    while unwritten:
        unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
    sys.stdout.buffer.flush()

"""JSON and CSV on standard output. They bypass Rich, which would wrap and colour them."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

from tuple_out_cli.core.text import UNSAFE, visible

_FORMULA_STARTS = ("=", "+", "-", "@")
_LONGEST_FLAT_LIST = 100  # a spreadsheet has only so many columns
_NOT_ASCII = re.compile("[^\x00-\x7f]")


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    EXCEL = "excel"  # CSV, with the mark and the line ends by which Excel knows UTF-8

    @property
    def is_table(self) -> bool:
        return self in (Format.CSV, Format.EXCEL)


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
        flat = [
            dict(cell for key in columns for cell in _parts(key, row.get(key))) for row in items
        ]
        columns = [*columns, *dict.fromkeys(key for cells in flat for key in cells)]
        if columns:
            emit(csv_header(columns, output))
            whole = (row | cells for row, cells in zip(items, flat, strict=True))
            emit(csv_text(([row.get(key) for key in columns] for row in whole), output))


def write_rows(
    columns: Sequence[str], batches: Iterable[Sequence[Sequence[object]]], output: Format
) -> None:
    """Flat rows as they come. As text they are parted by tabs."""
    if output.is_table:
        emit(csv_header(columns, output))
    elif output is Format.TEXT:
        emit("\t".join(columns) + "\n")
    opening = "[\n"
    for rows in filter(None, batches):
        if output.is_table:
            emit(csv_text(rows, output))
        elif output is Format.TEXT:
            cells = (["" if cell is None else str(_cell(cell)) for cell in row] for row in rows)
            emit("".join("\t".join(row) + "\n" for row in cells))
        else:
            lines = [json_text(dict(zip(columns, row, strict=True))) for row in rows]
            emit("\n".join(lines) + "\n" if output is Format.JSONL else opening + ",\n".join(lines))
            opening = ",\n"
    if output is Format.JSON:
        emit("[]\n" if opening == "[\n" else "\n]\n")


def _parts(key: str, value: object) -> Iterator[tuple[str, object]]:
    """A column for each plain value within a list or a table: rules.dice, or interval.1."""
    parts: Iterable[tuple[object, object]] = ()
    if isinstance(value, dict):
        parts = value.items()
    elif isinstance(value, list) and len(value) <= _LONGEST_FLAT_LIST:
        parts = enumerate(value, 1)
    for name, part in parts:
        if isinstance(part, dict | list):
            yield from _parts(f"{key}.{name}", part)
        else:
            yield f"{key}.{name}", part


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


def csv_header(columns: Sequence[str], output: Format) -> str:
    return ("\ufeff" if output is Format.EXCEL else "") + csv_text([columns], output)


def csv_text(rows: Iterable[Iterable[object]], output: Format) -> str:
    buffer, end = io.StringIO(), "\r\n" if output is Format.EXCEL else "\n"
    csv.writer(buffer, lineterminator=end).writerows(map(_cell, row) for row in rows)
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

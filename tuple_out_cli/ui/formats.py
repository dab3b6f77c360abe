"""This writes JSON and CSV to standard output. They bypass Rich, which would wrap them."""

import csv
import io
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Self

from tuple_out_cli.core.text import UNSAFE, spreadsheet_cell
from tuple_out_cli.ui.terminal import ReaderWatch

if TYPE_CHECKING:
    from tuple_out_cli.core.game import AnyGame, Row

_LONGEST_FLAT_LIST = 100  # A spreadsheet has only so many columns.
_NOT_ASCII = re.compile("[^\x00-\x7f]")


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    EXCEL = "excel"  # This is CSV with the mark and the line ends by which Excel knows UTF-8.

    @property
    def is_table(self) -> bool:
        return self in (Format.CSV, Format.EXCEL)


def write_data(
    result: object,
    output: Format,
    rows: Sequence[object] | None = None,
    columns: Sequence[str] = (),
    settings: dict[str, Any] | None = None,
) -> None:
    """Write a result in a machine format.

    CSV takes `rows`, or else the result's own items. Each row ends with the `settings` that gave
    the result, so that it can be repeated from a spreadsheet alone.
    """
    from tuple_out_cli.core.results import as_json  # Text output need not wait for msgspec.

    data = as_json(result)
    items = data if isinstance(data, list) else [data]
    if output is Format.JSON:
        emit(json_text(data, indent=2) + "\n")
    elif output is Format.JSONL:
        emit("".join(json_text(item) + "\n" for item in items))
    elif rows is None:
        _write_table(items, columns, settings or {}, output)
    else:
        _write_table(as_json(rows), columns, settings or {}, output)


def _write_table(
    rows: list[dict[str, Any]],
    columns: Sequence[str],
    settings: dict[str, Any],
    output: Format,
) -> None:
    """Write objects as CSV. The parts of nested values get columns of their own, at the end."""
    columns = columns or list(dict.fromkeys(key for row in rows for key in row))
    more_columns: dict[str, object] = {}
    wide_rows = []
    for row in rows:
        parts: dict[str, object] = {}
        for key in columns:
            parts.update(_parts(key, row.get(key)))
        more_columns.update(parts)
        wide_rows.append(parts | row | settings)
    columns = list(dict.fromkeys([*columns, *more_columns]))
    if columns:
        columns += settings
        emit(csv_header(columns, output))
        emit(csv_text((map(row.get, columns) for row in wide_rows), output))


class _JsonStream:
    """This writes JSON texts as they come, as one array or as one line each."""

    def __init__(self, output: Format) -> None:
        self._output = output
        self._is_empty = True

    def write(self, texts: Sequence[str]) -> None:
        if self._output is Format.JSONL:
            emit(safe_json("\n".join(texts)) + "\n")
            return
        opening = "[\n" if self._is_empty else ",\n"
        self._is_empty = False
        emit(opening + safe_json(",\n".join(texts)))

    def close(self) -> None:
        if self._output is Format.JSON:
            emit("[]\n" if self._is_empty else "\n]\n")


def write_rows(
    columns: Sequence[str], batches: Iterable[Sequence[Sequence[object]]], output: Format
) -> None:
    """Write flat rows as they come. As text, their cells are parted by tabs."""
    batches = filter(None, batches)
    if output.is_table:
        emit(csv_header(columns, output))
        for rows in batches:
            emit(csv_text(rows, output))
    elif output is Format.TEXT:
        emit(_tabbed(columns))
        for rows in batches:
            emit("".join(map(_tabbed, rows)))
    else:
        stream = _JsonStream(output)
        for rows in batches:
            stream.write([json_text(dict(zip(columns, row, strict=True))) for row in rows])
        stream.close()


def _tabbed(row: Sequence[object]) -> str:
    return "\t".join(["" if cell is None else str(_cell(cell)) for cell in row]) + "\n"


class RecordStream:
    """This writes finished games as they come, and nothing for text. It always closes an array."""

    def __init__(self, output: Format, game: "AnyGame") -> None:
        self._output = output
        self._game = game
        self._json = _JsonStream(output)

    def __enter__(self) -> Self:
        if self._output.is_table:
            from tuple_out_cli.records.record import SEAT_COLUMNS

            emit(csv_header([*SEAT_COLUMNS, *self._game.rule_columns], self._output))
        return self

    def __exit__(self, *_: object) -> None:
        self._json.close()

    def write(self, lines: Sequence[bytes]) -> None:
        if not lines or self._output is Format.TEXT:
            return
        if self._output.is_table:
            from tuple_out_cli.records.parsing import Parser
            from tuple_out_cli.records.record import seat_rows

            rows: list[Row] = []
            for game in Parser().parse(b"\n".join(lines)).games:
                rows += [(*row, *game.rule_set.cells) for row in seat_rows(game.header)]
            emit(csv_text(rows, self._output))
        else:
            self._json.write([line.decode(errors="replace") for line in lines])


def _parts(key: str, value: object) -> Iterator[tuple[str, object]]:
    """Give a column for each plain value in a list or a table: rules.dice, or interval.1."""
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
    """Give the same JSON, with escapes for what could steer a terminal or be misread by it."""
    if dumped.isascii() and "\x7f" not in dumped:
        return dumped
    dumped = UNSAFE.sub(_escape, dumped)
    if sys.stdout.encoding.lower().replace("-", "") == "utf8":
        return dumped
    return _NOT_ASCII.sub(_escape, dumped)


def _escape(found: re.Match[str]) -> str:
    character = found[0]
    # JSON holds line ends and tabs raw only as spacing, where an escape is not allowed.
    if character == "\n":
        return character
    if character in "\r\t":
        return " "
    if character == "\x7f":  # The json module would leave this one as it is.
        return "\\u007f"
    return json.dumps(character).strip('"')


def csv_header(columns: Sequence[str], output: Format) -> str:
    header = csv_text([columns], output)
    if output is Format.EXCEL:
        return "\ufeff" + header
    return header


def csv_text(rows: Iterable[Iterable[object]], output: Format) -> str:
    buffer = io.StringIO()
    end = "\r\n" if output is Format.EXCEL else "\n"
    csv.writer(buffer, lineterminator=end).writerows(map(_cell, row) for row in rows)
    return buffer.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, (list, tuple, dict)):
        return json_text(value)
    return spreadsheet_cell(value)


def emit(data: str) -> None:
    """Data is UTF-8 whatever the terminal's encoding, so that no name is lost on its way."""
    unwritten = memoryview(data.encode())
    with ReaderWatch():
        sys.stdout.flush()
        while unwritten:
            unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
        sys.stdout.buffer.flush()

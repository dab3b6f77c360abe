"""Finished games on standard output, as they come."""

from collections.abc import Sequence
from typing import Self

from tuple_out_cli.records.record import SEAT_COLUMNS, read_header, seat_rows
from tuple_out_cli.ui.formats import Format, csv_header, csv_text, emit, safe_json


class RecordStream:
    """Writes records in a machine format, and nothing for text. An array is always closed."""

    def __init__(self, output: Format) -> None:
        self._output = output
        self._started = False

    def __enter__(self) -> Self:
        if self._output.is_table:
            emit(csv_header(SEAT_COLUMNS, self._output))
        return self

    def __exit__(self, *_: object) -> None:
        if self._output is Format.JSON:
            emit("\n]\n" if self._started else "[]\n")

    def write(self, lines: Sequence[bytes]) -> None:
        if not lines:
            return
        if self._output is Format.JSONL:
            emit(safe_json(b"\n".join(lines).decode(errors="replace")) + "\n")
        elif self._output is Format.JSON:
            opening, self._started = ",\n" if self._started else "[\n", True
            emit(opening + safe_json(b",\n".join(lines).decode(errors="replace")))
        elif self._output.is_table:
            emit(
                csv_text(
                    (row for line in lines for row in seat_rows(read_header(line))), self._output
                )
            )

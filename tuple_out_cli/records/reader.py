"""Records files as every reader sees them: each sound game once, with its corrections applied."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import TypeVar

import msgspec

from tuple_out_cli.core.errors import TupleOutError, reason
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.progress import Report, long_task, part_of
from tuple_out_cli.core.text import counted, visible
from tuple_out_cli.records.block_summary import Context
from tuple_out_cli.records.corrections import (
    Correction,
    Corrections,
    Rename,
    read_corrections,
    renamed,
)
from tuple_out_cli.records.index import Block, LogIndex
from tuple_out_cli.records.log_files import (
    STANDARD_INPUT,
    corrections_path,
    default_log,
    other_kind,
)
from tuple_out_cli.records.parsing import LineCount, Parser, Recorded

Answer = TypeVar("Answer")


def reader_of(named: Iterable[str | Path]) -> "LogReader":
    """A reader of the files that a user named or, with none, of the program's own."""
    if paths := [user_path(path) for path in named]:
        return LogReader(*paths, expected=True)
    return LogReader(default_log())


class LogFile:
    """One file's index, and what was wrong with it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.index: LogIndex | None = None
        self.damaged, self.newer, self.bad_corrections = LineCount(), LineCount(), LineCount()
        self.of_whole: str | None = None

    def notices(self) -> Iterator[str]:
        name = "standard input" if self.path == STANDARD_INPUT else visible(self.path)
        if self.of_whole:
            yield f"{name} {self.of_whole}."
        if self.damaged.count:
            yield (
                f"Skipped {counted(self.damaged.count, 'damaged line')} in {name} "
                f"({self.damaged.where()}). The file is unchanged. The first fault: "
                f"{self.damaged.first_cause.removesuffix('.')}."
            )
        if self.newer.count:
            yield (
                f"Passed over {counted(self.newer.count, 'line')} in {name} ({self.newer.where()})"
                " with a newer format or an unknown game. A newer tuple-out may read them."
            )
        if self.bad_corrections.count:
            yield (
                f"Skipped what is no correction in {visible(corrections_path(self.path))} "
                f"({self.bad_corrections.where()}). The file is unchanged."
            )


class Part:
    """A block of a file, less its void games and those of earlier files, and with its renames."""

    def __init__(
        self,
        file: LogFile,
        block: Block,
        lines_before: int,
        hidden: set[str],
        renames: list[Rename],
    ) -> None:
        assert file.index is not None
        self.file, self.index, self.block, self.lines_before = file, file.index, block, lines_before
        self._hidden, self._renames = hidden, renames
        self._changes = (sorted(hidden), [(each.old, each.new) for each in renames])

    def numbered(self) -> list[tuple[int, Recorded]]:
        """Each game, with its line within the block."""
        if not self.block.games:
            return []
        parsed = self.index.read(self.block)
        games = zip(parsed.numbers, parsed.games, strict=True)
        if not (self._hidden or self._renames):
            return list(games)
        return [
            (line, renamed(game, self._renames))
            for line, game in games
            if game[0].id not in self._hidden
        ]

    def games(self) -> list[Recorded]:
        return [game for _, game in self.numbered()]

    def ids(self) -> list[str]:
        """Those of hidden games too."""
        return msgspec.json.decode(self.index.ids(self.block), type=list[str])

    def game(self, game_id: str) -> Recorded:
        found = next(game for game in self.index.read(self.block).games if game[0].id == game_id)
        return renamed(found, self._renames)

    def answer(
        self, question: object, kind: type[Answer], work_out: Callable[[], Answer]
    ) -> Answer:
        """`question` must name all that the answer depends on, beside these games."""
        store, asked = self.index.store, (question, self._changes)
        if (found := store.get(self.block.name, asked, kind)) is None:
            store.put(self.block.name, asked, found := work_out())
        return found

    @cached_property
    def contexts(self) -> list[Context]:
        if not (self._hidden or self._renames):
            return self.block.contexts
        return self.answer(
            "summary", list[Context], lambda: self.index.summarizer.of_games(self.games())
        )


class LogReader:
    def __init__(self, *paths: Path, expected: bool = False, corrected: bool = True) -> None:
        """`expected` says that a file which is not there deserves a notice."""
        self.paths, self._expected, self._corrected = paths, expected, corrected
        self.parser = Parser()
        self.files = [LogFile(path) for path in paths]

    @cached_property
    def corrections(self) -> Corrections:
        made: list[Correction] = []
        for file in self.files:
            if file.path != STANDARD_INPUT:
                found, file.bad_corrections = read_corrections(corrections_path(file.path))
                made += found
        return Corrections(made)

    @cached_property
    def parts(self) -> list[Part]:
        in_force = self.corrections if self._corrected else Corrections(())
        unwanted = {void.game for void in in_force.voids}
        parts: list[Part] = []
        with long_task("Reading the records") as report:
            for place, file in enumerate(self.files):
                if (index := self._open(file, part_of(report, place, len(self.files)))) is None:
                    continue
                lines, first = 0, len(parts)
                for block in index.blocks:
                    keys = (player.key for context in block.contexts for player in context.players)
                    renames = in_force.touching(keys) if in_force.renames else []
                    parts.append(Part(file, block, lines, index.among(block, unwanted), renames))
                    file.damaged.merge(block.damaged, lines)
                    file.newer.merge(block.newer, lines)
                    lines += block.lines
                if file is not self.files[-1]:
                    unwanted.update(each for part in parts[first:] for each in part.ids())
                if index.fault:
                    file.of_whole = f"cannot be unpacked to its end: {index.fault}"
                elif file.damaged.count and (kind := other_kind(BytesIO(index.start_of_file()))):
                    file.of_whole = f"does not start like a records file: it is {kind}"
        return parts

    def each_part(self, parts: Sequence[Part] | None = None) -> Iterator[Part]:
        """With progress shown, and whatever was worked out on the way kept."""
        parts = self.parts if parts is None else parts
        try:
            with long_task("Reading the records") as report:
                for done, part in enumerate(parts, 1):
                    yield part
                    report(done / len(parts))
        finally:
            for file in self.files:
                if file.index:
                    file.index.store.flush()

    def games(self) -> Iterator[Recorded]:
        """In the files' order."""
        for part in self.each_part():
            yield from part.games()

    def starting_with(self, id_start: str) -> Iterator[tuple[str, Part]]:
        """The ids that start so in any letter case, void games' too, each with its part."""
        wanted = id_start.lower()
        mark = msgspec.json.encode(wanted)[:-1] if wanted.isascii() else b""
        for part in self.each_part():
            if mark in part.index.ids(part.block).lower():
                yield from ((each, part) for each in part.ids() if each.lower().startswith(wanted))

    def find(self, game_id: str) -> Recorded | None:
        for part in self.each_part():
            if part.index.among(part.block, [game_id]):
                return part.game(game_id)
        return None

    @property
    def skipped_lines(self) -> int:
        return sum(file.damaged.count for file in self.files)

    def notices(self) -> list[str]:
        """What was passed over, in a sentence for each file and kind."""
        return [notice for file in self.files for notice in file.notices()]

    def _open(self, file: LogFile, report: Report) -> LogIndex | None:
        try:
            file.index = LogIndex(file.path, self.parser, report)
        except (FileNotFoundError, NotADirectoryError) as error:
            if self._expected or isinstance(error, NotADirectoryError):
                file.of_whole = "is not there"
        except OSError as error:
            raise TupleOutError(f"Cannot read {visible(file.path)}: {reason(error)}.") from error
        return file.index

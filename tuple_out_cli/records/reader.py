"""This reads records files: each sound game once, with its corrections applied."""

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
from tuple_out_cli.records.block_summary import Context, summarize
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
    """Give a reader of the files that a user named or, with none, of the program's own log."""
    paths = [user_path(path) for path in named]
    if paths:
        return LogReader(*paths, expected=True)
    return LogReader(default_log())


class LogFile:
    """This holds one file's index, and what was wrong with the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.index: LogIndex | None = None
        self.damaged = LineCount()
        self.newer = LineCount()
        self.bad_corrections = LineCount()
        self.is_foreign = False  # It is some other kind of file, so its lines are not damaged.
        self.fault: str | None = None  # This is what is wrong with the file as a whole.

    def notices(self) -> Iterator[str]:
        name = "standard input" if self.path == STANDARD_INPUT else visible(self.path)
        if self.fault:
            yield f"{name} {self.fault}."
        if self.damaged.count and not self.is_foreign:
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
            yield bad_corrections_notice(corrections_path(self.path), self.bad_corrections)


def bad_corrections_notice(path: Path, damaged: LineCount) -> str:
    return (
        f"Skipped what is no correction in {visible(path)} ({damaged.where()}). "
        "The file is unchanged."
    )


class Part:
    """This is a block of a file with its renames, less void games and those of earlier files."""

    def __init__(
        self,
        file: LogFile,
        block: Block,
        lines_before: int,
        hidden: set[str],
        renames: list[Rename],
    ) -> None:
        assert file.index is not None
        self.file = file
        self.index = file.index
        self.block = block
        self.lines_before = lines_before
        self._hidden = hidden
        self._renames = renames
        self._changes = (sorted(hidden), [(each.old, each.new) for each in renames])

    def numbered(self) -> list[tuple[int, Recorded]]:
        """Give each game, with the number of its line within the block."""
        if not self.block.games:
            return []
        parsed = self.index.read(self.block)
        games = zip(parsed.numbers, parsed.games, strict=True)
        if not (self._hidden or self._renames):
            return list(games)
        return [
            (line, renamed(game, self._renames))
            for line, game in games
            if game.header.id not in self._hidden
        ]

    def games(self) -> list[Recorded]:
        return [game for _, game in self.numbered()]

    def ids(self) -> list[str]:
        """Give the ids of all the block's games, hidden ones included."""
        return msgspec.json.decode(self.index.ids(self.block), type=list[str])

    def game(self, game_id: str) -> Recorded:
        games = self.index.read(self.block).games
        found = next(game for game in games if game.header.id == game_id)
        return renamed(found, self._renames)

    def answer(
        self, question: object, kind: type[Answer], work_out: Callable[[], Answer]
    ) -> Answer:
        """Give a kept answer, or work it out. `question` names all else that it depends on."""
        store = self.index.store
        asked = (question, self._changes)
        found = store.get(self.block.name, asked, kind)
        if found is None:
            found = work_out()
            store.put(self.block.name, asked, found)
        return found

    @cached_property
    def contexts(self) -> list[Context]:
        if not (self._hidden or self._renames):
            return self.block.contexts
        return self.answer("summary", list[Context], lambda: summarize(self.games()))


class LogReader:
    """This reads one log, or several as if they were one."""

    def __init__(self, *paths: Path, expected: bool = False, corrected: bool = True) -> None:
        """`expected` says that a file which is not there deserves a notice."""
        self.paths = paths
        self._expected = expected
        self._corrected = corrected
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
        in_force = Corrections(())
        if self._corrected:
            in_force = self.corrections
        hidden = {void.game for void in in_force.voids}
        parts: list[Part] = []
        with long_task("Reading the records") as report:
            for index, file in enumerate(self.files):
                self._open(file, part_of(report, index, len(self.files)))
                own_parts = _parts_of(file, hidden, in_force)
                parts += own_parts
                if file is not self.files[-1]:  # A game counts in the first file that has it.
                    for part in own_parts:
                        hidden.update(part.ids())
        return parts

    def each_part(self, parts: Sequence[Part] | None = None) -> Iterator[Part]:
        """Go through parts with progress shown, and keep whatever is worked out on the way."""
        if parts is None:
            parts = self.parts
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
        """Give every game, in the files' order."""
        for part in self.each_part():
            yield from part.games()

    def starting_with(self, id_start: str) -> Iterator[tuple[str, Part]]:
        """Give the ids that start so in any letter case, each with its part. Void games count."""
        wanted = id_start.lower()
        # A part's ids are searched as text first, which is far quicker than decoding them.
        mark = b""
        if wanted.isascii():
            mark = msgspec.json.encode(wanted).removesuffix(b'"')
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
        """Say what was passed over, in a sentence for each file and kind of fault."""
        return [notice for file in self.files for notice in file.notices()]

    def _open(self, file: LogFile, report: Report) -> None:
        try:
            file.index = LogIndex(file.path, self.parser, report)
        except (FileNotFoundError, NotADirectoryError) as error:
            if self._expected or isinstance(error, NotADirectoryError):
                file.fault = "is not there"
        except OSError as error:
            raise TupleOutError(f"Cannot read {visible(file.path)}: {reason(error)}.") from error


def _parts_of(file: LogFile, hidden: set[str], in_force: Corrections) -> list[Part]:
    """Give a part for each block of a file, and note the file's faults on the way."""
    index = file.index
    if index is None:
        return []
    parts = []
    lines = 0
    for block in index.blocks:
        renames = []
        if in_force.renames:
            keys = (player.key for context in block.contexts for player in context.players)
            renames = in_force.touching(keys)
        parts.append(Part(file, block, lines, index.among(block, hidden), renames))
        file.damaged.merge(block.damaged, lines)
        file.newer.merge(block.newer, lines)
        lines += block.lines
    if index.fault:
        file.fault = f"cannot be unpacked to its end: {index.fault}"
    elif file.damaged.count:
        kind = other_kind(BytesIO(index.start_of_file()))
        file.is_foreign = bool(kind) and not any(block.games for block in index.blocks)
        if file.is_foreign:
            file.fault = f"is not a records file: it is {kind}"
        elif kind:
            file.fault = f"does not start like a records file: it is {kind}"
    return parts

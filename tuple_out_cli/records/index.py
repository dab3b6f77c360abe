"""The index makes a long log quick to ask. It lives in the cache, and the log is always the truth.

A log is cut into blocks, each known by its checksum. A question is answered block by block, and
each answer is kept, so that only what was appended, edited or corrected is ever read again.
"""

import os
import time
import weakref
import zlib
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import IO

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.files import NoHomeError
from tuple_out_cli.core.progress import Report
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.block_summary import Context, summarize
from tuple_out_cli.records.log_files import MAX_LINE_BYTES, is_plain_file, plain_copy
from tuple_out_cli.records.notes import cache_path, read_note, stamp_of, write_note
from tuple_out_cli.records.parsing import LineCount, Parsed, Parser
from tuple_out_cli.records.replay import why_unsound
from tuple_out_cli.records.store import LASTING, Store

BLOCK_BYTES = 2 * 2**20
ALWAYS_CHECKED_BYTES = 16 * 2**20  # A log this small is checked in a few milliseconds.
_MOST_SMALL_BLOCKS = 24
_FEW_IDS = 8
_CLOCK_TICK_NS = 20_000_000


class Unsound(msgspec.Struct, array_like=True, gc=False):
    """A person played this game, but its history does not lead to its result."""

    row: int
    id: str
    cause: str


class Block(msgspec.Struct, array_like=True, gc=False):
    """This is some whole lines of the file, with the games on them that no earlier line has."""

    start: int
    length: int
    checksum: int
    lines: int
    is_open: bool  # Its last line has no end yet.
    games: int
    repeats: list[int]  # These are the rows, among its sound games, of those that came earlier too.
    unsound: list[Unsound]
    earliest: float
    latest: float
    damaged: LineCount
    newer: LineCount
    contexts: list[Context]

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def name(self) -> str:
        """Name the block by all that its games depend on."""
        repeats = zlib.crc32(str(self.repeats).encode())
        return f"{self.start} {self.length} {self.checksum} {repeats}"


class _Head(msgspec.Struct):
    """This is the index as it was last kept, with the token and the stamp that it was true for."""

    token: str = ""
    stamp: str = ""
    blocks: list[Block] = []


class LogIndex:
    """These are the blocks of one log. A log that is packed or piped is indexed afresh."""

    def __init__(self, path: Path, parser: Parser, report: Report) -> None:
        self.path = path
        self.blocks: list[Block] = []
        self.store = Store(None)
        self.fault: str | None = None  # This says why the log could not be unpacked to its end.
        self._parser = parser
        self._copy: IO[bytes] | None = None
        self._all_ids: set[str] | None = None
        if is_plain_file(path):
            with suppress(NoHomeError):
                self.store = Store(cache_path(path, ".sqlite"))
            with path.open("rb") as file:
                self._update(file, report)
        else:
            self._copy, self.fault = plain_copy(path)
            weakref.finalize(self, self._copy.close)
            self._extend(self._copy, self._copy.seek(0, os.SEEK_END), report)
        self._all_ids = None  # They were needed only to find repeats.

    def start_of_file(self) -> bytes:
        with self._opened() as file:
            file.seek(0)
            return file.read(2**16)

    def read(self, block: Block) -> Parsed:
        return _without(self.read_with_repeats(block), block.repeats)

    def read_with_repeats(self, block: Block) -> Parsed:
        with self._opened() as file:
            file.seek(block.start)
            data = file.read(block.length)
        if zlib.crc32(data) != block.checksum:
            self.store.put(LASTING, "head", _Head())
            self.store.flush()
            raise TupleOutError(f"{visible(self.path)} was changed while it was read. Try again.")
        return _without(self._parser.parse(data), [each.row for each in block.unsound])

    def ids(self, block: Block) -> bytes:
        """Give a block's ids as a JSON list, which can be searched without being decoded."""
        if not block.games:
            return b"[]"
        kept = self.store.get_text(block.name, "ids")
        if kept is not None:
            return kept
        ids = [game.header.id for game in self.read(block).games]
        self.store.put(block.name, "ids", ids)
        return msgspec.json.encode(ids)

    def among(self, block: Block, wanted: Collection[str]) -> set[str]:
        """Say which of these ids a block has."""
        if not wanted:
            return set()
        ids = self.ids(block)
        if len(wanted) <= _FEW_IDS and not any(msgspec.json.encode(each) in ids for each in wanted):
            return set()
        return {each for each in msgspec.json.decode(ids) if each in wanted}

    def _opened(self) -> AbstractContextManager[IO[bytes]]:
        if self._copy:
            return nullcontext(self._copy)
        return self.path.open("rb")

    def _update(self, file: IO[bytes], report: Report) -> None:
        """Take over the kept blocks that are still true, read the rest, and keep the result."""
        status = os.fstat(file.fileno())
        stamp = stamp_of(status)
        head = self.store.get(LASTING, "head", _Head) or _Head()
        token, noted_stamp = read_note(self.path)
        was_only_appended_to = token == head.token and noted_stamp == stamp
        is_large = status.st_size > ALWAYS_CHECKED_BYTES
        if is_large and (was_only_appended_to or head.stamp == stamp):
            self.blocks = list(head.blocks)
        else:
            # A change within one tick of the file system's clock would leave the same stamp.
            if is_large and 0 <= time.time_ns() - status.st_ctime_ns < _CLOCK_TICK_NS:
                time.sleep(_CLOCK_TICK_NS / 1e9)
            self._keep_unchanged(file, head.blocks, status.st_size, report)
        self._extend(file, status.st_size, report)
        if self.blocks == head.blocks and head.stamp == stamp:
            return
        if not (was_only_appended_to and token):
            token = os.urandom(8).hex()
        self.store.forget({each.name for each in head.blocks} - {each.name for each in self.blocks})
        self.store.put(LASTING, "head", _Head(token, stamp, self.blocks))
        self.store.flush()
        if token != head.token:
            write_note(self.path, token, stamp)

    def _keep_unchanged(
        self, file: IO[bytes], blocks: list[Block], size: int, report: Report
    ) -> None:
        for block in blocks:
            if block.end > size or zlib.crc32(file.read(block.length)) != block.checksum:
                return
            self.blocks.append(block)
            report(block.end / size)

    @property
    def _end(self) -> int:
        if not self.blocks:
            return 0
        return self.blocks[-1].end

    def _extend(self, file: IO[bytes], size: int, report: Report) -> None:
        """Add blocks until they cover the file."""
        if self._end < size:
            self._drop_last_blocks()
        while self._end < size:
            start = self._end
            file.seek(start)
            is_rest_of_overlong_line = bool(self.blocks) and self.blocks[-1].is_open
            data = b""
            if not is_rest_of_overlong_line:
                data = file.read(min(BLOCK_BYTES, size - start))
            if not data.endswith(b"\n"):
                data += file.readline(min(MAX_LINE_BYTES, size - start - len(data)))
            if not data:
                raise TupleOutError(f"{visible(self.path)} was cut while it was read. Try again.")
            text = data
            if is_rest_of_overlong_line:  # Its start was counted as damaged, so it is passed over.
                text = b"\n" * data.count(b"\n")
            self._add_block(start, data, text)
            report(self._end / size)

    def _drop_last_blocks(self) -> None:
        """Drop the blocks at the end that are better read again with what follows them."""
        small = 0
        for block in reversed(self.blocks):
            if block.length >= BLOCK_BYTES // 2:
                break
            small += 1
        if small > _MOST_SMALL_BLOCKS:  # Each evening's games make a block, so they add up.
            del self.blocks[-small:]
        while self.blocks and self.blocks[-1].is_open:
            self.blocks.pop()

    def _add_block(self, start: int, data: bytes, text: bytes) -> None:
        """Add a block for `data`, of which only `text` is to be read."""
        parsed = self._parser.parse(text)
        unsound = _unsound_among(parsed)
        sound = _without(parsed, [each.row for each in unsound])
        repeats = self._repeats_among([game.header.id for game in sound.games])
        games = _without(sound, repeats).games
        ids = [game.header.id for game in games]
        times = [game.header.time for game in games]
        block = Block(
            start=start,
            length=len(data),
            checksum=zlib.crc32(data),
            lines=text.count(b"\n"),
            is_open=not data.endswith(b"\n"),
            games=len(ids),
            repeats=repeats,
            unsound=unsound,
            earliest=min(times).timestamp() if times else 0.0,
            latest=max(times).timestamp() if times else 0.0,
            damaged=parsed.damaged,
            newer=parsed.newer,
            contexts=summarize(games),
        )
        self.blocks.append(block)
        self.store.put(block.name, "ids", ids)

    def _repeats_among(self, ids: list[str]) -> list[int]:
        """Give the rows of the ids that came earlier, in this block or in another."""
        different = set(ids)
        earlier = self._among_earlier(different)
        if not earlier and len(different) == len(ids):
            return []
        repeats = []
        for row, game_id in enumerate(ids):
            if game_id in earlier:
                repeats.append(row)
            earlier.add(game_id)
        return repeats

    def _among_earlier(self, ids: set[str]) -> set[str]:
        """Say which ids earlier blocks have. A few are looked up; for many, all are gathered."""
        if self._all_ids is None and len(ids) > BLOCK_BYTES // 2000:
            self._all_ids = set()
            for block in self.blocks:
                self._all_ids.update(msgspec.json.decode(self.ids(block)))
        if self._all_ids is None:
            self.store.flush()
            return {each for block in self.blocks for each in self.among(block, ids)}
        found = self._all_ids & ids
        self._all_ids |= ids
        return found


def _unsound_among(parsed: Parsed) -> list[Unsound]:
    """Replay people's games, and count those that fail as damaged. Bots' are too many to replay."""
    unsound: list[Unsound] = []
    for row, game in enumerate(parsed.games):
        if game.header.has_person and (cause := why_unsound(game)):
            unsound.append(Unsound(row, game.header.id, cause))
            parsed.damaged.add(parsed.numbers[row], cause)
    return unsound


def _without(parsed: Parsed, rows: Collection[int]) -> Parsed:
    """Leave out the games in these rows."""
    if not rows:
        return parsed
    kept = sorted(set(range(len(parsed.games))).difference(rows))
    games = [parsed.games[row] for row in kept]
    numbers = [parsed.numbers[row] for row in kept]
    return Parsed(games, numbers, parsed.damaged, parsed.newer)

"""This puts the records right: it renames players, voids games and imports other logs."""

import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.players import name_key, read_players
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import counted, quote, visible
from tuple_out_cli.records.corrections import (
    Correction,
    Corrections,
    Rename,
    Reversal,
    Void,
    read_corrections,
)
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.log_files import CORRECTIONS_SUFFIX, records_flags
from tuple_out_cli.records.parsing import Recorded
from tuple_out_cli.records.reader import LogReader, Part, bad_corrections_notice
from tuple_out_cli.records.record import ID_SHOWN, RecordHeader
from tuple_out_cli.records.replay import why_unsound
from tuple_out_cli.records.stats.lookup import (
    find_game,
    first_meeting,
    games_by_name,
    people_on_record,
    unknown_name,
)

# Dropbox, Nextcloud, Syncthing, Google Drive, iCloud and OneDrive mark their copies like this.
_COPY_MARK = re.compile(r"(?i:.*(conflict|copy).*)| ?\(\d+\)| \d+|-[A-Z][A-Z0-9-]+")


class Renamed(msgspec.Struct):
    old: str
    new: str
    games: int = 0
    merged: bool = False  # Both names had games of their own.
    reversed: bool = False  # This took back an earlier rename.


class Imported(Published):
    unpublished = ("is_whole",)

    file: str
    games: int = 0
    known: int = 0  # So many games were here already.
    corrections: int = 0
    skipped_lines: int = (
        0  # So many lines were damaged, need a newer release, or end otherwise here.
    )
    is_whole: bool = True  # The file holds nothing that the log now lacks.


def rename(log: Log, old: str, new: str) -> Renamed:
    """Rename a player. Renaming back takes a rename back, so it parts names that were merged."""
    new_players = read_players([new])
    if len(new_players) > 1 or "," in new:
        raise UsageError(f"{quote(new)} is no single name. Write it without a comma.")
    result = Renamed(old.strip(), new.strip())
    old_key = name_key(old)
    new_key = name_key(new)

    def choose() -> list[Correction]:
        reader = LogReader(log.path)
        games = games_by_name(reader)
        earlier = [
            each.id
            for each in reader.corrections.renames
            if name_key(each.new) == old_key and name_key(each.old) == new_key
        ]
        meeting = first_meeting(reader, old, new)
        if meeting:
            raise UsageError(
                f"{_two_players(old, new, meeting)} If that game should not count, void it first."
            )
        if earlier and old_key != new_key:
            result.reversed = True
            return [Reversal(tuple(earlier))]
        if old_key not in games:
            raise unknown_name(old, [name for name, _ in games.values()])
        result.old, result.games = games[old_key]
        result.merged = new_key in games and new_key != old_key
        if not new_players[0].is_person and old_key in map(name_key, people_on_record(reader)):
            raise UsageError(
                f"{quote(new)} seats a bot, so a person's games cannot count as its. "
                "Choose another name."
            )
        return [Rename(result.old, result.new, reader.corrections.next_place())]

    _require(log)
    log.correct(choose)
    if result.reversed:
        games = games_by_name(LogReader(log.path))
        _, result.games = games.get(new_key, (new, 0))
        result.merged = old_key in games
    return result


def _two_players(old: str, new: str, meeting: str) -> str:
    game = visible(meeting[:ID_SHOWN])
    return f"{quote(old)} and {quote(new)} met in game {game}, so they are two players."


def _require(log: Log) -> None:
    if not log.path.is_file():
        raise UsageError(f"There are no records to correct: {visible(log.path)} is not there.")


def set_void(log: Log, id_start: str, is_void: bool) -> tuple[Recorded, bool]:
    """Void or restore a game. Give the game, and say whether anything changed."""
    _require(log)
    recorded, _ = find_game(LogReader(log.path), id_start)
    game_id = recorded.header.id

    def choose() -> list[Correction]:
        in_force = LogReader(log.path).corrections
        voids = [void.id for void in in_force.voids if void.game == game_id]
        if is_void and not voids:
            return [Void(game_id)]
        if voids and not is_void:
            return [Reversal(tuple(voids))]
        return []

    return recorded, bool(log.correct(choose))


def import_file(log: Log, path: Path, warn: Callable[[str], None]) -> Imported:
    """Import a log's games as they were written, and then the corrections beside it."""
    result = Imported(visible(path))
    if path.name.endswith(CORRECTIONS_SUFFIX):
        corrections, damaged = read_corrections(path)
        result.skipped_lines = damaged.count
        if damaged.count:
            warn(bad_corrections_notice(path, damaged))
        is_empty = not corrections
    else:
        source = LogReader(path, corrected=False)
        corrections = source.corrections.made
        _import_games(log, source, result, warn)
        for notice in source.notices():
            warn(notice)
        (file,) = source.files
        result.skipped_lines += file.damaged.count + file.newer.count + file.bad_corrections.count
        result.is_whole = not file.fault
        has_games = any(part.block.games or part.block.unsound for part in source.parts)
        is_empty = not (has_games or file.newer.count or corrections)
    if is_empty and result.skipped_lines:
        raise UsageError(f"{visible(path)} holds no games to import.")
    if result.skipped_lines:
        result.is_whole = False
    if corrections:
        added = log.correct(partial(_new_among, corrections, log.path))
        result.corrections = len(added)
        _warn_of_meetings(log, added, warn)
    return result


def _import_games(
    log: Log, source: LogReader, result: Imported, warn: Callable[[str], None]
) -> None:
    here: set[str] = set()
    taken_in: set[str] = set()
    twins: dict[str, RecordHeader] = {}  # People finished these games, and both logs have them.

    def not_yet_here(games: list[Recorded]) -> list[bytes]:
        for part in log.as_written().parts:
            if part.block.name not in taken_in:
                taken_in.add(part.block.name)
                here.update(part.ids())
        return [game.line.strip() for game in games if game.header.id not in here]

    not_yet_here([])  # The long reading is done before the log is locked.
    seen: set[str] = set()
    for part in source.each_part():
        games = _sound_games(part, here, seen)
        for game in games:
            if game.header.id in here and game.header.has_person:
                twins[game.header.id] = game.header
        if games:
            added = len(log.append_if(partial(not_yet_here, games)))
            result.games += added
            result.known += len(games) - added
    for game_id in _ended_otherwise(log, twins):
        result.known -= 1
        result.skipped_lines += 1
        warn(
            f"Game {visible(game_id[:ID_SHOWN])} was finished twice, with another result "
            "there than here. This log keeps its own. To make the two agree, void it."
        )


def _sound_games(part: Part, here: set[str], seen: set[str]) -> list[Recorded]:
    """Give the first sound copy of each game. The index has checked those that people played."""
    parsed = part.index.read_with_repeats(part.block)
    games = []
    for line, game in zip(parsed.numbers, parsed.games, strict=True):
        game_id = game.header.id
        if game_id in seen:
            continue
        if not (game_id in here or game.header.has_person) and (cause := why_unsound(game)):
            part.file.damaged.add(part.lines_before + line, cause)
            continue
        seen.add(game_id)
        games.append(game)
    return games


def _ended_otherwise(log: Log, twins: dict[str, RecordHeader]) -> Iterator[str]:
    """A save that was copied can be finished in two homes, and each keeps its own ending."""
    for part in LogReader(log.path).each_part():
        if not part.index.among(part.block, twins):
            continue
        for game in part.games():
            twin = twins.get(game.header.id)
            if twin and _ending(twin) != _ending(game.header):
                yield twin.id


def _ending(header: RecordHeader) -> list[tuple[int, str]]:
    """Give each seat's score and result. After a play-off, equal scores may have other winners."""
    return [(entry.score, entry.result) for entry in header.players]


def _new_among(corrections: Sequence[Correction], log: Path) -> list[Correction]:
    known = LogReader(log).corrections
    return [each for each in Corrections(corrections).made if known.would_learn_from(each)]


def _warn_of_meetings(log: Log, added: Sequence[Correction], warn: Callable[[str], None]) -> None:
    """Such a rename is taken all the same, because otherwise two homes could never agree."""
    reader = LogReader(log.path)
    for rename in reader.corrections.renames:
        meeting = rename in added and first_meeting(reader, rename.old, rename.new)
        if meeting:
            warn(
                f"{quote(rename.old)} is now {quote(rename.new)}, except in games that seat both, "
                f"such as {visible(meeting[:ID_SHOWN])}."
            )


def notices_of_copies(reader: LogReader) -> list[str]:
    """Name each copy that a synced folder has made of a log, if it holds anything more."""
    notices = []
    being_read = [Path(os.path.realpath(path)) for path in reader.paths]
    for log in being_read:
        for copy in _copies_of(log):
            with suppress(TupleOutError):
                more = copy not in being_read and _what_it_adds(copy, reader)
                if more:
                    command = command_line("records import", copy, *records_flags([log]))
                    notices.append(
                        f"{visible(copy.name)} lies beside the records, with {more} that they "
                        f"lack. To bring that in:\n  {visible(command)}"
                    )
    return notices


def _copies_of(log: Path) -> list[Path]:
    copies = []
    for path in sorted(log.parent.glob(glob.escape(log.stem) + "*")):
        rest = path.name.removeprefix(log.stem)
        mark = rest.removesuffix(CORRECTIONS_SUFFIX).replace(log.suffix, "")
        is_log_or_corrections = path.suffix in (log.suffix, CORRECTIONS_SUFFIX)
        if is_log_or_corrections and _COPY_MARK.fullmatch(mark) and path.is_file():
            copies.append(path)
    return copies


def _what_it_adds(copy: Path, reader: LogReader) -> str | None:
    if copy.suffix == CORRECTIONS_SUFFIX:
        corrections, _ = read_corrections(copy)
        count = sum(map(reader.corrections.would_learn_from, corrections))
        noun = "correction"
    else:
        ids = {each for part in LogReader(copy, corrected=False).parts for each in part.ids()}
        for part in reader.parts:
            ids.difference_update(part.ids())
        count = len(ids)
        noun = "game"
    if not count:
        return None
    return counted(count, noun)

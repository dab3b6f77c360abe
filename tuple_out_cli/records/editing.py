"""This puts the records right: it renames players, voids games and imports other logs."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.players import name_key, read_players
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
from tuple_out_cli.records.reader import LogReader, bad_corrections_notice
from tuple_out_cli.records.record import ID_SHOWN, RecordHeader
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


class Imported(msgspec.Struct):
    file: str
    games: int = 0
    known: int = 0  # So many games were here already.
    corrections: int = 0
    skipped_lines: int = 0  # So many lines were damaged, or need a newer release.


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
        result.skipped_lines = file.damaged.count + file.newer.count + file.bad_corrections.count
        is_empty = not (result.games or result.known or file.newer.count or corrections)
    if is_empty and result.skipped_lines:
        raise UsageError(f"{visible(path)} holds no games to import.")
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

    def choose(games: list[Recorded]) -> list[bytes]:
        for part in log.as_written().parts:
            if part.block.name not in taken_in:
                taken_in.add(part.block.name)
                here.update(part.ids())
        lines = []
        for game in games:
            if game.header.id not in here:
                lines.append(game.line.strip())
            elif any(entry.is_person for entry in game.header.players):
                twins[game.header.id] = game.header
        return lines

    log.index()
    for part in source.each_part():
        games = part.games()
        if games:
            added = len(log.append_if(partial(choose, games)))
            result.games += added
            result.known += len(games) - added
    _warn_of_other_endings(log, twins, warn)


def _warn_of_other_endings(
    log: Log, twins: dict[str, RecordHeader], warn: Callable[[str], None]
) -> None:
    """A save that was copied can be finished in two homes, and each keeps its own ending."""
    for part in log.as_written().each_part():
        if not part.index.among(part.block, twins):
            continue
        for game in part.games():
            twin = twins.get(game.header.id)
            if twin and _ending(twin) != _ending(game.header):
                warn(
                    f"Game {visible(twin.id[:ID_SHOWN])} was finished twice, with another result "
                    "there than here. This log keeps its own. To make the two agree, void it."
                )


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

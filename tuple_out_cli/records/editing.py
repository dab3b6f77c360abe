"""This puts the records right: it renames players, voids games and imports other logs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.players import name_key, read_players
from tuple_out_cli.core.text import quote, visible
from tuple_out_cli.records.corrections import Correction, Rename, Reversal, Void, read_corrections
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.log_files import CORRECTIONS_SUFFIX
from tuple_out_cli.records.parsing import Recorded
from tuple_out_cli.records.reader import LogReader
from tuple_out_cli.records.record import ID_SHOWN
from tuple_out_cli.records.stats.lookup import find_game, first_meeting, games_by_name, unknown_name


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


def rename(log: Log, old: str, new: str) -> Renamed:
    """Rename a player. Renaming back takes a rename back, so it parts names that were merged."""
    if len(read_players([new])) > 1 or "," in new:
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
        if earlier and old_key != new_key:
            result.reversed = True
            return [Reversal(tuple(earlier))]
        if old_key not in games:
            raise unknown_name(old, [name for name, _ in games.values()])
        result.old, result.games = games[old_key]
        result.merged = new_key in games and new_key != old_key
        meeting = first_meeting(reader, old, new)
        if meeting:
            raise UsageError(
                f"{_two_players(old, new, meeting)} If that game should not count, void it first."
            )
        return [Rename(result.old, result.new)]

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
        corrections, _ = read_corrections(path)
    else:
        source = LogReader(path, corrected=False)
        _import_games(log, source, result)
        corrections = source.corrections.made
        for notice in source.notices():
            warn(notice)
        if source.skipped_lines and not (result.games or result.known):
            raise UsageError(f"{visible(path)} holds no games to import.")
    for correction in corrections:
        result.corrections += len(log.correct(partial(_if_new, log, correction, warn)))
    return result


def _import_games(log: Log, source: LogReader, result: Imported) -> None:
    here: set[str] = set()
    taken_in: set[str] = set()

    def choose(games: list[Recorded]) -> list[bytes]:
        for part in log.as_written().parts:
            if part.block.name not in taken_in:
                taken_in.add(part.block.name)
                here.update(part.ids())
        return [game.line.strip() for game in games if game.header.id not in here]

    log.index()
    for part in source.each_part():
        games = part.games()
        if games:
            added = len(log.append_if(partial(choose, games)))
            result.games += added
            result.known += len(games) - added


def _if_new(log: Log, correction: Correction, warn: Callable[[str], None]) -> list[Correction]:
    reader = LogReader(log.path)
    if any(each.id == correction.id for each in reader.corrections.made):
        return []
    if isinstance(correction, Rename):
        meeting = first_meeting(reader, correction.old, correction.new)
        if meeting:
            warn(f"A rename was left out: {_two_players(correction.old, correction.new, meeting)}")
            return []
    return [correction]

"""This plays a recorded game again from its history."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.game import AnyGame, WrittenMoves
from tuple_out_cli.core.match import AnyEngine, AnyStep, Match
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import quote, visible
from tuple_out_cli.records.log_files import records_flags
from tuple_out_cli.records.parsing import UNDECODABLE, Recorded
from tuple_out_cli.records.record import ID_SHOWN


def own_rules(recorded: Recorded) -> object:
    """Give the rules in this record's own words. An equal rule set may use other names."""
    return recorded.rule_set.game.recorded_rules(msgspec.json.decode(recorded.header.rules))


_EngineMaker = Callable[[object, tuple[int, ...]], AnyEngine]


class DamagedRecordError(TupleOutError):
    def __init__(self, game_id: str, cause: str) -> None:
        super().__init__(f"The record of game {quote(game_id)} is damaged. {cause}.")


def replay(recorded: Recorded) -> list[AnyStep]:
    """Give every step of a game, checked against its rules and its recorded result."""
    try:
        return _checked_steps(recorded, own_rules(recorded), recorded.rule_set.game.engine_from)
    except (*UNDECODABLE, TupleOutError) as error:
        raise DamagedRecordError(recorded.header.id, visible(error).removesuffix(".")) from error


def why_unsound(recorded: Recorded) -> str | None:
    """Say why a game's history does not lead to its result, if it does not."""
    try:
        _checked_steps(recorded, recorded.rule_set.rules, _shared_engines(recorded.rule_set.game))
    except (*UNDECODABLE, TupleOutError) as error:
        return visible(error).removesuffix(".")
    return None


def _checked_steps(recorded: Recorded, rules: object, engine_from: _EngineMaker) -> list[AnyStep]:
    header = recorded.header
    game = recorded.rule_set.game
    game.check_seats(len(header.players))
    fallen, moves = game.retrace(recorded.line, rules)
    fallen.reverse()

    def chance(_: object) -> object:
        if not fallen:
            raise TupleOutError("Its history stops before the game is over.")
        return fallen.pop()

    match = Match(engine_from(rules, tuple(header.starts)), lambda: chance)
    seat = WrittenMoves(moves, game, rules)
    steps = list(match.steps([seat] * len(header.players)))

    outcome = match.outcome()
    reached = list(zip(outcome.scores, outcome.results, strict=True))
    claimed = [(entry.score, entry.result) for entry in header.players]
    if fallen or any(seat.left) or claimed != reached:
        raise TupleOutError("Its history does not lead to its result.")

    played = msgspec.json.decode(msgspec.json.encode(game.history(match.events)))
    written = msgspec.json.decode(recorded.line)
    if not _agrees(played, written) or written.get("winners", header.winners) != header.winners:
        raise TupleOutError("Its history disagrees with what fell and what was played.")
    return steps


@cache
def _shared_engines(game: AnyGame) -> _EngineMaker:
    """Let games that are alike share an engine. It may have another's names for the bonuses."""
    return lru_cache(16)(game.engine_from)


def _agrees(played: object, written: object) -> bool:
    """Say whether a record holds all that playing it again says. It may hold other keys too."""
    if played == written:
        return True
    if isinstance(played, dict) and isinstance(written, dict):
        return all(_agrees(value, written.get(key)) for key, value in played.items())
    if isinstance(played, list) and isinstance(written, list):
        return len(played) == len(written) and all(map(_agrees, played, written))
    return False


def review_record(recorded: Recorded, steps: Sequence[AnyStep]) -> msgspec.Struct:
    """Review the moves of a game, given the steps that `replay` gave for it."""
    header = recorded.header
    rule_set = recorded.rule_set
    names = [entry.name for entry in header.players]
    return rule_set.game.review(rule_set.rules, steps, names)


def replay_command(logs: Sequence[Path], game_id: str) -> str:
    """Give the command that replays a game. It has the id, since other games may follow."""
    return command_line("replay", game_id[:ID_SHOWN], *records_flags(logs))

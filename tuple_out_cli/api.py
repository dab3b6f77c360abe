"""The public Python API for Tuple Out. docs/python-api.md lists all that stays stable."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.game import Json
from tuple_out_cli.core.run import Run, game_numbers
from tuple_out_cli.core.seats import read_players
from tuple_out_cli.core.standings import Standings
from tuple_out_cli.games import preset_for
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.made_up import made_up_position, made_up_roll, seat_names
from tuple_out_cli.games.tuple_out.preset import override
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.records.batch import OnEngine
from tuple_out_cli.records.reader import UNDECODABLE, LogReader, default_log
from tuple_out_cli.records.simulation import quickest_method, require_bots, summary

__all__ = ["TupleOutError", "UsageError", "advise", "analyze", "play", "read_records", "simulate"]


def play(
    players: Sequence[str],
    *,
    games: int = 1,
    seed: int | None = None,
    first_game: int = 1,
    rotate: bool = True,
    variant: str | None = None,
    **overrides: Any,
) -> Iterator[Json]:
    """Each game's record, as it is played between bots. Nothing goes to the records file."""
    run = _run(players, games, seed, first_game, rotate, variant, overrides)

    def records() -> Iterator[Json]:
        with run.bots() as bots:
            for group in OnEngine(keep_lines=True).start(run, list(bots.values()))(run.numbers):
                yield from map(msgspec.json.decode, group.lines)

    return records()


def simulate(
    players: Sequence[str],
    *,
    games: int,
    seed: int | None = None,
    first_game: int = 1,
    rotate: bool = True,
    variant: str | None = None,
    **overrides: Any,
) -> Json:
    """The totals of the games that `play` would give."""
    run = _run(players, games, seed, first_game, rotate, variant, overrides)
    standings = Standings.empty(len(run.players))
    with run.bots() as bots:
        for group in quickest_method(run).start(run, list(bots.values()))(run.numbers):
            standings.merge(group.standings)
    return summary(run, standings)


def advise(
    roll: Sequence[int],
    *,
    scores: Sequence[int] | None = None,
    seat: int = 1,
    round: int = 1,
    variant: str | None = None,
    **overrides: Any,
) -> Json:
    """Every move for a roll, best first."""
    from tuple_out_cli.games.tuple_out.advisor import advisor_for
    from tuple_out_cli.games.tuple_out.reasons import advice

    _, rules = _rules(variant, overrides)
    dice = made_up_roll(" ".join(map(str, roll)), rules)
    position, names = made_up_position(rules, scores, seat, round), seat_names(scores)
    advisor = advisor_for(rules, len(names), max(position.scores))
    advisor.outlook.solve(lambda _: None)
    return advice(advisor, position, dice, names)


def analyze(variant: str | None = None, **overrides: Any) -> Json:
    """How fair, skilful, long and risky the rules are."""
    name, rules = _rules(variant, overrides)
    return {"name": name, **GAME.analyze(rules, lambda _: None)}


def read_records(path: str | os.PathLike[str] | None = None) -> Iterator[Json]:
    """Each sound game of a records file, once. By default the file is the program's own."""
    for _, _, line in LogReader(default_log() if path is None else Path(path)).games():
        try:
            yield msgspec.json.decode(line)
        except UNDECODABLE:
            continue


def _rules(variant: str | None, overrides: Json) -> tuple[str, Rules]:
    preset = preset_for(GAME, variant)
    override(preset.fields, overrides)
    return preset.name, GAME.read_rules(preset.fields)


def _run(
    players: Sequence[str],
    games: int,
    seed: int | None,
    first_game: int,
    rotate: bool,
    variant: str | None,
    overrides: Json,
) -> Run:
    seated = read_players([players] if isinstance(players, str) else players)
    require_bots(seated)
    name, rules = _rules(variant, overrides)
    return Run(
        GAME, name, rules, seated, choose_seed(seed), game_numbers(first_game, games), rotate
    )

"""Runs of Tuple Out that are only counted, on the simulator wherever it can play them."""

from collections.abc import Callable, Iterator, Sequence

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.game import Json
from tuple_out_cli.core.run import Run
from tuple_out_cli.core.seats import Player, Seat
from tuple_out_cli.core.standings import Standings
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.tuple_out.limits import turn_is_solvable
from tuple_out_cli.records.batch import GameFailedError, Group, Method, OnEngine

_BLOCK_GAMES = 2**17  # with two seats, arrays of half this many still fit the processor's cache
_BLOCK_TURNS = 2**22  # keeps a block of long games short enough to show progress


class _OnSimulator:
    task_sizes = range(_BLOCK_GAMES, 8 * _BLOCK_GAMES)
    speed_up = 200

    def start(self, run: Run, seats: list[Seat]) -> Callable[[range], Iterator[Group]]:
        from tuple_out_cli.games.tuple_out.endless import EndlessNumberError
        from tuple_out_cli.games.tuple_out.simulator import Simulator

        simulator = Simulator(run, seats)
        size = max(4096, min(_BLOCK_GAMES, _BLOCK_TURNS // simulator.rough_turns))

        def play(numbers: range) -> Iterator[Group]:
            for start in range(0, len(numbers), size):
                try:
                    yield Group([], simulator.standings(numbers[start : start + size]))
                except EndlessNumberError as error:
                    raise GameFailedError(str(error), error.number) from error

        return play


def require_bots(players: Sequence[Player]) -> None:
    for player in players:
        if player.is_person:
            raise UsageError(
                f"{quote(player.name)} is a person, and only bots can sit here. "
                f"Write {quote(player.name + '=bot:greedy')} for a bot of that name."
            )


def quickest_method(run: Run, keep_lines: bool = False) -> Method:
    """The simulator works from tables of every roll: it needs built-in bots and dice that fit."""
    if any(player.runs_code for player in run.players) or not turn_is_solvable(run.rules):
        return OnEngine(keep_lines)
    return _OnSimulator()


def summary(run: Run, standings: Standings) -> Json:
    contests = standings.tallies[0].contests
    return {
        "games": standings.games,
        "seed": run.seed,
        "first_player_win_rate": standings.first_player_wins / contests if contests else None,
        "players": [
            {
                "name": player.name,
                **tally.counts(),
                "interval": tally.interval and list(tally.interval),
                "average": tally.average,
            }
            for player, tally in zip(run.players, standings.tallies, strict=True)
        ],
    }

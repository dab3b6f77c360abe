"""Runs of Tuple Out that are only counted, on the simulator wherever it can play them."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import quote
from tuple_out_cli.table.batch import Batch, EngineRunner, GameFailedError, Group, Runner
from tuple_out_cli.table.jobs import Pacer
from tuple_out_cli.table.table import Table

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.simulator.vector_games import Simulator

USUAL_GAMES = 10_000
_BLOCK_GAMES = 2**17  # with two seats, arrays of half this many still fit the processor's cache
_BLOCK_SECONDS = 1.0  # each block pays for every seat's slowest game, so few are best


class SimulatorRunner:
    largest_task = 8 * _BLOCK_GAMES
    speed_up = 200

    def start(self, table: Table) -> Callable[[range], Iterator[Group]]:
        from tuple_out_cli.games.tuple_out.simulator.endless import EndlessNumberError

        simulator = simulator_for(table)
        pacer = Pacer(_BLOCK_GAMES, _BLOCK_SECONDS)

        def play(numbers: range) -> Iterator[Group]:
            for block in pacer.pieces(numbers):
                start = time.monotonic()
                try:
                    standings = simulator.standings(block)
                except EndlessNumberError as error:
                    raise GameFailedError(str(error), error.number) from error
                if len(block) == pacer.size:
                    pacer.learn(len(block), time.monotonic() - start)
                yield Group([], standings)

        return play


def simulator_for(table: Table) -> "Simulator":
    from tuple_out_cli.games.tuple_out.simulator.vector_games import Simulator

    run = table.run
    return Simulator(
        run.rules, list(table.bots.values()), run.deals.seed, run.roster.starter, table.play
    )


def require_bots(players: Sequence[Player]) -> None:
    for player in players:
        if player.is_person:
            raise UsageError(
                f"{quote(player.name)} is a person, and only bots can sit here. "
                f"Write {quote(player.name + '=bot:greedy')} for a bot of that name."
            )


def quickest_runner(batch: Batch) -> Runner:
    """The simulator where it says that it can play these bots and rules, and else the engine."""
    run = batch.run
    if not (run.roster.has_own_bots or run.roster.largest_head_start):
        from tuple_out_cli.games.tuple_out.simulator.vector_games import can_simulate

        if can_simulate(run.rules, batch.table.bots.values()):
            return SimulatorRunner()
    return EngineRunner(keep_lines=batch.needs_lines)

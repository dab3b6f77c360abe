"""A run: consecutive games of one seed, between the same players under the same rules."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.game import Game
from tuple_out_cli.core.match import Chance
from tuple_out_cli.core.seats import Player, Seat

Item = TypeVar("Item")


@dataclass(frozen=True)
class Run:
    game: Game[Any]
    variant: str
    rules: Any
    players: tuple[Player, ...]
    seed: int
    numbers: range = range(1, 2)
    rotate: bool = True
    script: Script | None = None

    def __post_init__(self) -> None:
        fewest, most = self.game.fewest_seats, self.game.most_seats
        if not fewest <= len(self.players) <= most:
            seats = f"{fewest} to {most} players" if fewest < most else "one player"
            raise UsageError(f"{self.game.title} is for {seats}, not {len(self.players)}.")

    @property
    def has_people(self) -> bool:
        """Whether somebody must be at the keyboard, to move or to type in real dice."""
        return any(player.is_person for player in self.players) or self.asks_for_chance

    @property
    def asks_for_chance(self) -> bool:
        return self.script is not None and self.script.ask

    def in_order(self, seated: Sequence[Item], number: int) -> list[Item]:
        """Something held per player, in the order of play of game `number`."""
        starter = (number - 1) % len(seated) if self.rotate else 0
        return [*seated[starter:], *seated[:starter]]

    def chance(self, number: int, ask: Chance | None = None) -> Chance:
        if self.script is None:
            return self.game.seeded_chance(self.rules, self.seed, number)
        return self.game.scripted_chance(self.rules, self.script, ask)

    @contextmanager
    def bots(self) -> Iterator[dict[Player, Seat]]:
        """A seat for each player who is no person, kept for as long as the run lasts."""
        with ExitStack() as stack:
            seats = {}
            for player in self.players:
                if not player.is_person:
                    seats[player] = self.game.bot(player.agent, self.rules, len(self.players))
                    stack.callback(seats[player].leave)
            yield seats

"""A run: consecutive games of one seed, between the same players under the same rules."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tuple_out_cli.core.chance import MAX_SEED, Script
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.game import Game, Json, Report
from tuple_out_cli.core.match import Chance
from tuple_out_cli.core.seats import Player, Seat

Item = TypeVar("Item")
BOT_TIMEOUT = 5.0


def game_numbers(first: int, games: int) -> range:
    for flag, value in (("--games", games), ("--first-game", first)):
        if value < 1:
            raise UsageError(f"{flag} must be 1 or more, not {value}.")
    if first + games - 1 > MAX_SEED:
        raise UsageError(f"A seed has {MAX_SEED} games. Lower --games or --first-game.")
    return range(first, first + games)


def check_table(game: Game[Any], players: Sequence[object]) -> None:
    fewest, most = game.fewest_seats, game.most_seats
    if not fewest <= len(players) <= most:
        seats = f"{fewest} to {most} players" if fewest < most else "one player"
        raise UsageError(f"{game.title} is for {seats}, not {len(players)}.")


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
    rule_flags: tuple[str, ...] = ()  # as typed, for the command that plays one game again
    # What a game's chance draws on beside the seed, such as a user's riddles. Saves keep it.
    setup: Json = field(default_factory=dict)
    bot_timeout: float = BOT_TIMEOUT
    jobs: int | None = None  # None leaves the choice to the length of the run

    def __post_init__(self) -> None:
        check_table(self.game, self.players)
        if self.script is not None:
            self.game.check_script(self.rules, self.script)

    @property
    def has_people(self) -> bool:
        """Whether somebody must be at the keyboard, to move or to type in real dice."""
        return any(player.is_person for player in self.players) or self.asks_for_chance

    @property
    def asks_for_chance(self) -> bool:
        return self.script is not None and self.script.ask

    def starter(self, number: int) -> int:
        """Which of the players, as listed, starts game `number`."""
        return (number - 1) % len(self.players) if self.rotate else 0

    def in_order(self, seated: Sequence[Item], number: int) -> list[Item]:
        """Something held per player, in the order of play of game `number`."""
        starter = self.starter(number)
        return [*seated[starter:], *seated[:starter]]

    def chance(self, number: int, ask: Chance | None = None) -> Chance:
        if self.script is None:
            return self.game.seeded_chance(self.rules, self.seed, number, self.setup)
        self.script.start_game()
        return self.game.scripted_chance(self.rules, self.script, ask)

    @contextmanager
    def bots(self, report: Report = lambda _: None) -> Iterator[dict[Player, Seat]]:
        """A seat for each player who is no person, kept for as long as the run lasts."""
        with ExitStack() as stack:
            seats = {}
            for player in self.players:
                if not player.is_person:
                    seats[player] = self.game.bot(player.agent, self.rules, len(self.players))
                    stack.callback(seats[player].leave)
            for seat in seats.values():
                seat.prepare(report, self.bot_timeout)
            yield seats

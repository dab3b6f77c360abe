"""A run is consecutive games of one seed, between the same players under the same rules.

Every command, the API and a resumed save build theirs alike: `Run(variant, roster, deals)`.
"""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from tuple_out_cli.core.chance import MAX_SEED, Script, choose_seed
from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.players import EVEN, HeadStarts, Player, name_key, read_person
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.variant import Rules, Variant

Item = TypeVar("Item")

_NO_HEAD_STARTS = HeadStarts()


@dataclass(frozen=True)
class Lineup:
    """Who sits where in one game. The game and all its displays share this one list.

    A seat is a position in this game's order of play. A place is a position among the run's
    players as they are listed, and stays with a player when the start moves on.
    """

    players: list[Player]
    starts: Sequence[int]  # The game begins on these scores.
    starter: int = 0  # The first seat has this place.
    away: set[int] = field(default_factory=set)  # A bot stands in for the people in these places.
    joining: list[str] = field(default_factory=list)  # These people wait for a later game.

    def place_of(self, seat: int) -> int:
        return (seat + self.starter) % len(self.players)

    def as_listed(self) -> list[Player]:
        return [*self.players[-self.starter :], *self.players[: -self.starter]]

    def is_away(self, seat: int) -> bool:
        return self.place_of(seat) in self.away

    def seat_of(self, name: str) -> int | None:
        keys = [name_key(player.name) for player in self.players]
        return keys.index(name_key(name)) if name_key(name) in keys else None

    def admit(self, typed: str, game: AnyGame) -> str:
        """Let a person wait for the next game, and give their name."""
        name = read_person(typed)
        if self.seat_of(name) is not None:
            raise UsageError(f"{name} is at the table already.")
        if name_key(name) not in map(name_key, self.joining):
            game.check_seats(max(len(self.players) + len(self.joining) + 1, game.fewest_seats))
            self.joining.append(name)
        return name

    def withdraw(self, name: str) -> None:
        self.joining[:] = [each for each in self.joining if name_key(each) != name_key(name)]

    def hand_over(self, seat: int, heir: Player) -> None:
        self.players[seat] = heir
        if heir.is_person:
            self.away.discard(self.place_of(seat))
        else:
            self.away.add(self.place_of(seat))


@dataclass(frozen=True)
class Roster:
    """Who plays a run's games, in which order, and from which scores."""

    players: tuple[Player, ...]
    rotate: bool = True  # Whether the start moves on by one seat in each game.
    head_starts: HeadStarts = _NO_HEAD_STARTS
    bench: tuple[Player, ...] = ()  # A tournament's entrants take turns as the players.
    functions: Mapping[Player, Callable[[Json], object]] = field(default_factory=dict)
    bot_timeout: float | None = None
    folders: Mapping[Player, Path] = field(default_factory=dict)  # These bots run in their own.

    @property
    def everybody(self) -> tuple[Player, ...]:
        return self.bench or self.players

    @property
    def has_own_bots(self) -> bool:
        return any(player.runs_code for player in self.everybody)

    def starter(self, number: int) -> int:
        """Say which of the players, as they are listed, starts game `number`."""
        if not self.rotate:
            return 0
        return (number - 1) % len(self.players)

    def in_order(self, by_player: Sequence[Item], number: int) -> list[Item]:
        """Put something that is held for each player in the order of play of game `number`."""
        starter = self.starter(number)
        return [*by_player[starter:], *by_player[:starter]]

    def order_of_play(self, number: int) -> list[Player]:
        return self.in_order(self.players, number)

    def starts(self, number: int) -> tuple[int, ...]:
        """Give the scores that game `number` begins on, in its order of play."""
        nothing = (0,) * len(self.players)
        by_player = self.in_order(self.head_starts.by_player or nothing, number)
        by_seat = self.head_starts.by_seat or nothing
        return tuple(own + seat for own, seat in zip(by_player, by_seat, strict=True))

    def lineup(self, number: int) -> Lineup:
        return Lineup(self.order_of_play(number), self.starts(number), self.starter(number))

    @cached_property
    def largest_head_start(self) -> int:
        return max(self.head_starts.by_player, default=0) + max(self.head_starts.by_seat, default=0)

    @property
    def head_start_words(self) -> list[str]:
        """Give what `--head-start` takes to ask for these head starts again."""
        starts = zip(self.players, self.head_starts.by_player, strict=False)
        words = [f"{player.name}={points}" for player, points in starts if points]
        if self.head_starts.by_number:
            words += [f"{seat}={points}" for seat, points in enumerate(self.head_starts.by_seat, 1)]
        elif self.head_starts.by_seat:
            words.append(EVEN)
        return words


@dataclass(frozen=True)
class Deals:
    """Which games a run plays, and where their chance comes from."""

    seed: int
    numbers: range = range(1, 2)
    script: Script | None = None  # Its values stand in for the seed's.
    # A game's chance may draw on more than the seed, such as a user's riddles. Saves keep this.
    setup: Json = field(default_factory=dict)
    daily: date | None = None

    @classmethod
    def of_today(cls) -> "Deals":
        """Give the game of the day, whose seed is the local date written as a number."""
        today = date.today()
        return cls(int(f"{today:%Y%m%d}"), daily=today)

    @property
    def are_typed(self) -> bool:
        """Say whether somebody must type what fell on a real table."""
        return self.script is not None and self.script.ask

    @property
    def unused_rolls(self) -> list[int] | None:
        if self.script is None:
            return None
        return self.script.values[self.script.used :]


def new_deals(
    seed: int | None, first_game: int = 1, games: int = 1, spell: Spelling = as_flag
) -> Deals:
    """Check the games that a user asked for, and draw a seed if they gave none."""
    seed = choose_seed(seed, spell)
    for setting, value in (("games", games), ("first_game", first_game)):
        if value < 1:
            raise UsageError(f"{spell(setting)} must be 1 or more, not {value}.")
    if first_game + games - 1 > MAX_SEED:
        raise UsageError(
            f"A seed has {MAX_SEED} games. Lower {spell('games')} or {spell('first_game')}."
        )
    return Deals(seed, range(first_game, first_game + games))


@dataclass(frozen=True)
class Run(Generic[Rules]):
    """What is played, by whom, and on which deals. A run that could not be played is refused."""

    variant: Variant[Rules]
    roster: Roster
    deals: Deals
    jobs: int | None = None  # None leaves the number of processes to the length of the run.

    def __post_init__(self) -> None:
        self.game.check_seats(len(self.players))
        if self.roster.head_starts != _NO_HEAD_STARTS:
            for number in self.deals.numbers[: len(self.players)]:
                self.game.engine_from(self.rules, self.roster.starts(number))
        if self.deals.script is not None:
            self.game.check_script(self.rules, self.deals.script)

    @property
    def game(self) -> AnyGame:
        return self.variant.game

    @property
    def rules(self) -> Rules:
        return self.variant.rules

    @property
    def players(self) -> tuple[Player, ...]:
        return self.roster.players

    @property
    def has_people(self) -> bool:
        """Say whether somebody must be there, to move or to type in real dice."""
        return any(player.is_person for player in self.players) or self.deals.are_typed

    def with_players(self, players: Iterable[Player]) -> "Run[Rules]":
        roster = dataclasses.replace(self.roster, players=tuple(players))
        return dataclasses.replace(self, roster=roster)

    def command_for(self, number: int, with_earlier: bool = False) -> str:
        """Give the command that plays game `number` again, alone or after the run's others."""
        flags: list[object] = [*players_flag(self.players), *self.variant.flags]
        flags += ["--seed", self.deals.seed]
        if with_earlier:
            first = self.deals.numbers.start
            flags += ["--first-game", first, "--games", number - first + 1, "--no-record"]
        else:
            flags += ["--first-game", number]
        for words in self.roster.head_start_words:
            flags += ["--head-start", words]
        if not self.roster.rotate:
            flags.append("--no-rotate")
        if self.roster.bot_timeout is not None:
            flags += ["--bot-timeout", self.roster.bot_timeout]
        return command_line(self.game.command, *flags)


AnyRun = Run[Any]


def players_flag(players: Sequence[Player]) -> list[str]:
    seats = [player.seat_text for player in players]
    if not any("," in seat for seat in seats):
        return ["--players", ",".join(seats)]
    # A path with a comma is read whole only where it has a flag to itself.
    return [word for seat in seats for word in ("--players", seat)]

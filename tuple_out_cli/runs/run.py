"""A run: consecutive games of one seed, between the same players under the same rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from tuple_out_cli.core.chance import MAX_SEED, Script
from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.game import AnyGame, Rules
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.presets import Preset
from tuple_out_cli.core.seats import EVEN, HeadStarts, Player
from tuple_out_cli.games import label_of

Item = TypeVar("Item")
_NO_HEAD_STARTS = HeadStarts()


def game_numbers(first: int, games: int, spell: Spelling = as_flag) -> range:
    for setting, value in (("games", games), ("first_game", first)):
        if value < 1:
            raise UsageError(f"{spell(setting)} must be 1 or more, not {value}.")
    if first + games - 1 > MAX_SEED:
        raise UsageError(
            f"A seed has {MAX_SEED} games. Lower {spell('games')} or {spell('first_game')}."
        )
    return range(first, first + games)


@dataclass(frozen=True)
class Run(Generic[Rules]):
    game: AnyGame
    variant: str
    rules: Rules
    players: tuple[Player, ...]
    seed: int
    numbers: range = range(1, 2)
    rotate: bool = True
    script: Script | None = None
    rule_flags: tuple[str, ...] = ()  # as typed, for the command that plays one game again
    # What a game's chance draws on beside the seed, such as a user's riddles. Saves keep it.
    setup: Json = field(default_factory=dict)
    bot_timeout: float | None = None
    jobs: int | None = None  # None leaves the choice to the length of the run
    preset: Preset | None = None  # where the rules came from, if that is still at hand
    functions: Mapping[Player, Callable[[Json], object]] = field(default_factory=dict)
    head_starts: HeadStarts = _NO_HEAD_STARTS
    bench: tuple[Player, ...] = ()  # a tournament's entrants, who take turns as the players

    def __post_init__(self) -> None:
        self.game.check_seats(len(self.players))
        if self.head_starts != _NO_HEAD_STARTS:
            for number in self.numbers[: len(self.players)]:
                self.game.engine_from(self.rules, self.starts(number))
        if self.script is not None:
            self.game.check_script(self.rules, self.script)

    @cached_property
    def label(self) -> str:
        """What text calls these rules."""
        return label_of(self.game, self.rules, self.preset or self.variant)

    @property
    def has_people(self) -> bool:
        """Whether somebody must be at the keyboard, to move or to type in real dice."""
        return any(player.is_person for player in self.players) or self.asks_for_chance

    @property
    def has_own_bots(self) -> bool:
        return any(player.runs_code for player in self.bench or self.players)

    @property
    def asks_for_chance(self) -> bool:
        return self.script is not None and self.script.ask

    def starter(self, number: int) -> int:
        """Which of the players, as listed, starts game `number`."""
        return (number - 1) % len(self.players) if self.rotate else 0

    def starts(self, number: int) -> tuple[int, ...]:
        """The scores that game `number` begins on, in its order of play."""
        nothing = (0,) * len(self.players)
        own = self.in_order(self.head_starts.by_player or nothing, number)
        return tuple(map(sum, zip(own, self.head_starts.by_seat or nothing, strict=True)))

    @cached_property
    def largest_head_start(self) -> int:
        return max(self.head_starts.by_player, default=0) + max(self.head_starts.by_seat, default=0)

    @property
    def head_start_words(self) -> list[str]:
        """What `--head-start` takes to give these again."""
        starts = zip(self.players, self.head_starts.by_player, strict=False)
        words = [f"{player.name}={points}" for player, points in starts if points]
        return [*words, EVEN] if self.head_starts.by_seat else words

    def in_order(self, seated: Sequence[Item], number: int) -> list[Item]:
        """Something held per player, in the order of play of game `number`."""
        starter = self.starter(number)
        return [*seated[starter:], *seated[:starter]]


AnyRun = Run[Any]

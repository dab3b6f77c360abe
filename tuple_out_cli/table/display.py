"""This is what a game that is shown as it is played needs from whatever shows it."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from tuple_out_cli.core.match import AnyEngine, AnyMatch, AnyStep, Seat
from tuple_out_cli.core.players import Player
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.table.saves import SeriesScore


class UndoAsked(Exception):  # noqa: N818 - a wish, like PlayerQuit
    """A person asked to take back the latest thing typed."""


class HandOverAsked(Exception):  # noqa: N818
    """A person asked to leave their seat to a bot, or to have it back."""

    def __init__(self, seat: int) -> None:
        self.seat = seat


class Display(Protocol):
    """One place where a game is shown. Its steps and views hold only what its viewer may see."""

    @property
    def viewer(self) -> int:
        """Give the seat through whose eyes this looks, or `BYSTANDER`, or `HINDSIGHT`."""

    def catch_up(self, steps: Sequence[AnyStep], view: Any, /) -> None:
        """Show where a resumed game stands. Its steps so far are given, and are not shown."""

    def show(self, step: AnyStep, /) -> None:
        """Show what has just happened."""

    def ask_move(self, view: Any, /) -> object:
        """Ask the person whose view this is for their move."""

    def take_back(self, undone: AnyStep | None, kept: Sequence[AnyStep], /) -> None:
        """Show where the game stands without that step. With None, nothing could be undone."""

    def show_hand_over(self, seat: int, /) -> None:
        """Say that a bot plays this seat from now on, or that its person does again."""

    def finish(self, header: RecordHeader, news: Sequence[str], /) -> None:
        """Show the result, and the bests that it brought."""


class CommonDisplay(Display, Protocol):
    """The display that the whole table shares, which is asked whatever is not one seat's to say."""

    @property
    def resume_flags(self) -> tuple[str, ...]:
        """Give the flags that bring a saved game back on this kind of display."""

    def introduce(self) -> None:
        """Show the title and the rules, before the first game."""

    def ask_chance(self, view: Any, /) -> object:
        """Ask what fell on a real table."""

    def confirm_ending(self) -> None:
        """Give a last chance to take back real dice."""

    def show_series_score(
        self, players: Sequence[Player], score: SeriesScore, is_over: bool, /
    ) -> None:
        """Show the tally, before another game or after the last. Players are as they are listed."""

    def offer_rematch(self, starter: Player, /) -> bool:
        """Ask whether to play again."""

    def say_goodbye(self, advice: str, /) -> None:
        """Tell those who chose to leave how to come back."""

    def warn(self, message: str, label: str = ..., /) -> None:
        """Say that something has gone wrong."""


class Displays:
    """All the displays of one game: the table's common one, and those of seats with their own.

    The common display asks the moves of every other person.
    """

    def __init__(self, common: CommonDisplay, own: Sequence[Display] = ()) -> None:
        self.common = common
        self._by_seat = {display.viewer: display for display in own}
        self._all = [*own, common]  # The common one may pause, and the others must not wait for it.

    def __iter__(self) -> Iterator[Display]:
        return iter(self._all)

    def of_seat(self, seat: int) -> Display:
        return self._by_seat.get(seat, self.common)

    def show(self, engine: AnyEngine, step: AnyStep) -> None:
        for display in self._all:
            display.show(engine.seen(step, display.viewer))

    def catch_up(self, match: AnyMatch, steps: Sequence[AnyStep]) -> None:
        for display in self._all:
            seen = [match.engine.seen(step, display.viewer) for step in steps]
            display.catch_up(seen, match.view(display.viewer))

    def take_back(self, engine: AnyEngine, undone: AnyStep, kept: Sequence[AnyStep]) -> None:
        for display in self._all:
            seen = [engine.seen(step, display.viewer) for step in kept]
            display.take_back(engine.seen(undone, display.viewer), seen)


class Person(Seat[object, object]):
    """The seat of a person, who is asked for each move on a display."""

    def __init__(self, display: Display) -> None:
        self._display = display

    def choose(self, view: object) -> object:
        return self._display.ask_move(view)

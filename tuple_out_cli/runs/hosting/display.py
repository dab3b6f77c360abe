"""What a game that is shown as it is played needs from whatever shows it."""

from collections.abc import Sequence
from typing import Any, Protocol

from tuple_out_cli.core.match import AnyStep
from tuple_out_cli.core.seats import Player, Seat
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.records.saves import Sitting


class UndoAsked(Exception):  # noqa: N818 - a wish, like PlayerQuit
    """A person asked to take back the latest thing typed."""


class LeaveAsked(Exception):  # noqa: N818
    """A person gives up their seat."""

    def __init__(self, seat: int) -> None:
        self.seat = seat


class Display(Protocol):
    @property
    def resume_flags(self) -> tuple[str, ...]:
        """What brings a saved game back on this kind of display."""

    def introduce(self) -> None:
        """The title and the rules, before the first game."""

    def catch_up(self, steps: Sequence[AnyStep], state: Any, /) -> None:
        """Show where a resumed game stands. Its steps so far are given, and are not shown."""

    def show(self, step: AnyStep, /) -> None:
        """Show what has just happened."""

    def ask_move(self, view: Any, /) -> object:
        """Ask the person whose view this is."""

    def ask_chance(self, state: Any, /) -> object:
        """Ask what fell on a real table."""

    def take_back(self, undone: AnyStep | None, kept: Sequence[AnyStep], /) -> None:
        """Show where the game stands without that step. With None, nothing could be undone."""

    def reseat(self, seat: int, heir: Player, /) -> None:
        """A bot plays this seat from now on, or its person does again."""

    def confirm_ending(self) -> None:
        """The last chance to take back real dice."""

    def show_sitting(self, players: Sequence[Player], sitting: Sitting, is_over: bool, /) -> None:
        """The tally, before another game or after the last. Players are as they are listed."""

    def finish(self, header: RecordHeader, news: Sequence[str], /) -> None:
        """Show the result, and the bests that it brought."""

    def offer_rematch(self, starter: Player, /) -> bool: ...

    def say_goodbye(self, advice: str, /) -> None:
        """Tell those who chose to leave how to come back."""

    def warn(self, message: str, label: str = ..., /) -> None: ...


class Person(Seat[object, object]):
    """The seat of everybody at the keyboard."""

    def __init__(self, display: Display) -> None:
        self._display = display

    def choose(self, view: object) -> object:
        return self._display.ask_move(view)

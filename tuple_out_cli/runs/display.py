"""What a game that is shown as it is played needs from whatever shows it."""

from collections.abc import Sequence
from typing import Any, Protocol

from tuple_out_cli.core.match import AnyStep
from tuple_out_cli.core.seats import Player, Seat
from tuple_out_cli.records.record import RecordHeader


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

"""This is how the shared commands reach the screens of whichever game they are given."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, Protocol

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.listings import package_of
from tuple_out_cli.core.match import AnyStep
from tuple_out_cli.core.variant import Rules
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.terminal import Part, Terminal

if TYPE_CHECKING:
    from tuple_out_cli.table.batch import Summary
    from tuple_out_cli.table.run import Run
    from tuple_out_cli.ui.plots import Page
    from tuple_out_cli.ui.screen import AnyScreen, Stage


class SkillScreens(Protocol):
    """What `stats` shows of skill, in a game that measures it."""

    def show_skill(self, terminal: Terminal, skill: Any) -> None:
        """Show one person's skill, in their profile."""

    def show_skill_ranking(self, terminal: Terminal, ranking: Any) -> None:
        """Show who is best."""

    def skill_rows(self, skills: Sequence[Any]) -> list[list[Part]]:
        """Give more rows for a comparison of players. One whose skill is unknown has None."""

    def show_skill_verdict(self, terminal: Terminal, skills: Sequence[Any]) -> None:
        """Say who is best, below a comparison of players."""


class GameScreens(ABC, Generic[Rules]):
    """A game's `screen` sets `SCREENS` to one of these. It shows whatever its `Game` offers."""

    can_draw_game = False

    @abstractmethod
    def open(self, stage: "Stage[Rules]") -> "AnyScreen":
        """Make the screen on which one game is played or replayed."""

    def show_summary(self, terminal: Terminal, run: "Run[Rules]", summary: "Summary") -> None:
        """Show how a batch of bots' games came out."""
        from tuple_out_cli.ui.standings import show_summary

        show_summary(terminal, run, summary)

    def show_figures(self, terminal: Terminal, figures: Any) -> None:
        """Show more of the game's own figures for a player than the plain numbers among them."""

    def tell_figures(self, figures: Any, skill: Any) -> list[str]:
        """Give a few plain sentences about a player's own figures, and their skill if known."""
        return []

    def show_analysis(self, terminal: Terminal, analyses: Sequence[Any]) -> None:
        """Show what `Game.analyze` gave for some variants."""

    def show_review(self, stage: "Stage[Rules]", review: Any) -> None:
        """Show what `Game.review` gave."""

    def show_short_review(
        self, terminal: Terminal, stage: "Stage[Rules]", review: Any, count: int
    ) -> None:
        """Tell so many of the moves that cost most, each kind once, and how the luck fell."""

    def draw_game(
        self, page: "Page", stage: "Stage[Rules]", header: RecordHeader, steps: Sequence[AnyStep]
    ) -> None:
        """Plot a recorded game, where `can_draw_game` says so."""

    def skill_screens(self) -> SkillScreens:
        raise UsageError("Skill is not measured in this game.")


def screens_of(game: AnyGame) -> GameScreens[Any]:
    screens: GameScreens[Any] = import_module(f"{package_of(game.name)}.screen").SCREENS
    return screens


def open_screen(stage: "Stage[Any]") -> "AnyScreen":
    return screens_of(stage.variant.game).open(stage)

"""Tuple Out's screens. Each is imported when it is wanted, so that no command waits for all."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tuple_out_cli.core.match import AnyStep
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.ui.game_screens import GameScreens, SkillScreens
from tuple_out_cli.ui.terminal import Terminal

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.turn_figures import TurnStatistics
    from tuple_out_cli.records.record import RecordHeader
    from tuple_out_cli.table.batch import Summary
    from tuple_out_cli.table.run import Run
    from tuple_out_cli.ui.plots import Page
    from tuple_out_cli.ui.screen import AnyScreen, Stage


class TupleOutScreens(GameScreens[Rules]):
    can_draw_game = True

    def open(self, stage: "Stage[Rules]") -> "AnyScreen":
        from tuple_out_cli.games.tuple_out.screen.dice_and_scores import PictureScreen, PlainScreen

        if stage.station.terminal.plain:
            return PlainScreen(stage)
        return PictureScreen(stage)

    def show_figures(self, terminal: Terminal, figures: "TurnStatistics") -> None:
        from tuple_out_cli.games.tuple_out.screen.stats_report import show_faces_rolled

        show_faces_rolled(terminal, figures)

    def tell_figures(self, figures: "TurnStatistics", skill: Any) -> list[str]:
        from tuple_out_cli.games.tuple_out.screen.stats_report import tell_figures

        return tell_figures(figures, skill)

    def show_summary(self, terminal: Terminal, run: "Run[Rules]", summary: "Summary") -> None:
        from tuple_out_cli.games.tuple_out.screen.simulation_report import show_summary

        show_summary(terminal, run, summary)

    def show_analysis(self, terminal: Terminal, analyses: Sequence[Any]) -> None:
        from tuple_out_cli.games.tuple_out.screen.analysis_report import show_analysis

        show_analysis(terminal, analyses)

    def show_review(self, stage: "Stage[Rules]", review: Any) -> None:
        from tuple_out_cli.games.tuple_out.screen.review import show_review

        show_review(stage, review)

    def show_short_review(
        self, terminal: Terminal, stage: "Stage[Rules]", review: Any, count: int
    ) -> None:
        from tuple_out_cli.games.tuple_out.screen.review import show_short_review

        show_short_review(terminal, stage, review, count)

    def draw_game(
        self, page: "Page", stage: "Stage[Rules]", header: "RecordHeader", steps: Sequence[AnyStep]
    ) -> None:
        from tuple_out_cli.games.tuple_out.screen.plots import plot_game

        plot_game(page, stage.variant, header, steps)

    def skill_screens(self) -> SkillScreens:
        from tuple_out_cli.games.tuple_out.screen import stats_report

        return stats_report


SCREENS = TupleOutScreens()

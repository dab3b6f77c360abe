"""Tuple Out's screens."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tuple_out_cli.core.match import AnyStep
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.record import TurnStatistics
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.screen.figures import show_figures
from tuple_out_cli.games.tuple_out.screen.pictures import PictureScreen
from tuple_out_cli.games.tuple_out.screen.plain import PlainScreen
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.game_screens import GameScreens, SkillScreens
from tuple_out_cli.ui.screen import AnyScreen, Stage
from tuple_out_cli.ui.terminal import Terminal

if TYPE_CHECKING:
    from tuple_out_cli.table.batch import Summary
    from tuple_out_cli.table.run import Run
    from tuple_out_cli.ui.plots import Page


class TupleOutScreens(GameScreens[Rules]):
    """Each part is imported when it is wanted, because most of them need NumPy."""

    can_draw_game = True

    def open(self, stage: Stage[Rules]) -> AnyScreen:
        if stage.station.terminal.plain:
            return PlainScreen(stage)
        return PictureScreen(stage)

    def show_figures(self, terminal: Terminal, figures: TurnStatistics) -> None:
        show_figures(terminal, figures)

    def show_summary(self, terminal: Terminal, run: "Run[Rules]", summary: "Summary") -> None:
        from tuple_out_cli.games.tuple_out.screen.summary import show_summary

        show_summary(terminal, run, summary)

    def show_analysis(self, terminal: Terminal, analyses: Sequence[Any]) -> None:
        from tuple_out_cli.games.tuple_out.screen.analysis import show_analysis

        show_analysis(terminal, analyses)

    def show_review(self, stage: Stage[Rules], review: Any) -> None:
        from tuple_out_cli.games.tuple_out.screen.review import show_review

        show_review(stage, review)

    def draw_game(
        self, page: "Page", stage: Stage[Rules], header: RecordHeader, steps: Sequence[AnyStep]
    ) -> None:
        from tuple_out_cli.games.tuple_out.screen.plots import draw_game

        rules = stage.variant.rules
        review = None
        if len(header.players) > 1 and turn_is_solvable(rules):
            names = [entry.name for entry in header.players]
            review = GAME.review(rules, steps, names, header.starts)
        label = stage.variant.label
        page.draw(lambda figure: draw_game(figure, header, label, rules, steps, review))

    def skill_screens(self) -> SkillScreens:

        from tuple_out_cli.games.tuple_out.screen import skill

        return skill


SCREENS = TupleOutScreens()

"""The adventure in the window, as one more screen of the loop that plays every game."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from msgspec.structs import replace

from tuple_out_cli.core.errors import PlayerQuit
from tuple_out_cli.core.players import Player
from tuple_out_cli.games.fort_boyard.engine import (
    Answered,
    Event,
    Phase,
    SeenStep,
    View,
    first_view,
)
from tuple_out_cli.games.fort_boyard.game import GAME
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen.window.cell import CellScene
from tuple_out_cli.games.fort_boyard.screen.window.courtyard import CourtyardScene
from tuple_out_cli.games.fort_boyard.screen.window.form import BACK, FormScene, SizeScene
from tuple_out_cli.games.fort_boyard.screen.window.outdoors import (
    AGAIN,
    FinalScene,
    StoryScene,
    TitleScene,
)
from tuple_out_cli.games.fort_boyard.screen.window.window import Window
from tuple_out_cli.games.fort_boyard.screen.wording import STORY, ending, result
from tuple_out_cli.games.fort_boyard.team import Party
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.screen import GameScreen, Stage

_VOYAGE = (-40, 190, 400, 400)  # where the boat is before and after each page


class FortWindow:
    """One window for a whole score. It opens late, so that a bad flag never flashes it."""

    @cached_property
    def window(self) -> Window:
        return Window()

    def close(self) -> None:
        if "window" in vars(self):
            self.window.close()

    def ask_party(self, rules: Rules) -> Party:
        _tell_story(self.window, rules)
        while True:
            form = FormScene(int(self.window.play(SizeScene())))
            if self.window.play(form) != BACK:
                return form.gathered()

    def open_screen(self, stage: Stage[Rules], story_told: bool) -> "WindowScreen":
        return WindowScreen(stage, self.window, story_told)


def _tell_story(window: Window, rules: Rules) -> None:
    window.play(TitleScene())
    if rules.challenge is None:
        pages = [*STORY, " ".join(GAME.explain(rules))]
        for page, voyage in zip(pages, pairwise(_VOYAGE), strict=True):
            window.play(StoryScene(page, voyage))


class WindowScreen(GameScreen[Rules, View, str, Event]):
    resume_flags = ("--gui",)

    def __init__(self, stage: Stage[Rules], window: Window, story_told: bool) -> None:
        super().__init__(stage)
        self._window, self._story_told = window, story_told
        self._names = tuple(player.name for player in stage.lineup.players)
        self._view = first_view(len(self.players))
        self._ended: View | None = None  # a finished challenge that has not been shown yet
        self._again = False

    def introduce(self) -> None:
        if not self._story_told:
            _tell_story(self._window, self.rules)

    def catch_up(self, steps: Sequence[SeenStep], view: View) -> None:
        self._view = view

    def show(self, step: SeenStep) -> None:
        """Only take note, so that the last move is on record before its animation starts."""
        self._view = step.after
        for event in step.events:
            if isinstance(event, Answered) and event.view.board.won is not None:
                self._ended = event.view

    def _show_ended(self) -> None:
        view, self._ended = self._ended, None
        if view is not None:
            self._window.play(CellScene(replace(view, names=self._names), self.rules))

    def ask_move(self, view: View) -> str:
        self._show_ended()
        view = replace(view, names=self._names)
        if view.phase is Phase.ANSWER:
            return self._window.play(CellScene(view, self.rules))
        return self._window.play(CourtyardScene(view, self.rules))

    def _ending(self, header: RecordHeader) -> str:
        return ending(self._view, self._names, bool(header.winners), self.rules)

    def announce(self, header: RecordHeader) -> None:
        self.say(f"{result(bool(header.winners))} {self._ending(header)}")

    def finish(self, header: RecordHeader, news: Sequence[str]) -> None:
        super().finish(header, news)
        won = bool(header.winners)
        with suppress(PlayerQuit):
            self._show_ended()
            table = FinalScene(self._view, self._names, won, [self._ending(header), *news])
            self._again = self._window.play(table) == AGAIN

    def offer_rematch(self, starter: Player) -> bool:
        return self._again

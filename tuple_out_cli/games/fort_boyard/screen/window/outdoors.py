"""The scenes that are only read: the title, the story, help and the final table."""

from collections.abc import Sequence
from math import sin

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.fort_boyard.engine import View
from tuple_out_cli.games.fort_boyard.screen.window import sea
from tuple_out_cli.games.fort_boyard.screen.window.canvas import HEIGHT, WIDTH, Canvas, phase
from tuple_out_cli.games.fort_boyard.screen.window.palette import (
    CREAM,
    FADED_INK,
    GREEN,
    INK,
    NIGHT,
    SEAT_COLOURS,
)
from tuple_out_cli.games.fort_boyard.screen.window.props import headline, key, parchment, rain_coins
from tuple_out_cli.games.fort_boyard.screen.window.scene import GO_ON, Button, Look, Moment, Scene
from tuple_out_cli.games.fort_boyard.screen.wording import result, role

AGAIN = "/again"
_LETTERS_A_SECOND = 55
_CONTROLS = (
    "Click, or use the keys: a number or the arrows and Enter to choose, and any key to skip an "
    "animation. Esc or closing the window saves the game."
)


class TitleScene(Scene):
    def __init__(self) -> None:
        super().__init__("title")
        self.offer(Button((0, 0, WIDTH, HEIGHT), GO_ON, look=Look.UNMARKED))
        self._shown_at: float | None = None

    def draw(self, canvas: Canvas, now: Moment) -> None:
        # The title drops in by the clock, so that the very first space already starts the game.
        self._shown_at = now.clock if self._shown_at is None else self._shown_at
        drop = phase(now.clock - self._shown_at, 0, 1.2)
        sea.seascape(canvas, sea.DAY, now.clock)
        headline(canvas, "FORT BOYARD", (WIDTH / 2, -50 + 122 * drop + 3 * sin(now.clock)), 78)
        headline(
            canvas, "Press space to play", (WIDTH / 2, 520 + 4 * sin(now.clock * 3)), 30, CREAM
        )


class StoryScene(Scene):
    """One page, typed out while the boat rows from one point to another."""

    def __init__(self, page: str, voyage: tuple[float, float]) -> None:
        super().__init__("story")
        self._page, self._voyage = page, voyage
        self.seconds = len(page) / _LETTERS_A_SECOND
        self.offer(Button((735, 492, 130, 44), GO_ON, "Go on"))

    def draw(self, canvas: Canvas, now: Moment) -> None:
        start, end = self._voyage
        sea.seascape(canvas, sea.DAY, now.clock, start + (end - start) * now.progress)
        parchment(canvas, (70, 440, 820, 146))
        canvas.paragraph(self._page, (96, 456, 620, 114), 19, INK, now.progress)


class HelpScene(Scene):
    escape = GO_ON

    def __init__(self, behind: Scene) -> None:
        super().__init__(behind.place)
        self._behind = behind
        self.offer(Button((400, 474, 160, 44), GO_ON, "Back"))

    def draw(self, canvas: Canvas, now: Moment) -> None:
        self._behind.draw(canvas, now)
        canvas.veil((*NIGHT, 170), (0, 0, WIDTH, HEIGHT))
        parchment(canvas, (170, 70, 620, 470))
        canvas.text("How to play", (WIDTH / 2, 112), 28, INK)
        paragraphs = [*self._behind.help, _CONTROLS]
        height = 324 / len(paragraphs)
        for place, words in enumerate(paragraphs):
            ink = FADED_INK if words is _CONTROLS else INK
            canvas.paragraph(words, (205, 140 + place * height, 550, height - 6), 17, ink)


class FinalScene(Scene):
    seconds = 1.2

    def __init__(self, view: View, names: Sequence[str], won: bool, lines: Sequence[str]) -> None:
        """`lines` are the ending in a sentence, and any records broken."""
        super().__init__("final")
        self._view, self._names, self._won = view, names, won
        self._title, self._lines = result(won), lines
        self.offer(
            Button((490, 530, 160, 40), GO_ON, "Leave"),
            Button((310, 530, 160, 40), AGAIN, "Play again"),
        )

    def draw(self, canvas: Canvas, now: Moment) -> None:
        sea.seascape(canvas, sea.SUNSET if self._won else sea.DUSK, now.clock)
        if self._won:
            rain_coins(canvas, (0, -20, WIDTH, HEIGHT + 40), now.clock, 40)
        headline(canvas, self._title, (WIDTH / 2, -40 + 112 * phase(now.progress, 0, 0.6)), 56)
        news = " ".join(self._lines[1:])
        top = 452 - 36 * len(self._names) - (34 if news else 0)
        parchment(canvas, (150, top, 660, 588 - top))
        canvas.paragraph(self._lines[0], (176, top + 16, 608, 46), 19, INK)
        for seat in range(len(self._names)):
            self._draw_row(canvas, seat, top + 84 + 36 * seat, now.progress)
        canvas.paragraph(news, (176, 488, 608, 36), 15, GREEN)

    def _draw_row(self, canvas: Canvas, seat: int, y: float, progress: float) -> None:
        keys = self._view.keys[seat]
        canvas.rect((230, 210, 166), (176, y - 16, 608, 32), 6)
        canvas.text(self._names[seat], (190, y), 19, SEAT_COLOURS[seat], 170, align=0)
        canvas.text(role(self._view, seat), (372, y), 15, FADED_INK, 180, align=0)
        canvas.text(counted(keys, "key"), (770, y), 17, INK, align=1)
        for place in range(round(keys * progress)):
            key(canvas, (680 - place * min(32, 110 / keys), y), 34, (214, 154, 28), turn=35)

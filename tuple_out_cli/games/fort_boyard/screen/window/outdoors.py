"""The scenes around an adventure: the title, the story, the team form, help and the ending."""

from collections.abc import Sequence
from math import sin

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.players import MAX_NAME_LENGTH, Player
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.fort_boyard import team
from tuple_out_cli.games.fort_boyard.engine import View
from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    CREAM,
    FADED_INK,
    GREEN,
    HEIGHT,
    INK,
    RED,
    SEAT_COLOURS,
    WIDTH,
    Canvas,
    eased,
    middle,
    sprite,
)
from tuple_out_cli.games.fort_boyard.screen.window.scene import (
    ENTER_KEYS,
    GO_ON,
    LETTER_KEYS,
    QUIT,
    Button,
    Field,
    Look,
    Moment,
    Scene,
    screen_keys,
)
from tuple_out_cli.games.fort_boyard.screen.window.scenery import (
    DAY,
    DUSK,
    SUNSET,
    draw_headline,
    draw_key,
    draw_parchment,
    draw_seascape,
    rain_coins,
)
from tuple_out_cli.games.fort_boyard.screen.wording import TEAM_HELP, result, role
from tuple_out_cli.ui.prompts import QUIT_WORDS, is_command

AGAIN = "/again"
_LETTERS_A_SECOND = 55
_CONTROLS = (
    "To choose, click, type a number, or use the arrows and Enter. Closing the window saves a game "
    "that has begun."
)


class TitleScene(Scene):
    def __init__(self) -> None:
        super().__init__("title")
        self.offer(Button((0, 0, WIDTH, HEIGHT), GO_ON, look=Look.UNMARKED))
        self._shown_at: float | None = None

    def draw(self, canvas: Canvas, now: Moment) -> None:
        # The title drops in by the clock, so that the very first space already starts the game.
        if self._shown_at is None:
            self._shown_at = now.clock
        drop = eased(now.clock - self._shown_at, 0, 1.2)
        draw_seascape(canvas, DAY, now.clock)
        title_y = -50 + 122 * drop + 3 * sin(now.clock)
        draw_headline(canvas, "FORT BOYARD", (WIDTH / 2, title_y), 78)
        prompt_y = 520 + 4 * sin(now.clock * 3)
        draw_headline(canvas, "Click or press space to play", (WIDTH / 2, prompt_y), 30, CREAM)


class StoryScene(Scene):
    """One page of the story is typed out while the boat rows from one point to another."""

    def __init__(self, page: str, voyage: tuple[float, float]) -> None:
        super().__init__("story")
        self._page = page
        self._voyage = voyage
        self.seconds = len(page) / _LETTERS_A_SECOND
        self.offer(Button((735, 492, 130, 44), GO_ON, "Go on"))

    def draw(self, canvas: Canvas, now: Moment) -> None:
        start, end = self._voyage
        draw_seascape(canvas, DAY, now.clock, start + (end - start) * now.progress)
        draw_parchment(canvas, (70, 440, 820, 146))
        canvas.paragraph(self._page, (96, 456, 620, 114), 19, INK, now.progress)


class HelpScene(Scene):
    escape = GO_ON

    def __init__(self, behind: Scene) -> None:
        super().__init__(behind.place)
        self._behind = behind
        self.offer(Button((400, 474, 160, 44), GO_ON, "Back"))

    def draw(self, canvas: Canvas, now: Moment) -> None:
        # The scene behind is not shown, since the keys that it names do nothing here.
        draw_seascape(canvas, DUSK, now.clock)
        draw_parchment(canvas, (170, 70, 620, 470))
        canvas.text("How to play", (WIDTH / 2, 112), 28, INK)
        paragraphs = [*self._behind.help, _CONTROLS]
        height = 324 / len(paragraphs)
        for place, words in enumerate(paragraphs):
            ink = FADED_INK if words is _CONTROLS else INK
            canvas.paragraph(words, (205, 140 + place * height, 550, height - 6), 17, ink)


class FinalScene(Scene):
    seconds = 1.2

    def __init__(self, view: View, won: bool, ending: str, news: Sequence[str]) -> None:
        super().__init__("final")
        self._view = view
        self._won = won
        self._ending = ending
        self._news = " ".join(news)
        self.offer(
            Button((490, 530, 160, 40), GO_ON, "Leave"),
            Button((310, 530, 160, 40), AGAIN, "Play again"),
        )

    def draw(self, canvas: Canvas, now: Moment) -> None:
        if self._won:
            draw_seascape(canvas, SUNSET, now.clock)
            rain_coins(canvas, (0, -20, WIDTH, HEIGHT + 40), now.clock, 40)
        else:
            draw_seascape(canvas, DUSK, now.clock)
        drop = eased(now.progress, 0, 0.6)
        draw_headline(canvas, result(self._won), (WIDTH / 2, -40 + 112 * drop), 56)
        seat_count = len(self._view.names)
        top = 452 - 36 * seat_count
        if self._news:
            top -= 34
        draw_parchment(canvas, (150, top, 660, 588 - top))
        canvas.paragraph(self._ending, (176, top + 16, 608, 46), 19, INK)
        for seat in range(seat_count):
            self._draw_row(canvas, seat, top + 84 + 36 * seat, now.progress)
        canvas.paragraph(self._news, (176, 488, 608, 36), 15, GREEN)

    def _draw_row(self, canvas: Canvas, seat: int, y: float, progress: float) -> None:
        keys = self._view.keys[seat]
        canvas.rect((230, 210, 166), (176, y - 16, 608, 32), 6)
        canvas.text(self._view.names[seat], (190, y), 19, SEAT_COLOURS[seat], 170, align=0)
        canvas.text(role(self._view, seat), (372, y), 15, FADED_INK, 180, align=0)
        canvas.text(counted(keys, "key"), (770, y), 17, INK, align=1)
        for place in range(round(keys * progress)):
            spacing = min(32, 110 / keys)
            draw_key(canvas, (680 - place * spacing, y), 34, (214, 154, 28), turn=35)


# The form on which a team gives its size, names and professions, and picks its leader

BACK = "/back"
_NAMES_LEFT = 196
_PROFESSIONS_LEFT = 446
_LEADER_LEFT = 700


@sprite(30, 30)
def _tick(canvas: Canvas, is_set: bool) -> None:
    canvas.oval(FADED_INK, (0, 0), 13)
    canvas.oval(CREAM, (0, 0), 11)
    if is_set:
        canvas.oval(RED, (0, 0), 7)


class SizeScene(Scene):
    """This asks how many play, and its result is that number."""

    help = (TEAM_HELP,)

    def __init__(self) -> None:
        super().__init__("form")
        buttons = []
        for size in range(1, team.MAX_TEAM + 1):
            box = (60 + 170 * size, 452, 160, 56)
            buttons.append(Button(box, str(size), counted(size, "player")))
        self.offer(*buttons)
        self.focus = None  # A space that was meant to skip the story must not choose.

    def shortcut(self, letter: str) -> str | None:
        if any(button.value == letter for button in self.buttons):
            return letter
        return None

    def draw(self, canvas: Canvas, now: Moment) -> None:
        draw_seascape(canvas, DAY, now.clock)
        draw_parchment(canvas, (190, 380, 580, 186))
        canvas.text("How many play?", (WIDTH / 2, 418), 28, INK)
        canvas.text("Click, or type 1, 2 or 3.", (WIDTH / 2, 534), 16, FADED_INK)


class FormScene(Scene):
    """This has a row for each player: a name, a profession, and a mark for the leader."""

    takes_text = True
    help = (TEAM_HELP,)

    def __init__(self, size: int) -> None:
        super().__init__("form")
        self._rows = range(size)
        self._ticks: list[Button] = []
        self._fields: dict[str, Field] = {}  # Each is kept under the value of its button.
        self._leader = 0
        stops = []
        for row in self._rows:
            stops += self._add_row(row)
        start = Button((380, 506, 200, 46), GO_ON, "Row to the fort")
        back = Button((230, 506, 110, 46), BACK, "Back")
        self.offer(*stops, start, back)
        self.buttons += screen_keys(LETTER_KEYS, (230, 336, 500, 156))

    def _add_row(self, row: int) -> list[Button]:
        """Make one player's fields, and give the buttons of their row."""
        y = 132 + 50 * row
        name = Field((_NAMES_LEFT, y, 238, 40), MAX_NAME_LENGTH, "name")
        profession_box = (_PROFESSIONS_LEFT, y, 238, 40)
        profession = Field(profession_box, team.MAX_PROFESSION_LENGTH, team.USUAL_PROFESSION)
        fields = {f"name {row}": name, f"profession {row}": profession}
        self._fields |= fields
        buttons = [Button(field.box, value, look=Look.UNMARKED) for value, field in fields.items()]
        if len(self._rows) > 1:
            tick = Button((_LEADER_LEFT + 14, y, 40, 40), f"leader {row}", look=Look.AREA)
            self._ticks.append(tick)
            buttons.append(tick)
        return buttons

    def party(self) -> team.Party:
        """Give the team as the form stands, or raise a `UsageError` that says what is wrong."""
        members: tuple[Player, ...] = ()
        professions = []
        for row in self._rows:
            name = self._fields[f"name {row}"].text
            if not name:
                raise UsageError(f"Player {row + 1} needs a name.")
            members = team.add_member(members, name)
            professions.append(team.read_profession(self._fields[f"profession {row}"].text))
        return team.Party(members, team.Team(tuple(professions), self._leader))

    def _focused_field(self) -> Field | None:
        if self.focus is None:
            return None
        return self._fields.get(self.focus.value)

    def write(self, text: str) -> None:
        if field := self._focused_field():
            field.write(text)
            self.notice = ""

    def act(self, value: str) -> str | None:
        if value == BACK:
            return BACK
        if value == GO_ON:
            try:
                self.party()
            except UsageError as problem:
                self.notice = str(problem)
                return None
            return GO_ON
        if value.startswith("leader "):
            self._leader = int(value.removeprefix("leader "))
        elif value in self._fields:
            self.focus = next(stop for stop in self.stops if stop.value == value)
        else:
            self.write(value)
        return None

    def press(self, key: int, letter: str, shift: bool) -> str | None:
        """Let Enter move on to the next field, and from the last one send the form."""
        if key not in ENTER_KEYS or self.focus is None or self.focus.value not in self._fields:
            return super().press(key, letter, shift)
        if is_command(self._fields[self.focus.value].text, QUIT_WORDS):
            return QUIT
        order = [*self._fields, GO_ON]
        here = order.index(self.focus.value)
        return self.act(order[here + 1])

    def draw(self, canvas: Canvas, now: Moment) -> None:
        draw_seascape(canvas, DAY, now.clock)
        draw_parchment(canvas, (140, 32, 680, 540))
        canvas.text("Who is in the boat?", (WIDTH / 2, 74), 28, INK)
        canvas.text("Name", (_NAMES_LEFT + 4, 116), 15, FADED_INK, align=0)
        canvas.text("Profession", (_PROFESSIONS_LEFT + 4, 116), 15, FADED_INK, align=0)
        if self._ticks:
            canvas.text("Leader", (_LEADER_LEFT + 8, 116), 15, FADED_INK, align=0)
        for field in self._fields.values():
            field.draw(canvas, field is self._focused_field(), now.clock)
        for row in self._rows:
            _, y = middle(self._fields[f"name {row}"].box)
            canvas.text(str(row + 1), (_NAMES_LEFT - 18, y), 20, SEAT_COLOURS[row])
        for row, button in enumerate(self._ticks):
            canvas.stamp(_tick, middle(button.box), row == self._leader)
        advice_box = (176, 282, 608, 44)
        if self.notice:
            canvas.paragraph(self.notice, advice_box, 16, RED)
        else:
            canvas.paragraph("Tab or Enter moves on to the next box.", advice_box, 16, FADED_INK)

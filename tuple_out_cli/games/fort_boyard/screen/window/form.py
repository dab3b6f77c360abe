"""The form on which a team gives its size, names and professions, and picks its leader."""

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.players import MAX_NAME_LENGTH, Player
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.fort_boyard import team
from tuple_out_cli.games.fort_boyard.screen.window import sea
from tuple_out_cli.games.fort_boyard.screen.window.canvas import WIDTH, Canvas, middle, sprite
from tuple_out_cli.games.fort_boyard.screen.window.palette import (
    CREAM,
    FADED_INK,
    INK,
    RED,
    SEAT_COLOURS,
)
from tuple_out_cli.games.fort_boyard.screen.window.props import parchment
from tuple_out_cli.games.fort_boyard.screen.window.scene import (
    ENTER_KEYS,
    GO_ON,
    Button,
    Look,
    Moment,
    Scene,
)
from tuple_out_cli.games.fort_boyard.screen.window.typing_in import LETTER_KEYS, Field, screen_keys
from tuple_out_cli.games.fort_boyard.screen.wording import TEAM_HELP

BACK = "/back"
_NAMES, _PROFESSIONS, _LEADER = 196, 446, 700


@sprite(30, 30)
def _tick(canvas: Canvas, is_set: bool) -> None:
    canvas.oval(FADED_INK, (0, 0), 13)
    canvas.oval(CREAM, (0, 0), 11)
    if is_set:
        canvas.oval(RED, (0, 0), 7)


class SizeScene(Scene):
    """Asks how many play. Its result is the number."""

    help = (TEAM_HELP,)

    def __init__(self) -> None:
        super().__init__("form")
        self.offer(
            *(
                Button((60 + 170 * size, 452, 160, 56), str(size), counted(size, "player"))
                for size in range(1, team.MAX_TEAM + 1)
            )
        )
        self.focus = None  # a space meant to skip the story must not choose

    def shortcut(self, letter: str) -> str | None:
        return next((each.value for each in self.buttons if each.value == letter), None)

    def draw(self, canvas: Canvas, now: Moment) -> None:
        sea.seascape(canvas, sea.DAY, now.clock)
        parchment(canvas, (190, 380, 580, 186))
        canvas.text("How many play?", (WIDTH / 2, 418), 28, INK)
        canvas.text("Click, or type 1, 2 or 3.", (WIDTH / 2, 534), 16, FADED_INK)


class FormScene(Scene):
    takes_text = True
    help = (TEAM_HELP, "Tab moves on to the next box, and space marks the leader.")

    def __init__(self, size: int) -> None:
        super().__init__("form")
        self._rows = range(size)
        self._ticks: list[Button] = []
        self._fields: dict[str, Field] = {}
        self._leader = 0
        stops = []
        for row in self._rows:
            y = 132 + 50 * row
            name = Field((_NAMES, y, 238, 40), MAX_NAME_LENGTH, "name")
            job = Field(
                (_PROFESSIONS, y, 238, 40), team.MAX_PROFESSION_LENGTH, team.USUAL_PROFESSION
            )
            for value, field in ((f"name {row}", name), (f"profession {row}", job)):
                self._fields[value] = field
                stops.append(Button(field.box, value, look=Look.UNMARKED))
            if size > 1:
                self._ticks.append(
                    Button((_LEADER + 14, y, 40, 40), f"leader {row}", look=Look.AREA)
                )
                stops.append(self._ticks[-1])
        start = Button((380, 506, 200, 46), GO_ON, "Row to the fort")
        self.offer(*stops, start, Button((230, 506, 110, 46), BACK, "Back"))
        self.buttons += screen_keys(LETTER_KEYS, (230, 336, 500, 156))

    def gathered(self) -> team.Party:
        """The team as the form stands, or a `UsageError` that says what is wrong with it."""
        members: tuple[Player, ...] = ()
        professions = []
        for row in self._rows:
            if not (name := self._fields[f"name {row}"].text):
                raise UsageError(f"Player {row + 1} needs a name.")
            members = team.add_member(members, name)
            professions.append(team.read_profession(self._fields[f"profession {row}"].text))
        return team.Party(members, team.Team(tuple(professions), self._leader))

    def _field(self) -> Field | None:
        return self._fields.get(self.focus.value) if self.focus else None

    def write(self, text: str) -> None:
        if field := self._field():
            field.write(text)
            self.notice = ""

    def act(self, value: str) -> str | None:
        if value == BACK:
            return BACK
        if value == GO_ON:
            try:
                self.gathered()
            except UsageError as problem:
                self.notice = str(problem)
                return None
            return GO_ON
        if value.startswith("leader"):
            self._leader = int(value[-1])
        elif value in self._fields:
            self.focus = next(stop for stop in self.stops if stop.value == value)
        else:
            self.write(value)
        return None

    def press(self, key: int, letter: str, shift: bool) -> str | None:
        field = self._field()
        if self.focus is None or field is None or key not in ENTER_KEYS:
            return super().press(key, letter, shift)
        boxes, here = list(self._fields), self.focus.value
        if here == boxes[-1]:
            return self.act(GO_ON)
        return self.act(boxes[boxes.index(here) + 1])

    def draw(self, canvas: Canvas, now: Moment) -> None:
        sea.seascape(canvas, sea.DAY, now.clock)
        parchment(canvas, (140, 32, 680, 540))
        canvas.text("Who is in the boat?", (WIDTH / 2, 74), 28, INK)
        for title, left in (
            ("Name", _NAMES + 4),
            ("Profession", _PROFESSIONS + 4),
            ("Leader" if self._ticks else "", _LEADER + 8),
        ):
            canvas.text(title, (left, 116), 15, FADED_INK, align=0)
        for field in self._fields.values():
            field.draw(canvas, field is self._field(), now.clock)
        for row in self._rows:
            _, y = middle(self._fields[f"name {row}"].box)
            canvas.text(str(row + 1), (_NAMES - 18, y), 20, SEAT_COLOURS[row])
        for row, button in enumerate(self._ticks):
            canvas.stamp(_tick, middle(button.box), row == self._leader)
        advice = self.notice or "Tab or Enter moves on to the next box."
        canvas.paragraph(advice, (176, 282, 608, 44), 16, RED if self.notice else FADED_INK)

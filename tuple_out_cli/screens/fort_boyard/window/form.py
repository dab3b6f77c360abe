"""The form on which a team gives its names and professions, and picks its leader."""

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.names import MAX_NAME_LENGTH
from tuple_out_cli.core.seats import Player
from tuple_out_cli.games.fort_boyard import team
from tuple_out_cli.screens.fort_boyard.window import sea
from tuple_out_cli.screens.fort_boyard.window.canvas import WIDTH, Canvas, middle, sprite
from tuple_out_cli.screens.fort_boyard.window.palette import (
    CREAM,
    FADED_INK,
    INK,
    RED,
    SEAT_COLOURS,
)
from tuple_out_cli.screens.fort_boyard.window.props import parchment
from tuple_out_cli.screens.fort_boyard.window.scene import (
    ENTER_KEYS,
    GO_ON,
    Button,
    Look,
    Moment,
    Scene,
)
from tuple_out_cli.screens.fort_boyard.window.typing_in import LETTER_KEYS, Field, screen_keys
from tuple_out_cli.screens.fort_boyard.wording import TEAM_HELP

_ROWS = range(team.MAX_TEAM)
_NAMES, _PROFESSIONS, _LEADER = 196, 446, 700


@sprite(30, 30)
def _tick(canvas: Canvas, is_set: bool) -> None:
    canvas.oval(FADED_INK, (0, 0), 13)
    canvas.oval(CREAM, (0, 0), 11)
    if is_set:
        canvas.oval(RED, (0, 0), 7)


class FormScene(Scene):
    takes_text = True
    help = (TEAM_HELP, "Tab moves on to the next box, and space marks the leader.")

    def __init__(self) -> None:
        super().__init__("form")
        self._fields: dict[str, Field] = {}
        self._leader = 0
        stops = []
        for row in _ROWS:
            y = 132 + 50 * row
            name = Field((_NAMES, y, 238, 40), MAX_NAME_LENGTH, "optional" if row else "your name")
            job = Field(
                (_PROFESSIONS, y, 238, 40), team.MAX_PROFESSION_LENGTH, team.USUAL_PROFESSION
            )
            for value, field in ((f"name {row}", name), (f"profession {row}", job)):
                self._fields[value] = field
                stops.append(Button(field.box, value, look=Look.UNMARKED))
            stops.append(Button((_LEADER + 14, y, 40, 40), f"leader {row}", look=Look.AREA))
        self._start = Button((380, 506, 200, 46), GO_ON, "Row to the fort")
        self.offer(*stops, self._start)
        self.buttons += screen_keys(LETTER_KEYS, (230, 336, 500, 156))

    def gathered(self) -> tuple[tuple[Player, ...], team.Team]:
        """The team as the form stands, or a `UsageError` that says what is wrong with it."""
        members: tuple[Player, ...] = ()
        professions, leader = [], None
        for row in _ROWS:
            name, profession = (
                self._fields[f"{part} {row}"].text for part in ("name", "profession")
            )
            if name:
                leader = len(members) if row == self._leader else leader
                members = team.add_member(members, name)
                professions.append(team.read_profession(profession))
            elif profession:
                raise UsageError(f"Player {row + 1} has a profession, but no name.")
        if not members:
            raise UsageError("A team needs at least one name.")
        if leader is None:
            raise UsageError("The leader's row has no name. Fill it in, or mark another leader.")
        return members, team.Team(tuple(professions), leader)

    def _field(self) -> Field | None:
        return self._fields.get(self.focus.value) if self.focus else None

    def write(self, text: str) -> None:
        if field := self._field():
            field.write(text)
            self.notice = ""

    def act(self, value: str) -> str | None:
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
        # Enter goes from box to box, and an empty name means that the team is complete.
        boxes, here = list(self._fields), self.focus.value
        if (here.startswith("name") and not field.text) or here == boxes[-1]:
            return self.act(GO_ON)
        return self.act(boxes[boxes.index(here) + 1])

    def draw(self, canvas: Canvas, now: Moment) -> None:
        sea.seascape(canvas, sea.DAY, now.clock)
        parchment(canvas, (140, 32, 680, 540))
        canvas.text("Who is in the boat?", (WIDTH / 2, 74), 28, INK)
        for title, left in (
            ("Name", _NAMES + 4),
            ("Profession", _PROFESSIONS + 4),
            ("Leader", _LEADER + 8),
        ):
            canvas.text(title, (left, 116), 15, FADED_INK, align=0)
        for field in self._fields.values():
            field.draw(canvas, field is self._field(), now.clock)
        for row, button in enumerate(self.stops[2::3]):
            x, y = middle(button.box)
            canvas.text(str(row + 1), (_NAMES - 18, y), 20, SEAT_COLOURS[row])
            canvas.stamp(_tick, (x, y), row == self._leader)
        advice = self.notice or "One to three players. Tab moves on to the next box."
        canvas.paragraph(advice, (176, 282, 608, 44), 16, RED if self.notice else FADED_INK)

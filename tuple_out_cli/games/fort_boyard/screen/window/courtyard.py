"""The courtyard, where the team picks a door and who goes through it."""

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.fort_boyard.challenges.base import Kind
from tuple_out_cli.games.fort_boyard.engine import DOORS, Phase, View
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    WIDTH,
    Box,
    Canvas,
    middle,
    shade,
    sprite,
)
from tuple_out_cli.games.fort_boyard.screen.window.indoors import IndoorScene
from tuple_out_cli.games.fort_boyard.screen.window.palette import (
    BLUE,
    CREAM,
    DARK_GOLD,
    FADED_INK,
    GOLD,
    GREEN,
    INK,
    IRON,
    NIGHT,
    RED,
    SANDSTONE,
    SEAT_COLOURS,
    WOOD,
)
from tuple_out_cli.games.fort_boyard.screen.window.props import key, parchment, torch
from tuple_out_cli.games.fort_boyard.screen.window.rooms import archway, paint_courtyard
from tuple_out_cli.games.fort_boyard.screen.window.scene import Button, Look, Moment
from tuple_out_cli.games.fort_boyard.screen.wording import DOOR_NAMES, behind_door, role

_SHIELDS = {Kind.MATH: BLUE, Kind.LOGIC: GREEN, Kind.CHANCE: RED, Kind.RIDDLE: (104, 62, 140)}
_CARD = 290


def _paint_emblem(canvas: Canvas, kind: Kind, y: float) -> None:
    canvas.oval(DARK_GOLD, (0, y), 31)
    canvas.oval(_SHIELDS[kind], (0, y), 28)
    if kind is Kind.LOGIC:
        for offset in (-6, 6):
            canvas.line(CREAM, (offset, y - 16), (offset, y + 16), 3)
            canvas.line(CREAM, (-16, y + offset), (16, y + offset), 3)
    elif kind is Kind.CHANCE:
        canvas.rect(CREAM, (-15, y - 15, 30, 30), 6)
        for offset in (-8, 0, 8):
            canvas.oval(RED, (offset, y + offset), 3.2)
    else:
        canvas.text("1+2" if kind is Kind.MATH else "?", (0, y + 1), 38, CREAM, 42)


@sprite(190, 232)
def _door(canvas: Canvas, kind: Kind, is_open: bool, is_barred: bool) -> None:
    box = (-70, -96, 140, 210)
    archway(canvas, box, shade(SANDSTONE, 1.12), 16)
    canvas.arch(NIGHT, box)
    if is_open:
        canvas.arch((250, 206, 120), (-66, -92, 132, 206))
        canvas.polygon(WOOD, [(-68, -40), (-40, -60), (-40, 104), (-68, 114)])
    else:
        canvas.arch(WOOD, (-66, -92, 132, 206))
        for x, top in ((-44, -74), (-22, -87), (0, -91), (22, -87), (44, -74)):
            canvas.line(shade(WOOD, 0.7), (x, top), (x, 113), 1.5)
        for y in (-22, 98):
            canvas.rect(IRON, (-66, y, 132, 7))
    _paint_emblem(canvas, kind, -38)
    if is_barred:
        for side in (-1, 1):
            canvas.line(shade(WOOD, 1.4), (side * 70, -56), (side * -70, 100), 14)


def _door_box(place: int) -> Box:
    return 50 + 224 * place, 214, 188, 236


class CourtyardScene(IndoorScene):
    def __init__(self, view: View, rules: Rules) -> None:
        super().__init__("courtyard", view, rules)
        if view.phase is Phase.DOOR:
            boxes = map(_door_box, range(len(DOORS)))
        else:
            boxes = map(self._card_box, range(len(view.names)))
        self.offer(*(Button(box, str(place), look=Look.AREA) for place, box in enumerate(boxes, 1)))
        self.focus = None  # a space meant to skip the clouds must not pick a door

    def _card_box(self, seat: int) -> Box:
        left = (WIDTH - len(self.view.names) * (_CARD + 16) + 16) / 2
        return left + seat * (_CARD + 16), 504, _CARD, 86

    def draw(self, canvas: Canvas, now: Moment) -> None:
        canvas.backdrop(paint_courtyard)
        for place, kind in enumerate(DOORS):
            self._draw_door(canvas, place, kind)
        for x in (256, 480, 704):
            torch(canvas, (x, 290), now.clock)
        asks_who = self.view.phase is Phase.WHO
        question = self.notice or ("Who goes in?" if asks_who else "Pick a door.")
        width = 860 if self.notice else 260
        canvas.veil((*NIGHT, 215), ((WIDTH - width) / 2, 460, width, 36), 18)
        canvas.text(question, (WIDTH / 2, 478), 19, GOLD if self.notice else CREAM, width - 30)
        for seat in range(len(self.view.names)):
            self._draw_card(canvas, seat, asks_who)
        self.draw_bar(canvas)

    def _draw_door(self, canvas: Canvas, place: int, kind: Kind) -> None:
        view, (x, y) = self.view, middle(_door_box(place))
        is_open = view.phase is Phase.WHO and view.kind is kind
        is_barred = not is_open and kind not in view.doors
        canvas.stamp(_door, (x, y), kind, is_open, is_barred)
        parchment(canvas, (x - 80, y + 6, 160, 82))
        number = f"{place + 1}  " if view.phase is Phase.DOOR else ""
        canvas.text(number + DOOR_NAMES[kind], (x, y + 30), 19, INK, 136)
        behind = self.rules.challenge if is_open else None
        words = behind or behind_door(kind, view, self.rules)
        canvas.paragraph(words, (x - 68, y + 43, 136, 34), 13, FADED_INK)

    def _draw_card(self, canvas: Canvas, seat: int, is_numbered: bool) -> None:
        left, top, width, height = self._card_box(seat)
        name, keys = self.view.names[seat], self.view.keys[seat]
        parchment(canvas, (left + 4, top + 4, width - 8, height - 8))
        canvas.stamp(_badge, (left + 42, top + 43), seat)
        mark = str(seat + 1) if is_numbered else name[0].title()
        canvas.text(mark, (left + 42, top + 44), 22, CREAM, 34)
        canvas.text(name, (left + 74, top + 33), 19, SEAT_COLOURS[seat], 140, align=0)
        canvas.text(role(self.view, seat), (left + 74, top + 56), 14, FADED_INK, 140, align=0)
        key(canvas, (left + 246, top + 33), 40, (214, 154, 28) if keys else (206, 188, 150))
        canvas.text(counted(keys, "key"), (left + 246, top + 57), 14, INK)


@sprite(50, 50)
def _badge(canvas: Canvas, seat: int) -> None:
    canvas.oval(DARK_GOLD, (0, 0), 23)
    canvas.oval(SEAT_COLOURS[seat], (0, 0), 21)

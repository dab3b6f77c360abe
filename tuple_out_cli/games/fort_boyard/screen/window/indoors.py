"""The scenes in which moves are made: the courtyard with its doors, and a challenge's cell."""

from math import sin

import msgspec
import pygame

from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.fort_boyard.answers import MAX_ANSWER_LENGTH
from tuple_out_cli.games.fort_boyard.challenges.base import Kind, Reply
from tuple_out_cli.games.fort_boyard.engine import DOORS, Phase, View, read_move
from tuple_out_cli.games.fort_boyard.game import GAME
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen import wording
from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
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
    WIDTH,
    WOOD,
    Box,
    Canvas,
    Colour,
    middle,
    shade,
    sprite,
)
from tuple_out_cli.games.fort_boyard.screen.window.pictures import picture_of
from tuple_out_cli.games.fort_boyard.screen.window.scene import (
    ENTER_KEYS,
    GO_ON,
    HELP,
    LETTER_KEYS,
    NUMBER_KEYS,
    QUIT,
    Button,
    Field,
    Look,
    Moment,
    Scene,
    screen_keys,
)
from tuple_out_cli.games.fort_boyard.screen.window.scenery import (
    draw_archway,
    draw_key,
    draw_parchment,
    draw_torch,
    paint_courtyard,
)
from tuple_out_cli.ui.prompts import HELP_WORDS, HINT_WORDS, QUIT_WORDS, command_words
from tuple_out_cli.ui.screen import TableCommand

_EMPTY_SLOT = (72, 80, 98)


class IndoorScene(Scene):
    """A scene inside the fort has a bar along its top, and its result is a move."""

    def __init__(self, place: str, view: View, rules: Rules) -> None:
        super().__init__(place)
        self.view = view
        self.rules = rules
        self.help = GAME.explain(rules)
        self.fixtures = [
            Button((696, 10, 92, 32), HELP, "Help (F1)"),
            Button((798, 10, 150, 32), QUIT, "Save, quit (Esc)"),
        ]

    def act(self, value: str) -> str | None:
        try:
            # A button gives a seat's number, which must not be taken for a player's name.
            return read_move(value, msgspec.structs.replace(self.view, names=()))
        except MoveError as problem:
            self.notice = str(problem)
            return None

    def shortcut(self, letter: str) -> str | None:
        return self.act(letter)

    def draw_bar(self, canvas: Canvas, is_key_on_its_way: bool = False) -> None:
        """Draw the bar with the team's keys. One that is still being won does not show yet."""
        canvas.rect(NIGHT, (0, 0, WIDTH, 52))
        canvas.rect(DARK_GOLD, (0, 52, WIDTH, 2))
        canvas.text("FORT BOYARD", (16, 27), 21, GOLD, align=0)
        if self.rules.is_practice:
            canvas.text("Practice", (210, 27), 16, CREAM, align=0)
            return
        held = sum(self.view.keys)
        if is_key_on_its_way:
            held -= 1
        canvas.text(wording.key_count(held, self.rules), (210, 27), 16, CREAM, align=0)
        for slot in range(self.rules.keys):
            colour = GOLD if slot < held else _EMPTY_SLOT
            draw_key(canvas, (332 + 40 * slot, 26), 42, colour, turn=35)


# The courtyard, where the team picks a door and who goes through it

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
    elif kind is Kind.MATH:
        canvas.text("1+2", (0, y + 1), 38, CREAM, 42)
    else:
        canvas.text("?", (0, y + 1), 38, CREAM, 42)


@sprite(190, 232)
def _door(canvas: Canvas, kind: Kind, is_open: bool, is_barred: bool) -> None:
    box = (-70, -96, 140, 210)
    draw_archway(canvas, box, shade(SANDSTONE, 1.12), 16)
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


def _draw_banner(canvas: Canvas, words: str, width: float, colour: Colour) -> None:
    canvas.veil((*NIGHT, 215), ((WIDTH - width) / 2, 460, width, 36), 18)
    canvas.text(words, (WIDTH / 2, 478), 19, colour, width - 30)


class CourtyardScene(IndoorScene):
    def __init__(self, view: View, rules: Rules) -> None:
        super().__init__("courtyard", view, rules)
        if view.phase is Phase.DOOR:
            boxes = map(_door_box, range(len(DOORS)))
        else:
            boxes = map(self._card_box, range(len(view.names)))
        buttons = [Button(box, str(place), look=Look.AREA) for place, box in enumerate(boxes, 1)]
        self.offer(*buttons)
        self.focus = None  # A space that was meant to skip the clouds must not pick a door.

    def _card_box(self, seat: int) -> Box:
        left = (WIDTH - len(self.view.names) * (_CARD + 16) + 16) / 2
        return left + seat * (_CARD + 16), 504, _CARD, 86

    def draw(self, canvas: Canvas, now: Moment) -> None:
        canvas.backdrop(paint_courtyard)
        for place, kind in enumerate(DOORS):
            self._draw_door(canvas, place, kind)
        for x in (256, 480, 704):
            draw_torch(canvas, (x, 290), now.clock)
        if self.notice:
            _draw_banner(canvas, self.notice, 860, GOLD)
        elif self.view.phase is Phase.WHO:
            _draw_banner(canvas, "Who goes in?", 260, CREAM)
        else:
            _draw_banner(canvas, "Pick a door.", 260, CREAM)
        for seat in range(len(self.view.names)):
            self._draw_card(canvas, seat)
        self.draw_bar(canvas)

    def _draw_door(self, canvas: Canvas, place: int, kind: Kind) -> None:
        view = self.view
        x, y = middle(_door_box(place))
        is_open = view.phase is Phase.WHO and view.kind is kind
        is_barred = not is_open and kind not in view.doors
        canvas.stamp(_door, (x, y), kind, is_open, is_barred)
        draw_parchment(canvas, (x - 80, y + 6, 160, 82))
        title = wording.DOOR_NAMES[kind]
        if view.phase is Phase.DOOR:
            title = f"{place + 1}  {title}"
        canvas.text(title, (x, y + 30), 19, INK, 136)
        words = wording.behind_door(kind, view, self.rules)
        if is_open and self.rules.challenge:
            words = self.rules.challenge
        canvas.paragraph(words, (x - 68, y + 43, 136, 34), 13, FADED_INK)

    def _draw_card(self, canvas: Canvas, seat: int) -> None:
        left, top, width, height = self._card_box(seat)
        name = self.view.names[seat]
        keys = self.view.keys[seat]
        draw_parchment(canvas, (left + 4, top + 4, width - 8, height - 8))
        canvas.stamp(_badge, (left + 42, top + 43), seat)
        mark = name[0].title()
        if self.view.phase is Phase.WHO:
            mark = str(seat + 1)
        canvas.text(mark, (left + 42, top + 44), 22, CREAM, 34)
        canvas.text(name, (left + 74, top + 33), 19, SEAT_COLOURS[seat], 140, align=0)
        canvas.text(
            wording.role(self.view, seat), (left + 74, top + 56), 14, FADED_INK, 140, align=0
        )
        key_colour = (214, 154, 28) if keys else (206, 188, 150)
        draw_key(canvas, (left + 246, top + 33), 40, key_colour)
        canvas.text(counted(keys, "key"), (left + 246, top + 57), 14, INK)


@sprite(50, 50)
def _badge(canvas: Canvas, seat: int) -> None:
    canvas.oval(DARK_GOLD, (0, 0), 23)
    canvas.oval(SEAT_COLOURS[seat], (0, 0), 21)


# A cell, with the challenge's picture on the left and its words and controls on the right

SUBMIT = "/submit"
_ROW_STEPS = {pygame.K_UP: -3, pygame.K_DOWN: 3}
# The words and controls have a column of this measure.
_LEFT = 538
_ROOM = 386
_MIDDLE = 731


class CellScene(IndoorScene):
    """This shows one board of a challenge, animated from the board before it."""

    def __init__(self, view: View, rules: Rules) -> None:
        super().__init__("cell", view, rules)
        self.hint = view.hint_after_miss
        self._picture = picture_of(view.challenge.name, view.board)
        self._field = Field((_LEFT, 374, 284, 40), MAX_ANSWER_LENGTH, "your answer")
        self.seconds = self._picture.seconds
        self.help = [*self.help, view.challenge.rules]
        reply = view.challenge.reply
        if view.board.won is not None:
            self.offer(Button((_MIDDLE - 90, 516, 180, 46), GO_ON, "Go on"))
        elif reply is Reply.CHOICE:
            self._offer_choices()
        else:
            self.takes_text = True
            rows = LETTER_KEYS if reply is Reply.WORDS else NUMBER_KEYS
            self.buttons = screen_keys(rows, (_LEFT, 424, _ROOM, 144))
            self.buttons.append(Button((830, 374, 94, 40), SUBMIT, "Answer"))

    def _offer_choices(self) -> None:
        targets = self._picture.targets()
        if self._picture.has_buttons:
            self.stops = self._row_of_choices()
            self.buttons = self.stops + targets
        else:
            self.stops = targets
            self.buttons = targets
        # Where there is a real choice, a space meant to skip the animation must not make it.
        if len(self.stops) == 1:
            self.focus = self.stops[0]

    def _row_of_choices(self) -> list[Button]:
        choices = self.view.board.choices
        width = min(200, (_ROOM + 10) / len(choices) - 10)
        left = _MIDDLE - (len(choices) * (width + 10) - 10) / 2
        buttons = []
        for place, choice in enumerate(choices):
            box = (left + place * (width + 10), 450, width, 50)
            buttons.append(Button(box, choice, self._picture.label(choice)))
        return buttons

    def shortcut(self, letter: str) -> str | None:
        move = super().shortcut(letter)
        if self.notice and not letter.isdigit():
            # The refusal of a stray letter is worded for a terminal, with other keys than here.
            self.notice = self._picture.advice
        return move

    def write(self, text: str) -> None:
        self._field.write(text)

    def act(self, value: str) -> str | None:
        if self.view.board.won is not None:
            return GO_ON if value == GO_ON else None
        if not self.takes_text:
            return super().act(value)
        if value != SUBMIT:
            self.write(value)
            return None
        typed = self._field.text.strip()
        self._field.text = ""
        return self._submit(typed)

    def _table_commands(self) -> list[TableCommand[View, str]]:
        """List what can be typed in the answer's box, other than an answer."""
        commands: list[TableCommand[View, str]] = [
            TableCommand([*HELP_WORDS, "rules"], lambda view, _: HELP),
            TableCommand(["scores", "score"], lambda view, _: self._show_keys()),
            TableCommand(QUIT_WORDS, lambda view, _: QUIT),
        ]
        if self.view.hint:
            commands.append(TableCommand(HINT_WORDS, lambda view, _: self._show_hint()))
        return commands

    def _show_keys(self) -> None:
        self.notice = f"The team has {counted(sum(self.view.keys), 'key')}."

    def _show_hint(self) -> None:
        self.hint = self.view.hint
        self.notice = ""

    def _submit(self, typed: str) -> str | None:
        referee = self.view.referee
        if referee:
            typed = referee.mark_command(typed)
        words = command_words(typed, free_text=True)
        for command in self._table_commands():
            if command.words_after(words) is not None:
                return command.obey(self.view, "")
        if referee is None:
            return super().act(typed)
        try:
            return referee.read(typed)
        except MoveError as problem:
            self.notice = str(problem)
            return None

    def press(self, key: int, letter: str, shift: bool) -> str | None:
        if self.takes_text and key in ENTER_KEYS:
            return self.act(SUBMIT)
        if key in _ROW_STEPS and self.focus and not self._picture.has_buttons:
            self.move_focus(_ROW_STEPS[key])
            return None
        return super().press(key, letter, shift)

    def draw(self, canvas: Canvas, now: Moment) -> None:
        view = self.view
        wins_key = bool(view.board.won) and view.kind is not Kind.FINAL
        self._picture.draw(canvas, now)
        self.draw_bar(canvas, is_key_on_its_way=wins_key and not now.is_settled)
        draw_parchment(canvas, (514, 66, 434, 522))
        self._draw_heading(canvas, now)
        if view.challenge.reply is not Reply.CHOICE:
            self._draw_open_question(canvas, now)
        elif now.is_settled:
            self._draw_choice_question(canvas)
        if not now.is_settled:
            canvas.text("Click or press a key to skip.", (_MIDDLE, 538), 15, FADED_INK)
        elif view.board.won is not None:
            self._draw_verdict(canvas, now, wins_key)
        elif self.takes_text:
            self._field.draw(canvas, has_focus=True, clock=now.clock)

    def _draw_heading(self, canvas: Canvas, now: Moment) -> None:
        view = self.view
        canvas.text(view.challenge.title, (_MIDDLE, 100), 26, INK, _ROOM)
        who = view.names[view.seat]
        tries = wording.tries_left(view.board)
        if tries and now.is_settled:
            who += f", {tries}"
        canvas.text(who, (_MIDDLE, 127), 16, SEAT_COLOURS[view.seat], _ROOM)
        canvas.paragraph(view.challenge.rules, (_LEFT, 141, _ROOM, 56), 14, FADED_INK)
        canvas.rect((206, 184, 140), (_LEFT + 40, 200, _ROOM - 80, 1.5))

    def _draw_open_question(self, canvas: Canvas, now: Moment) -> None:
        """Draw a question that is answered by typing. It stays up, with the news below it."""
        board = self.view.board
        box = (_LEFT, 206, _ROOM, 112)
        if now.is_settled or board.answers:
            canvas.paragraph(board.question, box, 21, INK)
        elif self._picture.types_question:
            canvas.paragraph(board.question, box, 21, INK, typed=now.progress)
        if now.is_settled:
            self._draw_news(canvas, (_LEFT, 320, _ROOM, 50))

    def _draw_choice_question(self, canvas: Canvas) -> None:
        """Draw the news, and below it the next question or any lesson from the master."""
        board = self.view.board
        news_box = (_LEFT, 212, _ROOM, 96)
        if board.won is None:
            canvas.paragraph(board.question, (_LEFT, 310, _ROOM, 70), 21, INK)
            if not self.notice:
                canvas.paragraph(self._picture.advice, (_LEFT, 516, _ROOM, 44), 15, FADED_INK)
        elif lesson := wording.lesson(board, self.rules):
            news_box = (_LEFT, 206, _ROOM, 44)
            canvas.paragraph(lesson, (_LEFT, 256, _ROOM, 150), 19, INK)
        self._draw_news(canvas, news_box)

    def _draw_news(self, canvas: Canvas, box: Box) -> None:
        if self.notice:
            canvas.paragraph(self.notice, box, 18, RED)
        else:
            canvas.paragraph(f"{self.view.board.news} {self.hint}".strip(), box, 18, BLUE)

    def _draw_verdict(self, canvas: Canvas, now: Moment, wins_key: bool) -> None:
        view = self.view
        words = wording.verdict(view, view.names[view.seat])
        colour = GREEN if view.board.won else RED
        if wins_key:
            canvas.paragraph(words, (_LEFT, 446, _ROOM, 60), 24, colour)
            draw_key(canvas, (_MIDDLE, 410), 110, (226, 166, 34), turn=8 * sin(now.clock * 3))
        else:
            canvas.paragraph(words, (_LEFT, 390, _ROOM, 100), 24, colour)

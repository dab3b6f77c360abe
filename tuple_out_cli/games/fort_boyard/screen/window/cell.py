"""A challenge: its picture on the left, and its words and controls on the right."""

from math import sin

import pygame

from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.games.fort_boyard.answers import MAX_ANSWER_LENGTH
from tuple_out_cli.games.fort_boyard.challenges.base import Kind, Reply
from tuple_out_cli.games.fort_boyard.engine import View
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen import wording
from tuple_out_cli.games.fort_boyard.screen.window.canvas import Canvas
from tuple_out_cli.games.fort_boyard.screen.window.indoors import IndoorScene
from tuple_out_cli.games.fort_boyard.screen.window.palette import (
    BLUE,
    FADED_INK,
    GREEN,
    INK,
    RED,
    SEAT_COLOURS,
)
from tuple_out_cli.games.fort_boyard.screen.window.pictures import picture_of
from tuple_out_cli.games.fort_boyard.screen.window.props import key, parchment
from tuple_out_cli.games.fort_boyard.screen.window.scene import (
    ENTER_KEYS,
    GO_ON,
    HELP,
    QUIT,
    Button,
    Moment,
)
from tuple_out_cli.games.fort_boyard.screen.window.typing_in import (
    LETTER_KEYS,
    NUMBER_KEYS,
    Field,
    screen_keys,
)
from tuple_out_cli.ui.prompts import HELP_WORDS, HINT_WORDS, QUIT_WORDS, command_words
from tuple_out_cli.ui.screen import TableCommand

SUBMIT = "/submit"
_LEFT, _ROOM, _MIDDLE = 538, 386, 731


class CellScene(IndoorScene):
    """One board of a challenge, animated from the board before it."""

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
        choices, targets = self.view.board.choices, self._picture.targets()
        if not self._picture.has_buttons:
            self.stops = targets
        else:
            width = min(200, (_ROOM + 10) / len(choices) - 10)
            left = _MIDDLE - (len(choices) * (width + 10) - 10) / 2
            self.stops = [
                Button(
                    (left + place * (width + 10), 450, width, 50), each, self._picture.label(each)
                )
                for place, each in enumerate(choices)
            ]
        self.buttons = [*self.stops, *(each for each in targets if each not in self.stops)]
        # Where there is a real choice, a space meant to skip the animation must not make it.
        self.focus = self.stops[0] if len(self.stops) == 1 else None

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
        typed, self._field.text = self._field.text.strip(), ""
        return self._submit(typed)

    def _table_commands(self) -> list[TableCommand[View, str]]:
        """List what can be typed in the answer's box, other than an answer."""
        commands: list[TableCommand[View, str]] = [
            TableCommand(HELP_WORDS, lambda view, _: HELP),
            TableCommand(QUIT_WORDS, lambda view, _: QUIT),
        ]
        if self.view.hint:
            commands.append(TableCommand(HINT_WORDS, lambda view, _: self._show_hint()))
        return commands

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
        if key in (pygame.K_UP, pygame.K_DOWN) and self.focus and not self._picture.has_buttons:
            self.move_focus(3 if key == pygame.K_DOWN else -3)
            return None
        return super().press(key, letter, shift)

    def draw(self, canvas: Canvas, now: Moment) -> None:
        view, board, is_told = self.view, self.view.board, now.progress == 1
        self._picture.draw(canvas, now)
        wins_key = bool(board.won) and view.kind is not Kind.FINAL
        self.draw_bar(canvas, keys_to_come=wins_key and not is_told)
        parchment(canvas, (514, 66, 434, 522))
        canvas.text(view.challenge.title, (_MIDDLE, 100), 26, INK, _ROOM)
        tries = wording.tries_left(board) if is_told else ""
        who = ", ".join(filter(None, (view.names[view.seat], tries)))
        canvas.text(who, (_MIDDLE, 127), 16, SEAT_COLOURS[view.seat], _ROOM)
        canvas.paragraph(view.challenge.rules, (_LEFT, 141, _ROOM, 56), 14, FADED_INK)
        canvas.rect((206, 184, 140), (_LEFT + 40, 200, _ROOM - 80, 1.5))
        self._draw_words(canvas, now)
        if not is_told:
            canvas.text("Click or press a key to skip.", (_MIDDLE, 538), 15, FADED_INK)
        elif board.won is not None:
            self._draw_verdict(canvas, now, wins_key)
        elif self.takes_text:
            self._field.draw(canvas, True, now.clock)

    def _draw_words(self, canvas: Canvas, now: Moment) -> None:
        board, is_told = self.view.board, now.progress == 1
        question_box, news_box = (_LEFT, 206, _ROOM, 112), (_LEFT, 320, _ROOM, 50)
        if self.view.challenge.reply is not Reply.CHOICE:
            # A question in words stays up, and is typed out when it is first asked.
            typed = 1.0 if board.answers else now.progress
            if is_told or board.answers or self._picture.types_question:
                canvas.paragraph(board.question, question_box, 21, INK, typed)
        elif is_told:
            question_box, news_box = (_LEFT, 310, _ROOM, 70), (_LEFT, 212, _ROOM, 96)
            if board.won is None:
                canvas.paragraph(board.question, question_box, 21, INK)
                canvas.paragraph(self._picture.advice, (_LEFT, 516, _ROOM, 44), 15, FADED_INK)
            elif lesson := wording.lesson(board, self.rules):
                news_box = (_LEFT, 206, _ROOM, 44)
                canvas.paragraph(lesson, (_LEFT, 256, _ROOM, 150), 19, INK)
        if is_told:
            news = self.notice or f"{board.news} {self.hint}".strip()
            canvas.paragraph(news, news_box, 18, RED if self.notice else BLUE)

    def _draw_verdict(self, canvas: Canvas, now: Moment, wins_key: bool) -> None:
        view = self.view
        words = wording.verdict(view, view.names[view.seat])
        box = (_LEFT, 446, _ROOM, 60) if wins_key else (_LEFT, 390, _ROOM, 100)
        canvas.paragraph(words, box, 24, GREEN if view.board.won else RED)
        if wins_key:
            key(canvas, (_MIDDLE, 410), 110, (226, 166, 34), turn=8 * sin(now.clock * 3))

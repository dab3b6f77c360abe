"""Each challenge's picture in the window, with its animation and the parts that can be clicked."""

from math import pi, sin, sqrt
from typing import Any, Generic

from tuple_out_cli.games.fort_boyard.challenges.base import Board, BoardType
from tuple_out_cli.games.fort_boyard.challenges.chance import (
    ROLL,
    SHELLS,
    SIX,
    DiceBoard,
    ShellBoard,
)
from tuple_out_cli.games.fort_boyard.challenges.logic import (
    CELLS,
    FREE,
    PLAYER,
    GridBoard,
    NimBoard,
)
from tuple_out_cli.games.fort_boyard.challenges.sums import POCKETS, SumBoard
from tuple_out_cli.games.fort_boyard.challenges.words import FIRST_CLUES, TRIES, ClueBoard
from tuple_out_cli.games.fort_boyard.riddle_files import CLUES_NEEDED
from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    BLUE,
    CREAM,
    DARK_GOLD,
    FADED_INK,
    GOLD,
    INK,
    IRON,
    PARCHMENT,
    RED,
    WOOD,
    Canvas,
    Colour,
    Point,
    Sprite,
    eased,
    shade,
    sprite,
)
from tuple_out_cli.games.fort_boyard.screen.window.scene import Button, Look, Moment
from tuple_out_cli.games.fort_boyard.screen.window.scenery import (
    VAULT,
    around,
    draw_key,
    draw_torch,
    fouras,
    master,
    paint_cell,
    paint_table,
    paint_vault,
    rain_coins,
)

MIDDLE = 260  # This is the middle of the part of the stage that a picture has.
_TABLE = Sprite(paint_table, (492, 272))


class Picture(Generic[BoardType]):
    """This shows the keeper of a cell at an empty table, on which a subclass lays its pieces."""

    opening_seconds = 0.0
    answer_seconds = 0.0
    types_question = False  # Whether the question is typed out while the picture opens.
    has_buttons = True  # Otherwise the arrow keys go through its targets, in rows of three.
    advice = ""
    keeper: Sprite = master
    cloth: Colour = (30, 84, 66)

    def __init__(self, board: BoardType) -> None:
        self.board = board
        self.seconds = self.opening_seconds
        self.latest_answer = ""
        if board.answers:
            self.seconds = self.answer_seconds
            self.latest_answer = board.answers[-1]

    def label(self, choice: str) -> str:
        """Give the words on a choice's button."""
        return choice.capitalize()

    def targets(self) -> list[Button]:
        """List the parts of the picture that can be clicked."""
        return []

    def draw(self, canvas: Canvas, now: Moment) -> None:
        canvas.backdrop(paint_cell)
        draw_torch(canvas, (436, 156), now.clock)
        canvas.stamp(self.keeper, (MIDDLE, 216 + 2 * sin(now.clock * 1.5)))
        canvas.stamp(_TABLE, (MIDDLE, 452), self.cloth)
        self.draw_pieces(canvas, now)

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        """Draw what is on the table."""


# The sums: a slate, and the roulette wheel

_CHALK = (236, 240, 232)
_TIMES = "\xd7"
_PRINTED_SIGNS = {"+": "+", "-": "\u2013", "x": _TIMES}
_POCKET = 360 / POCKETS


@sprite(390, 200)
def _slate(canvas: Canvas) -> None:
    canvas.rect((0, 0, 0, 80), (-182, -86, 374, 184), 10)
    canvas.rect(shade(WOOD, 1.35), (-188, -94, 376, 184), 10)
    canvas.rect((40, 48, 54), (-176, -82, 352, 160), 4)
    canvas.line(_CHALK, (120, 83), (152, 83), 6)


class Slate(Picture[SumBoard]):
    opening_seconds = 0.8
    types_question = True

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        canvas.stamp(_slate, (MIDDLE, 440))
        self.chalk(canvas, now.progress)

    def chalk(self, canvas: Canvas, written: float) -> None:
        canvas.paragraph(self.board.formula, (MIDDLE - 165, 400, 330, 72), 48, _CHALK, written)

    def number(self) -> int:
        """Give the one number in the formula."""
        return int("".join(filter(str.isdigit, self.board.formula)))


class FactorialSlate(Slate):
    def chalk(self, canvas: Canvas, written: float) -> None:
        canvas.paragraph(self.board.formula, (MIDDLE - 165, 380, 330, 72), 52, _CHALK, written)
        factors = f" {_TIMES} ".join(map(str, range(1, self.number() + 1)))
        canvas.paragraph(factors, (MIDDLE - 165, 460, 330, 34), 20, GOLD, written)


class NumberLine(Slate):
    def chalk(self, canvas: Canvas, written: float) -> None:
        canvas.paragraph(self.board.formula, (MIDDLE - 165, 376, 330, 52), 34, _CHALK, written)
        canvas.rect(_CHALK, (MIDDLE - 160, 456, 320 * written, 2))
        for step in range(-3, round(7 * written) - 3):
            x = MIDDLE + 46 * step
            colour = _CHALK if step else GOLD
            size = 18 if step else 26
            canvas.rect(colour, (x - 1, 449, 2, 16))
            canvas.text(str(self.number() + step), (x, 484), size, colour)


@sprite(210, 210)
def _wheel(canvas: Canvas) -> None:
    canvas.oval(shade(WOOD, 0.8), (0, 0), 103)
    canvas.oval(GOLD, (0, 0), 95)
    for place in range(POCKETS):
        rim = [around((0, 0), 93, (place + edge) * _POCKET) for edge in (-0.48, 0, 0.48)]
        canvas.polygon(RED if place % 2 else IRON, [(0, 0), *rim])
    canvas.oval(GOLD, (0, 0), 60)
    canvas.oval(WOOD, (0, 0), 57)
    for spoke in (0, 90, 180, 270):
        canvas.line(GOLD, (0, 0), around((0, 0), 34, spoke), 5)
        canvas.oval(GOLD, around((0, 0), 36, spoke), 6)
    canvas.oval(DARK_GOLD, (0, 0), 10)


@sprite(50, 50)
def _ball(canvas: Canvas) -> None:
    canvas.oval(shade(CREAM, 0.7), (0, 0), 22)
    canvas.oval(CREAM, (-1, -1), 20)


@sprite(24, 26)
def _pointer(canvas: Canvas) -> None:
    canvas.polygon(INK, [(-11, -12), (11, -12), (0, 12)])
    canvas.polygon(CREAM, [(-8, -10), (8, -10), (0, 8)])


class Wheel(Picture[SumBoard]):
    """The wheel spins once for each number, and the numbers gather in a row below it."""

    opening_seconds = 3.0

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        parts = self.board.formula.split()
        numbers = [int(part) for part in parts if part.isdigit()]
        sign = _PRINTED_SIGNS[parts[1]]
        spun = len(numbers) * now.progress
        turn = _wheel_turn(numbers, spun)
        centre = (MIDDLE, 392)
        canvas.stamp(_wheel, centre, turn=turn)
        for place in range(POCKETS):
            canvas.text(str(place + 1), around(centre, 78, place * _POCKET - turn), 13, CREAM)
        canvas.stamp(_pointer, (MIDDLE, 292))
        landed = int(spun + 0.2)
        for place, number in enumerate(numbers[:landed]):
            x = MIDDLE + 84 * (place - (len(numbers) - 1) / 2)
            canvas.stamp(_ball, (x, 524))
            canvas.text(str(number), (x - 1, 524), 21, INK)
            if place:
                canvas.text(sign, (x - 42, 523), 26, GOLD)


def _wheel_turn(numbers: list[int], spun: float) -> float:
    """Give the wheel's angle after so many spins, each of which stops at the next number."""
    stops = [1, *numbers]
    spin = min(int(spun), len(numbers) - 1)
    travel = (stops[spin + 1] - stops[spin]) % POCKETS or POCKETS
    return (stops[spin] - 1 + travel * eased(spun - spin, 0, 0.8)) * _POCKET


# The sticks and the grid

_CELL = 66


@sprite(18, 140)
def _stick(canvas: Canvas, is_last: bool) -> None:
    colour = (224, 84, 64) if is_last else (236, 200, 140)
    canvas.rect((0, 0, 0, 80), (-3, -62, 11, 130), 5)
    canvas.rect(shade(colour, 0.78), (-6, -66, 11, 130), 5)
    canvas.rect(colour, (-6, -66, 8, 128), 4)


def _stick_x(place: int) -> float:
    """Give a stick's position. They lie in groups of five, to be counted at a glance."""
    return MIDDLE - 186 + 18 * place + 10 * (place // 5)


class Sticks(Picture[NimBoard]):
    opening_seconds = 0.7
    answer_seconds = 1.3
    advice = "Click the sticks or a button, or type how many."

    def label(self, choice: str) -> str:
        return f"Take {choice}"

    def targets(self) -> list[Button]:
        """List the sticks that can be clicked. A click takes one and those to its right."""
        right = _stick_x(self.board.sticks - 1) + 10
        buttons = []
        for choice in self.board.choices:
            left = _stick_x(self.board.sticks - int(choice)) - 10
            buttons.append(Button((left, 358, right - left, 148), choice, look=Look.AREA))
        return buttons

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        board = self.board
        masters_end = board.sticks + board.master_took
        laid = masters_end + board.taken
        if not board.answers:
            laid = round(board.sticks * now.progress)
        for place in range(laid):
            away = 0.0  # The player's sticks slide down, and then the master's slide up.
            if place >= masters_end:
                away = eased(now.progress, 0, 0.45)
            elif place >= board.sticks:
                away = -eased(now.progress, 0.55, 1)
            at = (_stick_x(place), 432 + 110 * away)
            canvas.stamp(_stick, at, place == 0, opacity=1 - abs(away))
        if not now.is_settled:
            return
        if board.sticks:
            canvas.text(f"{board.sticks} left", (MIDDLE, 528), 20, CREAM)
        elif board.won:
            canvas.stamp(_stick, (MIDDLE, 360), True, turn=84)
            canvas.text("The last stick is the master's.", (MIDDLE, 440), 20, CREAM)
        else:
            canvas.stamp(_stick, (MIDDLE, 520), True, turn=84)
            canvas.text("The last stick is yours.", (MIDDLE, 440), 20, CREAM)


def _cell_centre(cell: int) -> Point:
    row, column = divmod(cell - 1, 3)
    return MIDDLE + _CELL * (column - 1), 439 + _CELL * (row - 1)


@sprite(250, 250)
def _tiles(canvas: Canvas) -> None:
    canvas.rect((0, 0, 0, 80), (-102, -101, 214, 214), 12)
    canvas.rect(shade(WOOD, 0.9), (-107, -107, 214, 214), 12)
    for row in (-1, 0, 1):
        for column in (-1, 0, 1):
            canvas.rect(PARCHMENT, (column * _CELL - 30, row * _CELL - 30, 60, 60), 7)


@sprite(60, 60)
def _mark(canvas: Canvas, is_players: bool) -> None:
    if is_players:
        for side in (-1, 1):
            canvas.line(BLUE, (-18, side * 18), (18, side * -18), 9)
    else:
        canvas.ring(RED, (0, 0), 24, 8)


class Grid(Picture[GridBoard]):
    answer_seconds = 0.9
    has_buttons = False
    advice = "Click a cell, type its number, or use the arrows and Enter."

    def targets(self) -> list[Button]:
        buttons = []
        for cell in CELLS:
            x, y = _cell_centre(cell)
            buttons.append(Button((x - 32, y - 32, 64, 64), str(cell), look=Look.AREA))
        return buttons

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        board = self.board
        canvas.stamp(_tiles, _cell_centre(5))
        for cell, mark in zip(CELLS, board.grid, strict=True):
            x, y = _cell_centre(cell)
            shown = 1.0
            if cell == board.master_cell:
                shown = eased(now.progress, 0.5, 0.9)
            elif self.latest_answer == str(cell):
                shown = eased(now.progress, 0, 0.25)
            if cell in board.line and now.is_settled:
                canvas.rect(GOLD, (x - 30, y - 30, 60, 60), 7)
            if mark == FREE or not shown:
                canvas.text(str(cell), (x, y), 20, FADED_INK)
            else:
                canvas.stamp(_mark, (x, y - 24 * (1 - shown)), mark == PLAYER, opacity=shown)


# The shells and the dice

_SPACING = 132
_SWAPS = ((1, 2), (2, 3), (1, 3), (1, 2), (2, 3), (1, 3))
_PIP_PAIRS = {2: (1, -1), 4: (1, 1), 6: (1, 0)}  # Each pair of pips shows from that face up.


@sprite(128, 112)
def _shell(canvas: Canvas) -> None:
    colour = (250, 196, 172)
    hinge = (0, 42)
    canvas.polygon(shade(colour, 0.8), [(-24, 50), (-16, 26), (16, 26), (24, 50)])
    for rib in (-3, 3, -2, 2, -1, 1, 0):
        tip = around(hinge, 78 - 3 * abs(rib), rib * 15)
        for tint, radius in ((shade(colour, 0.72), 12.5), (shade(colour, 1 - abs(rib) / 30), 11)):
            sides = [around(tip, radius, rib * 15 + side) for side in (-90, 90)]
            canvas.polygon(tint, [hinge, *sides])
            canvas.oval(tint, tip, radius)


@sprite(110, 34)
def _shadow(canvas: Canvas) -> None:
    canvas.oval((0, 0, 0, 70), (0, 0), 52, 15)


def _shell_x(shell: float) -> float:
    return MIDDLE + _SPACING * (shell - 2)


class Shells(Picture[ShellBoard]):
    opening_seconds = 2.4
    answer_seconds = 1.0
    advice = "Click a shell, or type its number."
    cloth = (34, 66, 112)

    def label(self, choice: str) -> str:
        return f"Shell {choice}"

    def targets(self) -> list[Button]:
        return [
            Button((_shell_x(shell) - 64, 400, 128, 146), str(shell), look=Look.AREA)
            for shell in SHELLS
        ]

    def _lift(self, shell: int, progress: float) -> float:
        """Say how high a shell is lifted, from 0 to 1."""
        if self.latest_answer == str(shell):
            return eased(progress, 0, 0.6)
        if shell == self.board.key:
            return eased(progress, 0.6, 1)
        if str(shell) in self.board.answers:
            return 1.0
        return 0.0

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        shuffled = 0.0 if self.board.answers else now.progress
        for shell in SHELLS:
            x, y = _shell_in_shuffle(shell, shuffled)
            lift = self._lift(shell, now.progress)
            canvas.stamp(_shadow, (x, y + 38))
            if shell == self.board.key:
                draw_key(canvas, (x, y - 4 + 32 * lift), 56)
            canvas.stamp(_shell, (x, y - 66 * lift), turn=12 * lift)
            if self.board.answers or now.is_settled:
                canvas.text(str(shell), (_shell_x(shell), 530), 20, CREAM)


def _shell_in_shuffle(shell: int, progress: float) -> Point:
    """Give a shell's position. The shuffle is the same every time, so it gives nothing away."""
    swap, share = divmod(progress * len(_SWAPS), 1)
    share = eased(share, 0, 1)
    left, right = _SWAPS[int(swap) % len(_SWAPS)]
    swerve = 30 * sin(pi * share)
    if shell == left:
        return _shell_x(left + (right - left) * share), 456 + swerve
    if shell == right:
        return _shell_x(right + (left - right) * share), 456 - swerve
    return _shell_x(shell), 456


@sprite(84, 84)
def _die(canvas: Canvas, face: int, colour: Colour, pips: Colour) -> None:
    canvas.rect(shade(colour, 0.7), (-34, -34, 70, 70), 13)
    canvas.rect(colour, (-35, -35, 67, 66), 12)
    spots = []
    if face % 2:
        spots.append((0, 0))
    for least, (x, y) in _PIP_PAIRS.items():
        if face >= least:
            spots += [(x, y), (-x, -y)]
    for x, y in spots:
        canvas.oval(pips, (18 * x - 1.5, 18 * y - 2), 6.5)


class Dice(Picture[DiceBoard]):
    answer_seconds = 1.8
    advice = "Click your dice, or press space."

    def targets(self) -> list[Button]:
        return [Button((MIDDLE - 50, 446, 196, 98), ROLL, look=Look.AREA)]

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        board = self.board
        players_end = 0.5 if board.masters_throw else 1.0
        rows = (
            ("The master", board.masters_throw, 384, RED, CREAM, eased(now.progress, 0.5, 1)),
            ("You", board.players_throw, 495, CREAM, INK, eased(now.progress, 0, players_end)),
        )
        for owner, throw, y, colour, pips, rolled in rows:
            canvas.text(owner, (MIDDLE - 64, y), 19, CREAM, align=1)
            for place, direction in enumerate((1, -1)):
                x = MIDDLE + 4 + 90 * place
                if throw is None or not rolled:
                    canvas.stamp(_die, (x, y), 0, colour, pips)
                    canvas.text("?", (x - 1, y), 32, shade(colour, 0.7))
                    continue
                to_go = 1 - rolled
                tumbles_left = int(to_go * 11)
                face = (throw[place] - 1 + tumbles_left * direction) % SIX + 1
                if face == SIX and not to_go:
                    canvas.rect(GOLD, (x - 41, y - 41, 83, 83), 17)
                bounce = 34 * abs(sin(to_go * 3 * pi)) * to_go
                at = (x + 26 * sin(to_go * pi), y - bounce)
                canvas.stamp(_die, at, face, colour, pips, turn=720 * to_go * direction)


# Père Fouras in his watchtower, and the treasure room


@sprite(340, 160)
def _book(canvas: Canvas) -> None:
    canvas.polygon(shade(RED, 0.6), [(-148, -64), (148, -64), (166, 74), (-166, 74)])
    for side in (-1, 1):
        page = [(0, -60), (30, -72), (138, -68), (155, 62), (36, 58), (0, 68)]
        canvas.polygon(shade(PARCHMENT, 0.8), [(side * x, y + 5) for x, y in page])
        canvas.polygon(PARCHMENT, [(side * x, y) for x, y in page])
    canvas.line(FADED_INK, (0, -58), (0, 68), 2)
    canvas.text("?", (-76, 0), 84, DARK_GOLD)


class Watchtower(Picture[Board]):
    opening_seconds = 2.2
    types_question = True
    keeper = fouras
    cloth = (70, 48, 96)

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        """Draw the book in which each guess is noted, and the key that is at stake."""
        guesses = self.board.answers
        canvas.stamp(_book, (MIDDLE, 418))
        for line in range(TRIES):
            y = 384 + 32 * line
            canvas.rect((206, 184, 140), (MIDDLE + 18, y + 12, 116, 1.5))
            if line < len(guesses):
                width = canvas.text(guesses[line], (MIDDLE + 76, y), 17, INK, 116)
                is_right = self.board.won and line == len(guesses) - 1
                if not is_right:
                    canvas.rect(RED, (MIDDLE + 73 - width / 2, y, width + 6, 2))
        if self.board.won is None:
            draw_key(canvas, (MIDDLE, 522), 84)


@sprite(440, 40)
def _plaque(canvas: Canvas, rim: Colour, face: Colour) -> None:
    canvas.rect(rim, (-216, -18, 432, 36), 8)
    canvas.rect(face, (-214, -16, 428, 32), 7)


class Vault(Picture[ClueBoard]):
    """This shows the gold behind its gate, above a plaque for each clue."""

    opening_seconds = 1.5
    answer_seconds = 0.6
    types_question = True

    def __init__(self, board: ClueBoard) -> None:
        super().__init__(board)
        if board.won:
            self.seconds = 2.0

    def draw(self, canvas: Canvas, now: Moment) -> None:
        canvas.backdrop(paint_vault)
        raised = 0.0
        if self.board.won:
            raised = eased(now.progress, 0, 1)
            coins = round(16 * now.progress)
            rain_coins(canvas, (MIDDLE - 100, 140, 200, 190), now.clock * 2, coins)
        self._draw_gate(canvas, raised)
        for x in (48, 472):
            draw_torch(canvas, (x, 200), now.clock)
        for place in range(CLUES_NEEDED):
            at = (MIDDLE, 406 + 40 * place)
            canvas.stamp(_plaque, at, (84, 80, 84), IRON)
            canvas.text("?", at, 18, shade(CREAM, 0.6))
            opacity = self._clue_opacity(place, now.progress)
            if opacity:
                canvas.stamp(_plaque, at, DARK_GOLD, PARCHMENT, opacity=opacity)
            if opacity > 0.5:
                canvas.text(self.board.clues[place], at, 20, INK, 410)

    def _clue_opacity(self, place: int, progress: float) -> float:
        if place >= len(self.board.clues):
            return 0.0
        if not self.board.answers:
            return eased(progress * FIRST_CLUES, place, place + 1)
        is_new = self.board.won is None and place == len(self.board.clues) - 1
        return progress if is_new else 1.0

    def _draw_gate(self, canvas: Canvas, raised: float) -> None:
        left, top, width, height = VAULT
        radius = width / 2
        foot = top + height - raised * (height - 50)
        for across in range(-125, 126, 25):
            head = top + radius - sqrt(radius**2 - across**2)
            if head < foot:
                canvas.rect(IRON, (left + radius + across - 3, head, 6, foot - head))
                canvas.rect((104, 104, 116), (left + radius + across - 3, head, 1.5, foot - head))
        for rise in (26, 116, 206):
            y = foot - rise
            if y > top:
                half = sqrt(radius**2 - max(top + radius - y, 0) ** 2)
                canvas.rect(IRON, (left + radius - half, y, 2 * half, 7))


# Which challenge has which picture

_PICTURES: dict[str, type[Picture[Any]]] = {
    "factorial": FactorialSlate,
    "prime": NumberLine,
    "roulette": Wheel,
    "nim": Sticks,
    "tic-tac-toe": Grid,
    "shells": Shells,
    "dice": Dice,
    "riddle": Watchtower,
    "treasure": Vault,
}


def picture_of(challenge: str, board: Board) -> Picture[Any]:
    """Give a challenge's own picture, or else a slate for a sum, or else the empty table."""
    if challenge in _PICTURES:
        return _PICTURES[challenge](board)
    if isinstance(board, SumBoard):
        return Slate(board)
    return Picture(board)

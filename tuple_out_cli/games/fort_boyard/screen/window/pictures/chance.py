"""The shells and the dice."""

from math import pi, sin

from tuple_out_cli.games.fort_boyard.challenges.chance import (
    ROLL,
    SHELLS,
    SIX,
    DiceBoard,
    ShellBoard,
)
from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    Canvas,
    Colour,
    phase,
    shade,
    sprite,
)
from tuple_out_cli.games.fort_boyard.screen.window.palette import CREAM, GOLD, INK, RED
from tuple_out_cli.games.fort_boyard.screen.window.pictures.picture import MIDDLE, Picture
from tuple_out_cli.games.fort_boyard.screen.window.props import around, key
from tuple_out_cli.games.fort_boyard.screen.window.scene import Button, Look, Moment

_SPACING = 132
_SWAPS = ((1, 2), (2, 3), (1, 3), (1, 2), (2, 3), (1, 3))
_PIP_PAIRS = {2: (1, -1), 4: (1, 1), 6: (1, 0)}  # a pair that shows from this face up


@sprite(128, 112)
def _shell(canvas: Canvas) -> None:
    colour, hinge = (250, 196, 172), (0, 42)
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
        answers = self.board.answers
        if answers[-1:] == (str(shell),):
            return phase(progress, 0, 0.6)
        if shell == self.board.key:
            return phase(progress, 0.6, 1)
        return float(str(shell) in answers)

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        # The shuffle is for show, and the same every time: it cannot give the key away.
        swap, share = divmod(0 if self.board.answers else now.progress * len(_SWAPS), 1)
        pair, share = _SWAPS[int(swap) % len(_SWAPS)], phase(share, 0, 1)
        for shell in SHELLS:
            other = sum(pair) - shell if shell in pair else shell
            x = _shell_x(shell + (other - shell) * share)
            y = 456 + 30 * sin(pi * share) * ((other > shell) - (other < shell))
            lift = self._lift(shell, now.progress)
            canvas.stamp(_shadow, (x, y + 38))
            if shell == self.board.key:
                key(canvas, (x, y - 4 + 32 * lift), 56)
            canvas.stamp(_shell, (x, y - 66 * lift), turn=12 * lift)
            if self.board.answers or now.progress == 1:
                canvas.text(str(shell), (_shell_x(shell), 530), 20, CREAM)


@sprite(84, 84)
def _die(canvas: Canvas, face: int, colour: Colour, pips: Colour) -> None:
    canvas.rect(shade(colour, 0.7), (-34, -34, 70, 70), 13)
    canvas.rect(colour, (-35, -35, 67, 66), 12)
    spots = [(0, 0)] if face % 2 else []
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
        own_end = 0.5 if board.masters_throw else 1.0
        rows = (
            ("The master", board.masters_throw, 384, RED, CREAM, phase(now.progress, 0.5, 1)),
            ("You", board.players_throw, 495, CREAM, INK, phase(now.progress, 0, own_end)),
        )
        for owner, throw, y, colour, pips, rolled in rows:
            canvas.text(owner, (MIDDLE - 64, y), 19, CREAM, align=1)
            for place in (0, 1):
                x = MIDDLE + 4 + 90 * place
                if throw is None or not rolled:
                    canvas.stamp(_die, (x, y), 0, colour, pips)
                    canvas.text("?", (x - 1, y), 32, shade(colour, 0.7))
                    continue
                left = 1 - rolled
                face = (throw[place] - 1 + int(left * 11) * (1 + 4 * place)) % SIX + 1
                if face == SIX and not left:
                    canvas.rect(GOLD, (x - 41, y - 41, 83, 83), 17)
                at = (x + 26 * sin(left * pi), y - 34 * abs(sin(left * 3 * pi)) * left)
                canvas.stamp(_die, at, face, colour, pips, turn=720 * left * (-1) ** place)

"""What the scenes inside the fort share: the bar along the top, and asking for a move."""

from collections.abc import Hashable

import msgspec

from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.games.fort_boyard.engine import View, read_move
from tuple_out_cli.games.fort_boyard.game import GAME
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen.window.canvas import WIDTH, Canvas
from tuple_out_cli.games.fort_boyard.screen.window.palette import CREAM, DARK_GOLD, GOLD, NIGHT
from tuple_out_cli.games.fort_boyard.screen.window.props import key
from tuple_out_cli.games.fort_boyard.screen.window.scene import HELP, QUIT, Button, Scene
from tuple_out_cli.games.fort_boyard.screen.wording import key_count

_EMPTY_SLOT = (72, 80, 98)


class IndoorScene(Scene):
    def __init__(self, place: Hashable, view: View, rules: Rules) -> None:
        super().__init__(place)
        self.view, self.rules = view, rules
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

    def draw_bar(self, canvas: Canvas, keys_to_come: int = 0) -> None:
        """A key that is still being won does not show yet."""
        canvas.rect(NIGHT, (0, 0, WIDTH, 52))
        canvas.rect(DARK_GOLD, (0, 52, WIDTH, 2))
        canvas.text("FORT BOYARD", (16, 27), 21, GOLD, align=0)
        if self.rules.challenge is not None:
            canvas.text("Practice", (210, 27), 16, CREAM, align=0)
            return
        held = sum(self.view.keys) - keys_to_come
        canvas.text(key_count(held, self.rules), (210, 27), 16, CREAM, align=0)
        for slot in range(self.rules.keys):
            key(canvas, (332 + 40 * slot, 26), 42, GOLD if slot < held else _EMPTY_SLOT, turn=35)

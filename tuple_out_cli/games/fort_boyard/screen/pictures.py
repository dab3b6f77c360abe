"""The adventure as a terminal shows it: doors, keys and a drawing of each challenge."""

from rich.text import Text

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.fort_boyard.challenge import Board
from tuple_out_cli.games.fort_boyard.engine import DOORS, View
from tuple_out_cli.games.fort_boyard.screen import wording
from tuple_out_cli.games.fort_boyard.screen.drawings import KEY, draw
from tuple_out_cli.games.fort_boyard.screen.screen import AdventureScreen
from tuple_out_cli.ui.terminal import Part, show_table, text


class PictureScreen(AdventureScreen):
    def _keys(self, won: int, missing: int = 0) -> Text:
        return text((f"{KEY} " * won, "bold yellow"), (("." * len(KEY) + " ") * missing, "dim"))

    def show_team(self, view: View) -> None:
        rows: list[list[Part]] = [
            [self.name(seat), wording.role(view, seat), counted(keys, "key"), self._keys(keys)]
            for seat, keys in enumerate(view.keys)
        ]
        show_table(self.terminal, [""] * 4, rows, left=range(4))

    def show_doors(self, view: View) -> None:
        self.terminal.heading("The courtyard", note=wording.key_count(sum(view.keys), self.rules))
        if won := sum(view.keys):
            self.say(self._keys(won, self.rules.keys - won))
        rows: list[list[Part]] = [
            [
                text((f"[{place}] ", "bold cyan"), self.spelled(wording.DOOR_NAMES[kind])),
                (wording.behind_door(kind, view, self.rules), "dim"),
            ]
            for place, kind in enumerate(DOORS, 1)
            if self.rules.challenges_of(kind)
        ]
        show_table(self.terminal, ["", ""], rows, left=(0, 1))
        self.show_choices([])

    def show_board(self, board: Board) -> None:
        draw(board, self.terminal)

"""One simple line for each event, for screen readers and logs."""

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.fort_boyard.challenge import Board
from tuple_out_cli.games.fort_boyard.challenges.tic_tac_toe import FREE, GridBoard
from tuple_out_cli.games.fort_boyard.challenges.treasure import ClueBoard
from tuple_out_cli.games.fort_boyard.engine import DOORS, View
from tuple_out_cli.games.fort_boyard.screen import wording
from tuple_out_cli.games.fort_boyard.screen.screen import AdventureScreen


class PlainScreen(AdventureScreen):
    def show_team(self, view: View) -> None:
        for seat, keys in enumerate(view.keys):
            self.say(self.name(seat), f", {wording.role(view, seat)}: {counted(keys, 'key')}.")

    def show_doors(self, view: View) -> None:
        self.say(f"The team has {wording.key_count(sum(view.keys), self.rules)}.")
        names = {kind: self.spelled(wording.DOOR_NAMES[kind]) for kind in view.doors}
        self.show_choices([(str(DOORS.index(kind) + 1), name) for kind, name in names.items()])

    def show_board(self, board: Board) -> None:
        if isinstance(board, GridBoard):
            cells = [str(cell) if mark == FREE else mark for cell, mark in enumerate(board.grid, 1)]
            self.say(f"Rows: {', '.join(' '.join(cells[row : row + 3]) for row in (0, 3, 6))}.")
        elif isinstance(board, ClueBoard):
            self.say(f"Clues: {'; '.join(board.clues)}.")

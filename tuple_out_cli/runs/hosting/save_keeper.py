"""Keeping one game's save up to date. A disk that fails in mid-game does not end the game."""

from collections.abc import Sequence

from tuple_out_cli.core.errors import reason
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.match import AnyMatch
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.saves import Save, saves_folder
from tuple_out_cli.runs.commands import resume_command


class SaveKeeper:
    def __init__(self, save: Save, game: AnyGame, match: AnyMatch, flags: Sequence[str]) -> None:
        """`flags` are what the command that resumes it needs beside the id."""
        self.save, self._flags = save, flags
        self._game, self._match = game, match
        self._on_disk: tuple[int, int] | None = None
        self.failure: str | None = None

    def revise(self) -> None:
        """Something other than a new move or roll has changed the game."""
        del self.save.moves[len(self._match.moves) :]
        self._on_disk = None

    def keep(self) -> bool:
        """Save the game as it stands, and say whether that worked."""
        save = self.save
        save.moves += map(self._game.write_move, self._match.moves[len(save.moves) :])
        if (progress := (len(save.moves), len(save.rolls or ()))) != self._on_disk:
            try:
                save.write()
            except OSError as error:
                self.failure = (
                    f"Cannot save the game in {visible(saves_folder())}: {reason(error)}."
                )
                return False
            self._on_disk, self.failure = progress, None
        return True

    def advice(self) -> str:
        """Save once more, and say how to come back."""
        if self.keep():
            return f"The game is saved. To go on:\n  {resume_command(self.save, *self._flags)}"
        return f"{self.failure} Its latest moves are lost."

"""What stands between a person and a word to guess: it forgives, and it hints.

The engine judges to the letter, and so a record means the same in every release. The referee makes
the move that a person meant, or none.
"""

from dataclasses import dataclass
from typing import Self

from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.text import counted, listed, quote, spelled
from tuple_out_cli.games.fort_boyard.challenge import Board, Guess
from tuple_out_cli.games.fort_boyard.engine import State
from tuple_out_cli.games.fort_boyard.likeness import Likeness, gist, is_list, likeness
from tuple_out_cli.games.fort_boyard.words import bare_words, is_among, read_words

_COMMANDS = ("help", "hint", "q", "quit")
_LETTERS_KEPT_BACK = 1


@dataclass(frozen=True)
class Referee:
    deal: Guess[Board]
    board: Board

    @classmethod
    def of(cls, state: State) -> Self | None:
        """The referee of a word that is still to be guessed, in a game that has one."""
        if state.forgiving and isinstance(state.deal, Guess) and state.view.board.won is None:
            return cls(state.deal, state.view.board)
        return None

    def as_command(self, text: str) -> str:
        """The text, with a slash in front if it is a command and not the answer."""
        word = text.strip().lower()
        return f"/{word}" if word in _COMMANDS and not is_among(word, self.deal.right()) else text

    def read(self, text: str) -> str:
        """The guess to play. A `MoveError` says why there is none, and costs no try."""
        guess, right = read_words(text), self.deal.right()
        if is_among(guess, right):
            return guess
        closest = max(right, key=lambda answer: likeness(guess, answer))
        if (how_like := likeness(guess, closest)) is Likeness.SAME:
            return closest
        if is_list(guess):
            raise UnreadableMoveError("One guess at a time, please. That cost no try.")
        if how_like is Likeness.NEAR:
            raise UnreadableMoveError(
                f"{quote(gist(guess))} is nearly it! Check the spelling. That cost no try."
            )
        return self.deal.read(guess, self.board)

    def hint(self) -> str:
        """The answer's length and, for each miss that brought no clue, one of its ends."""
        words = bare_words(self.deal.right()[0])
        letters = "".join(words).upper()
        size = counted(len("".join(words)), "letter" if letters.isalpha() else "character")
        size = f"{size} in {spelled(len(words))} words" if len(words) > 1 else size
        misses = len(self.board.answers) if self.deal.hints_after_a_miss else 0
        ends = [f"starts with {letters[:1]}", f"ends with {letters[-1:]}"]
        told = [f"has {size}", *ends[: min(misses, len(letters) - _LETTERS_KEPT_BACK)]]
        return f"Hint: the answer {listed(told)}."

    def hint_for_a_miss(self) -> str:
        return self.hint() if self.board.answers and self.deal.hints_after_a_miss else ""

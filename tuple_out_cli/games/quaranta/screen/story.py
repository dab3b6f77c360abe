"""What has happened in a hand, as lines to show. A live story holds only what all may see."""

from collections.abc import Callable

from rich.text import Text

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.quaranta.engine import Moved, Penalized, Reshuffled, Step
from tuple_out_cli.games.quaranta.moves import Add, Discard, Lay, Move, Swap, Word
from tuple_out_cli.games.quaranta.screen.cards import (
    as_shown,
    label,
    labels,
    meld_label,
    wild_label,
)
from tuple_out_cli.games.quaranta.state import State
from tuple_out_cli.ui.terminal import Terminal, text


class Story:
    def __init__(self, terminal: Terminal, name: Callable[[int], Text], live: bool) -> None:
        self._terminal, self._name, self._live = terminal, name, live
        self._in_notation = terminal.plain or not live
        self._lines: list[Text] = []
        self._told = 0
        self._left_at: dict[int, int] = {}  # how long the story was when a seat last discarded
        self._seat = 0
        self._deeds: list[Text] = []  # of that seat, still to be joined into a line

    def add(self, step: Step) -> None:
        for event in step.events:
            match event:
                case Moved(seat, move):
                    self._add_move(seat, move, step.before)
                case Penalized(seat, cards):
                    price = counted(len(cards), "stock card")
                    shown = "" if self._live else f" ({' '.join(cards)})"
                    shown = as_shown(self._terminal, shown)
                    self._add_deed(seat, text(f"takes {price} for it{shown}"))
                case Reshuffled(stock):
                    self.end_line()
                    note = f"The discards are shuffled into a new stock of {len(stock)}."
                    self._lines.append(text((note, "dim")))

    def end_line(self) -> None:
        if not self._deeds:
            return
        name, deeds, self._deeds = self._name(self._seat), self._deeds, []
        if self._in_notation:
            self._lines.append(text(name, ": ", text("; ").join(deeds)))
        else:
            first = text(text(", ").join(deeds[:-1]), " and " if len(deeds) > 1 else "")
            self._lines.append(text(name, " ", first, deeds[-1], "."))

    def untold(self) -> list[Text]:
        """The finished lines that have not been asked for before."""
        lines, self._told = self._lines[self._told :], len(self._lines)
        return lines

    def since_turn_of(self, seat: int) -> list[Text]:
        return self._lines[self._left_at.get(seat, 0) :]

    def _add_move(self, seat: int, move: Move, before: State) -> None:
        if move is Word.PASS and not self._terminal.plain:
            return  # it would break nearly every turn into three lines or more
        if self._in_notation:
            note = as_shown(self._terminal, self._note(seat, move, before))
            self._add_deed(seat, text(as_shown(self._terminal, str(move)), (note, "dim")))
        else:
            self._add_deed(seat, self._phrase(seat, move, before))
        if isinstance(move, Discard):
            self.end_line()
            self._left_at[seat] = len(self._lines)

    def _add_deed(self, seat: int, deed: Text) -> None:
        if seat != self._seat:
            self.end_line()
        self._seat = seat
        self._deeds.append(deed)
        if self._terminal.plain:
            self.end_line()

    def _note(self, seat: int, move: Move, before: State) -> str:
        """What the notation leaves unsaid."""
        if move in (Word.TAKE, Word.BUY):
            return f" ({before.discards[-1]})"
        if move is Word.DRAW and not self._live:
            return f" ({before.stock[0]})"
        if isinstance(move, Lay):
            first, last = len(before.table) + 1, len(before.table) + len(move.melds)
            numbers = f"meld {first}" if first == last else f"melds {first} to {last}"
            return f" ({'' if before.opened[seat] else 'opens, '}{numbers})"
        return ""

    def _phrase(self, seat: int, move: Move, before: State) -> Text:
        terminal = self._terminal
        match move:
            case Word.TAKE | Word.BUY:
                return text(f"{move}s ", labels(terminal, before.discards[-1:]))
            case Word.UNDO:
                return text("takes that play back")
            case Lay(melds):
                verb = ("lays ", "") if before.opened[seat] else ("opens with ", "bold green")
                return text(verb, text(" / ").join(meld_label(terminal, meld) for meld in melds))
            case Add(face, number, as_joker):
                card = (wild_label if as_joker else label)(terminal, face)
                return text("adds ", card, f" to [{number}]")
            case Swap(face, number):
                return text("swaps ", label(terminal, face), f" for the joker in [{number}]")
            case Discard(face):
                return text("discards ", label(terminal, face))
        return text("draws")

"""This shows where a game stands: the contract, the players, the table, the piles and scores."""

from collections.abc import Callable

from rich.text import Text

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.quaranta.cards import by_rank
from tuple_out_cli.games.quaranta.rules import ALL_DOWN, contract_numbered, merit
from tuple_out_cli.games.quaranta.screen.labels import card_label, cards_label, meld_label, show_row
from tuple_out_cli.games.quaranta.state import HandResult, PastDiscard, View, totals
from tuple_out_cli.ui.terminal import NOTICE, Part, Terminal, show_table, text

_FEW_CARDS = 2  # The count stands out for a player who holds no more than this.
_BURIED_DISCARDS_SHOWN = 6
_HANDS_SHOWN = 8
_HANDS_SHOWN_IN_A_RACE = 4  # A race's sheet also needs room for each player's contract.


class PositionPanels:
    """Each panel shows one part of a view. None of them shows a seat's own cards."""

    def __init__(self, terminal: Terminal, name: Callable[[int], Text]) -> None:
        self._terminal = terminal
        self._name = name

    def show_contract(self, view: View) -> None:
        contract = view.contract
        demand = f"open with {contract.demand}"
        if view.is_open:
            demand = "you are open"
        show_row(self._terminal, "Contract", [text((contract.name, "bold"), f": {demand}")])

    def show_other_players(self, view: View) -> None:
        """Show how many cards each of the others holds, starting with the next to play."""
        seat_count = len(view.hand_sizes)
        seats = [(view.seat + step) % seat_count for step in range(1, seat_count)]
        show_row(self._terminal, "Others", [self._player_label(view, seat) for seat in seats])

    def _player_label(self, view: View, seat: int) -> Text:
        cards = view.hand_sizes[seat]
        style = NOTICE if cards <= _FEW_CARDS else ""
        label = text(self._name(seat), " ", (counted(cards, "card"), style))
        if len(set(view.contracts)) > 1:
            label.append(f", on {contract_numbered(view.contracts[seat]).name}")
        if view.opened[seat]:
            label.append(", open", "green")
        return label

    def show_table_melds(self, view: View) -> None:
        items = []
        for number, meld in enumerate(view.table, 1):
            items.append(text((f"[{number}] ", "cyan"), meld_label(self._terminal, meld)))
        show_row(self._terminal, "Table", items)

    def show_piles(self, view: View) -> None:
        """Show the top discard, a few of those under it, and the size of the stock."""
        terminal = self._terminal
        top, *buried = reversed(view.discards)
        items = [card_label(terminal, top)]
        if buried and not terminal.plain:
            shown = cards_label(terminal, buried[:_BURIED_DISCARDS_SHOWN])
            under = text(("under it: ", "dim"), shown)
            if len(buried) > _BURIED_DISCARDS_SHOWN:
                under.append(" ...", "dim")
            items.append(under)
        items.append(text((f"{counted(view.stock_size, 'card')} in the stock", "dim")))
        show_row(terminal, "Discard", items)

    def show_discards(self, view: View) -> None:
        """Show the whole pile, and what each player has discarded or is known to hold."""
        terminal = self._terminal
        self._show_whole_pile(view)
        for seat in range(len(view.hand_sizes)):
            facts = []
            own = [past for past in view.past_discards if past.seat == seat]
            if own:
                facts.append(text("discarded ", text(" ").join(map(self._discard_label, own))))
            known = by_rank(view.known_cards_of(seat))
            if known:
                facts.append(text("picked up and holds ", cards_label(terminal, known)))
            if facts:
                terminal.say_indented(self._name(seat), " ", text("; ").join(facts), ".")

    def _show_whole_pile(self, view: View) -> None:
        terminal = self._terminal
        pile = [card_label(terminal, card) for card in reversed(view.discards)]
        if terminal.plain:
            cards = text(" ").join(pile) if pile else text("none")
            show_row(terminal, "Pile, top first", [cards])
        else:
            note = "(top first)" if pile else "none"
            show_row(terminal, "Pile", [*pile, text((note, "dim"))], gap=1)

    def _discard_label(self, past: PastDiscard) -> Text:
        card = card_label(self._terminal, past.card)
        if past.taker is None:
            return card
        return text(card, " (to ", self._name(past.taker), ")")

    def show_score_sheet(self, view: View) -> None:
        """Show a row for each player, so that five long names fit. A race adds who is where."""
        scores = totals(view.sheet, len(view.contracts))
        if self._terminal.plain:
            self._say_totals(view, scores)
            return
        is_race = view.rules.race
        most_shown = _HANDS_SHOWN_IN_A_RACE if is_race else _HANDS_SHOWN
        skipped = max(len(view.sheet) - most_shown, 0)
        numbers = range(skipped + 1, len(view.sheet) + 1)
        headers = ["Hand", *map(str, numbers), "Total"]
        word_columns = [0]
        if is_race:
            word_columns.append(len(headers))
            headers.append("")
        best = max(scores, key=merit)
        rows = []
        for seat, score in enumerate(scores):
            row: list[Part] = [self._name(seat)]
            row += [_points_cell(result, seat) for result in view.sheet[skipped:]]
            is_leading = score == best and not is_race
            row.append((str(score), "bold green" if is_leading else "bold"))
            if is_race:
                row.append(_place_in_race(view, seat))
            rows.append(row)
        self._terminal.line()
        show_table(self._terminal, headers, rows, left=word_columns)

    def _say_totals(self, view: View, scores: tuple[int, ...]) -> None:
        entries = []
        for seat, score in enumerate(scores):
            entry = text(self._name(seat), f" {score}")
            if view.rules.race:
                entry.append(f" ({_place_in_race(view, seat)})")
            entries.append(entry)
        self._terminal.say("Totals: ", text(", ").join(entries), ".")


def _points_cell(result: HandResult, seat: int) -> Part:
    if result.out == seat:
        return ("out", "green")
    return f"{result.points[seat]:>3}"


def _place_in_race(view: View, seat: int) -> str:
    if view.contracts[seat] > ALL_DOWN.number:
        return "finished"
    return f"on {contract_numbered(view.contracts[seat]).name}"

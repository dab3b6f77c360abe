"""What a person can type now, the help, and the hint in words."""

from rich.text import Text

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.quaranta.bots.hand_cost import Outlook
from tuple_out_cli.games.quaranta.bots.steady import steady_move
from tuple_out_cli.games.quaranta.contracts import FORTY
from tuple_out_cli.games.quaranta.moves import Discard, Move, Word
from tuple_out_cli.games.quaranta.openings import openings, richest_melds
from tuple_out_cli.games.quaranta.pack import JOKER, by_rank
from tuple_out_cli.games.quaranta.plays import adds, swaps
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.state import Phase, View
from tuple_out_cli.screens.prompts import Choice
from tuple_out_cli.screens.quaranta.cards import label, labels
from tuple_out_cli.screens.terminal import Terminal, text

MOVES = {
    "draw, take": "the top of the stock, or the top discard (d, t)",
    "buy, pass": "answer an offer in another's turn (b, p)",
    "lay Jh Js / 4c 5c *=6c": "open, or lay new melds (l)",
    "add 7d 2": "add a card to meld 2 (a)",
    "swap 6c 2": "give 6c for the joker in meld 2 (s)",
    "undo": "take back a table play of this turn (u)",
    "discard 9s": "end your turn (d 9s)",
    "sort, scores": "order your cards by suit or rank; the score sheet",
    "show, hide": "your cards, at a shared keyboard",
    "rules": "how the game is played. A card is written 7d, 10h or Qs, a joker *",
    "hint, help, quit": "a good move; this help; save and leave (h, ?, q)",
}
CARD_NAMES = "A card is its rank and c, d, h or s: 7d, 10h, Qs. A joker is *."


def choices(terminal: Terminal, view: View, rules: Rules) -> list[Choice]:
    """The moves on offer. Only those of the play phase tell anything about the hand."""
    if view.phase is Phase.DRAW:
        return [("d", "draw"), ("t", text("take ", label(terminal, view.discards[-1])))]
    if view.phase is Phase.BUY:
        price = f" and {counted(rules.buy_penalty, 'stock card')}" if rules.buy_penalty else ""
        return [("b", text("buy ", label(terminal, view.discards[-1]), price)), ("p", "pass")]
    offered: list[Choice] = []
    if not view.is_open:
        offered.append(("lay CARDS", f"open, like: lay {view.contract.example}"))
    elif not view.just_opened:
        if len(view.hand) > 3:
            offered.append(("lay CARDS", "lay a meld"))
        if add := min(adds(view), key=lambda add: add.as_joker, default=None):
            offered.append(
                (str(add), f"add {'a joker ' if add.as_joker else ''}to meld {add.number}")
            )
        if swap := next(swaps(view), None):
            offered.append((str(swap), "win the joker"))
    if view.can_undo:
        offered.append(("u", "undo"))
    return [*offered, ("d CARD", f"discard, like: d {by_rank(discardable(view))[0]}")]


def show_hint(terminal: Terminal, view: View, rules: Rules) -> None:
    move = steady_move(view, rules)
    parts = [_reason(terminal, view, move), text("Type: ", (str(move), "bold cyan"))]
    if terminal.plain:
        terminal.say(text(" ").join(parts))
    else:
        terminal.flow(parts, gap=1)  # keeps the move in one piece


def _reason(terminal: Terminal, view: View, move: Move) -> Text:
    if isinstance(move, Word):
        top = view.discards[-1]
        if move in (Word.DRAW, Word.PASS):
            return text(label(terminal, top), " does too little for your hand.")
        if top == JOKER:
            return text("A joker is always worth having.")
        if not view.is_open and _completes_contract(view):
            return text(label(terminal, top), f" completes your {view.contract.name}.")
        return text(label(terminal, top), " goes well with your cards.")
    if not isinstance(move, Discard):
        return text("You can play." if view.is_open else "You can open.")
    if len(view.hand) == 1:
        return text("Your last card takes you out.")
    return text(_standstill(terminal, view), " ", label(terminal, move.card), " is of least use.")


def _completes_contract(view: View) -> bool:
    with_top = openings((*view.hand, view.discards[-1]), view.contract)
    return bool(with_top) and not openings(view.hand, view.contract)


def _standstill(terminal: Terminal, view: View) -> Text:
    """Why the hint is a discard."""
    if view.is_open:
        return text("You play on next turn." if view.just_opened else "Nothing is worth playing.")
    if view.contract is FORTY:
        worth = sum(meld.worth for meld in richest_melds(view.hand))
        return text(f"You cannot open yet: your best melds are worth {worth}.")
    if kept := Outlook(view, view.hand).kept:
        return text("You cannot open yet. Build on ", labels(terminal, kept), ".")
    return text("You cannot open yet.")

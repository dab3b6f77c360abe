"""What a person can type now, and the help."""

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.quaranta.pack import by_rank
from tuple_out_cli.games.quaranta.plays import adds, swaps
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.screen.cards import as_shown, label
from tuple_out_cli.games.quaranta.state import Phase, View
from tuple_out_cli.ui.prompts import Choice
from tuple_out_cli.ui.terminal import Terminal, text

MOVES = {
    "draw, take": "the top of the stock, or the top discard (d, t)",
    "buy, pass": "answer an offer in another's turn (b, p)",
    "pass all, offers": "decline every offer in this hand; be asked again",
    "lay Jh Js / 4c 5c *": "open, or lay new melds (l). This joker is 6c, or say *=6c",
    "add 7d 8d 2": "add one card or more to meld 2 (a)",
    "swap 6c 2": "give 6c for the joker in meld 2 (s)",
    "undo": "take back a table play of this turn (u)",
    "discard 9s": "end your turn (d 9s)",
    "sort, scores": "order your cards by suit or rank; the score sheet",
    "discards": "the earlier discards, and who took which",
    "show, hide": "your cards, at a shared keyboard",
    "rules": "how the game is played. A card is written 7d, Th or Qs, a joker *",
    "hint, help, quit": "a good move; this help; save and leave (h, ?, q)",
}
CARD_NAMES = "A card is its rank and c, d, h or s: 7d, Th, Qs. A joker is *."


def choices(terminal: Terminal, view: View) -> list[Choice]:
    """The moves on offer. Only those of the play phase tell anything about the hand."""
    if view.phase is Phase.DRAW:
        return [("d", "draw"), ("t", text("take ", label(terminal, view.discards[-1])))]
    if view.phase is Phase.BUY:
        penalty = view.rules.buy_penalty
        price = f" and {counted(penalty, 'stock card')}" if penalty else ""
        buy = text("buy ", label(terminal, view.discards[-1]), price)
        return [("b", buy), ("p", "pass"), ("pass all", "pass for the rest of this hand")]
    offered: list[Choice] = []
    if not view.is_open:
        offered.append(("lay CARDS", f"open, like: lay {view.contract.example}"))
    elif not view.just_opened:
        if len(view.hand) > 3:
            offered.append(("lay CARDS", "lay a meld"))
        if add := min(adds(view), key=lambda add: add.as_joker, default=None):
            offered.append(
                (
                    as_shown(terminal, str(add)),
                    f"add {'a joker ' if add.as_joker else ''}to meld {add.number}",
                )
            )
        if swap := next(swaps(view), None):
            offered.append((as_shown(terminal, str(swap)), "win the joker"))
    if view.can_undo:
        offered.append(("u", "undo"))
    example = as_shown(terminal, by_rank(discardable(view))[0])
    return [*offered, ("d CARD", f"discard, like: d {example}")]

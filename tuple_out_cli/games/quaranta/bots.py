"""The built-in bots. Neither remembers anything, so a resumed game goes on as it would have."""

from tuple_out_cli.core.chance import Purpose, game_key, splitmix
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.seats import Seat
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.games.quaranta.moves import Discard, Lay, Move, Word
from tuple_out_cli.games.quaranta.openings import openings
from tuple_out_cli.games.quaranta.plays import adds, swaps
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.search import melds_in
from tuple_out_cli.games.quaranta.state import Phase, View
from tuple_out_cli.games.quaranta.steady import steady_move

BOTS = ("bot:random", "bot:steady")


def simple_moves(view: View) -> list[Move]:
    """The legal moves, less undo and those that others add up to, such as laying two melds."""
    if view.phase is Phase.DRAW:
        return [Word.DRAW, Word.TAKE]
    if view.phase is Phase.BUY:
        return [Word.BUY, Word.PASS]
    moves: list[Move] = [Discard(card) for card in discardable(view)]
    if not view.is_open:
        moves += map(Lay, openings(view.hand, view.contract))
    elif not view.just_opened:
        moves += (Lay((meld,)) for meld in melds_in(view.hand) if len(meld.faces) < len(view.hand))
        moves += (*adds(view), *swaps(view))
    return moves


class RandomBot(Seat):
    """Any legal move, each as likely as the next."""

    def __init__(self) -> None:
        self._key = 0

    def sit(self, seed: int, number: int) -> None:
        self._key = game_key(seed, number, Purpose.BOTS)

    def choose(self, view: View) -> Move:
        moves, word = simple_moves(view), self._key
        for count in (len(view.sheet), view.turns, view.seat, len(view.hand), len(moves)):
            word = splitmix(word, count + 1)
        return moves[word % len(moves)]


class SteadyBot(Seat):
    """Works toward its contract, opens when it can, and buys only what helps."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def choose(self, view: View) -> Move:
        return steady_move(view, self._rules)


def make_bot(agent: str, rules: Rules) -> Seat:
    if agent not in BOTS:
        raise UsageError(f"Quaranta has no bot {quote(agent)}. Choose {listed(BOTS, 'or')}.")
    return SteadyBot(rules) if agent == "bot:steady" else RandomBot()

"""The built-in bots. Each needs only its view, so a resumed game goes on as it would have."""

from tuple_out_cli.core.chance import Purpose, game_key, splitmix
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import Seat
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.games.quaranta.bots.sharp import sharp_move
from tuple_out_cli.games.quaranta.bots.steady import steady_move
from tuple_out_cli.games.quaranta.legal_moves import simple_moves
from tuple_out_cli.games.quaranta.moves import Move
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.state import View

BOTS = ("bot:sharp", "bot:random", "bot:steady")


class RandomBot(Seat[View, Move]):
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


class SteadyBot(Seat[View, Move]):
    """Works toward its contract, opens when it can, and buys only what helps."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def choose(self, view: View) -> Move:
        return steady_move(view, self._rules)


class SharpBot(Seat[View, Move]):
    """Counts the cards that are gone, and minds what the others collect."""

    def choose(self, view: View) -> Move:
        return sharp_move(view)


def make_bot(agent: str, rules: Rules) -> Seat[View, Move]:
    if agent not in BOTS:
        raise UsageError(f"Quaranta has no bot {quote(agent)}. Choose {listed(BOTS, 'or')}.")
    if agent == "bot:sharp":
        return SharpBot()
    return SteadyBot(rules) if agent == "bot:steady" else RandomBot()

"""These are the built-in bots. Each needs only its view, so a resumed game goes on unchanged."""

from tuple_out_cli.core.chance import Purpose, game_key, splitmix
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import Seat
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.games.quaranta.bots.sharp import sharp_move
from tuple_out_cli.games.quaranta.bots.steady import steady_move
from tuple_out_cli.games.quaranta.cards import JOKER, by_suit
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.search import simple_moves
from tuple_out_cli.games.quaranta.state import Discard, Move, Phase, View, Word

_CARELESS_EVERY = 2  # In one turn of so many, `bot:easy` discards without looking.


class RandomBot(Seat[View, Move]):
    """This bot makes any legal move, each as likely as the next."""

    def __init__(self) -> None:
        self._game_key = 0

    def sit(self, seed: int, number: int) -> None:
        self._game_key = game_key(seed, number, Purpose.BOTS)

    def choose(self, view: View) -> Move:
        moves = simple_moves(view)
        # The lot follows from the position, so that the bot has no generator to save.
        lot = self._game_key
        for count in (len(view.sheet), view.turns, view.seat, len(view.hand), len(moves)):
            lot = splitmix(lot, count + 1)
        return moves[lot % len(moves)]


class EasyBot(Seat[View, Move]):
    """This bot lays what it can, but picks up no discard and is often careless with its own."""

    def choose(self, view: View) -> Move:
        if view.phase is Phase.DRAW:
            return Word.DRAW
        if view.phase is Phase.BUY:
            return Word.PASS
        move = steady_move(view)
        own_turn = view.turns // len(view.contracts)
        if isinstance(move, Discard) and own_turn % _CARELESS_EVERY == 0:
            cards = [card for card in by_suit(discardable(view)) if card != JOKER]
            if cards:
                return Discard(cards[view.turns % len(cards)])
        return move


class SteadyBot(Seat[View, Move]):
    def choose(self, view: View) -> Move:
        return steady_move(view)


class SharpBot(Seat[View, Move]):
    def choose(self, view: View) -> Move:
        return sharp_move(view)


_BOTS: dict[str, type[Seat[View, Move]]] = {
    "bot:sharp": SharpBot,
    "bot:steady": SteadyBot,
    "bot:easy": EasyBot,
    "bot:random": RandomBot,
}


def make_bot(agent: str) -> Seat[View, Move]:
    if agent not in _BOTS:
        raise UsageError(f"Quaranta has no bot {quote(agent)}. Choose {listed(_BOTS, 'or')}.")
    return _BOTS[agent]()

"""These are the built-in bots. Each needs only its view, so a resumed game goes on unchanged."""

from tuple_out_cli.core.chance import Purpose, game_key, splitmix
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import Seat
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.games.quaranta.bots.sharp import sharp_move
from tuple_out_cli.games.quaranta.bots.steady import steady_move
from tuple_out_cli.games.quaranta.search import simple_moves
from tuple_out_cli.games.quaranta.state import Move, View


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


class SteadyBot(Seat[View, Move]):
    def choose(self, view: View) -> Move:
        return steady_move(view)


class SharpBot(Seat[View, Move]):
    def choose(self, view: View) -> Move:
        return sharp_move(view)


_BOTS: dict[str, type[Seat[View, Move]]] = {
    "bot:sharp": SharpBot,
    "bot:random": RandomBot,
    "bot:steady": SteadyBot,
}


def make_bot(agent: str) -> Seat[View, Move]:
    if agent not in _BOTS:
        raise UsageError(f"Quaranta has no bot {quote(agent)}. Choose {listed(_BOTS, 'or')}.")
    return _BOTS[agent]()

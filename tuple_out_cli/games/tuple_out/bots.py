"""The built-in bots. Those that need the solver import it, and so NumPy, only when seated."""

from functools import lru_cache

from tuple_out_cli.core.chance import Purpose, game_key, splitmix
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.game import Report
from tuple_out_cli.core.seats import Seat
from tuple_out_cli.core.text import quote, suggest, whole_number
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.limits import require_solvable_turn, why_inexact
from tuple_out_cli.games.tuple_out.rules import STOP, Move, Rules, legal_moves

BOTS = ("bot:random", "bot:cautious", "bot:threshold:N", "bot:greedy", "bot:optimal")


class RandomBot(Seat):
    """Any legal move, each as likely as the next."""

    def __init__(self, rules: Rules) -> None:
        self._moves = lru_cache(256)(lambda hand: legal_moves(hand, rules))
        self._key = 0

    def sit(self, seed: int, number: int) -> None:
        self._key = game_key(seed, number, Purpose.BOTS)

    def choose(self, view: State) -> Move:
        moves = self._moves(view.hand)
        return moves[splitmix(self._key, view.rolls) % len(moves)]


class ThresholdBot(Seat):
    """Stops at so many points, and otherwise re-rolls every free die."""

    def __init__(self, enough: int) -> None:
        self._enough = enough

    def choose(self, view: State) -> Move:
        return STOP if view.hand.points >= self._enough else view.hand.free


class GreedyBot(Seat):
    """Plays for the most expected points this turn."""

    def __init__(self, rules: Rules) -> None:
        require_solvable_turn(rules)
        from tuple_out_cli.games.tuple_out.turn_graph import turn_graph
        from tuple_out_cli.games.tuple_out.turn_solver import greedy_play

        graph = turn_graph(rules)
        choices = zip(graph.hands, graph.moves, greedy_play(graph).policy[0].tolist(), strict=True)
        self._moves: dict[Move, Move] = {hand.dice: moves[best] for hand, moves, best in choices}

    def choose(self, view: State) -> Move:
        return self._moves[view.hand.dice]


class OptimalBot(Seat):
    """Plays for the best chance to win."""

    def __init__(self, rules: Rules, players: int) -> None:
        require_solvable_turn(rules)
        from tuple_out_cli.games.tuple_out.advisor import advisor_for

        self.advisor = advisor_for(rules, players)
        if not self.advisor.outlook.exact:
            self.caveat = f"bot:optimal plays an approximation here: {why_inexact(players)}."

    def prepare(self, report: Report, patience: float) -> None:
        self.advisor.outlook.solve(report)

    def choose(self, view: State) -> Move:
        return self.advisor.best_move(view.position, view.hand.dice)


def make_bot(agent: str, rules: Rules, players: int) -> Seat:
    match agent.split(":"):
        case ["bot", "random"]:
            return RandomBot(rules)
        case ["bot", "cautious"]:
            return ThresholdBot(0)
        case ["bot", "greedy"]:
            return GreedyBot(rules)
        case ["bot", "optimal"]:
            return OptimalBot(rules, players)
        case ["py" | "exec", *_]:
            from tuple_out_cli.games.tuple_out.own_bots import OwnBot

            return OwnBot(agent, rules)
        case ["bot", "threshold", *rest]:
            enough = whole_number(":".join(rest))
            if enough is None or enough < 0:
                raise UsageError(
                    f"{quote(agent)} needs the points to stop at, as in bot:threshold:12."
                )
            return ThresholdBot(enough)
    raise UsageError(f"There is no bot {quote(agent)}. {suggest(agent, BOTS)}")

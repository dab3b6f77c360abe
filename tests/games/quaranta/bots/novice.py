"""A stand-in for a child, which plans nothing and shares no judgement with the bots."""

import random

from tuple_out_cli.core.match import Match, Seat
from tuple_out_cli.games.quaranta.engine import Engine
from tuple_out_cli.games.quaranta.game import GAME
from tuple_out_cli.games.quaranta.search import simple_moves
from tuple_out_cli.games.quaranta.state import Discard, Phase, Word


def friends(card, hand):
    """Count the cards of the same rank, and the neighbours in the same suit."""
    if card == "*":
        return len(hand)
    order = "A23456789TJQKA"
    others = [other for other in set(hand) if other not in (card, "*")]
    same_rank = sum(other[0] == card[0] for other in others)
    beside = [other for other in others if other[0] + card[0] in order + order[::-1]]
    return same_rank + sum(other[1] == card[1] for other in beside)


class Novice(Seat):
    """It takes a card with two friends, makes any play, and discards a card with the fewest."""

    def __init__(self, seed):
        self.lots = random.Random(seed)

    def choose(self, view):
        if view.phase is Phase.BUY:
            return Word.PASS
        if view.phase is Phase.DRAW:
            return Word.TAKE if friends(view.discards[-1], view.hand) > 1 else Word.DRAW
        moves = simple_moves(view)
        self.lots.shuffle(moves)
        plays = [move for move in moves if not isinstance(move, Discard)]
        return plays[0] if plays else min(moves, key=lambda move: friends(move.card, view.hand))


def count_wins(agent, rival, games, rules):
    """Count the wins of one player against another, who take turns to start."""
    won = 0
    for seed in range(games):
        seats = [
            Novice(seed) if name == "novice" else GAME.bot(f"bot:{name}", rules, 2)
            for name in (agent, rival)
        ]
        own_seat = seed % 2
        if own_seat:
            seats.reverse()
        match = Match(Engine(rules, 2), lambda seed=seed: GAME.seeded_chance(rules, seed, 1, {}))
        list(match.steps(seats))
        won += match.engine.outcome(match.state).results[own_seat] == "win"
    return won

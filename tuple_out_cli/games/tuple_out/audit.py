"""The kinds of mistake that cost a bot most against perfect play, over a run of games."""

from dataclasses import dataclass
from functools import lru_cache

from tuple_out_cli.core.game import Json
from tuple_out_cli.games.tuple_out.advisor import Advisor
from tuple_out_cli.games.tuple_out.engine import Position
from tuple_out_cli.games.tuple_out.history import decisions
from tuple_out_cli.games.tuple_out.review import Mistake, find_mistake
from tuple_out_cli.games.tuple_out.rules import Dice, Move
from tuple_out_cli.games.tuple_out.wording import name_move

KINDS_LISTED = 5
_NAMES = ("the first player", "the second player")


@dataclass
class _Kind:
    worst: Mistake
    count: int = 0
    cost: float = 0.0


class MistakeAudit:
    def __init__(self, advisor: Advisor) -> None:
        self._advisor = advisor
        self._games = 0
        self._kinds: dict[str, _Kind] = {}
        self._judge = lru_cache(50_000)(self._find)

    def add(self, line: bytes, seat: int) -> None:
        """Look at the moves of one seat in a two-player game's record."""
        self._games += 1
        for position, dice, move in decisions(line, len(_NAMES)):
            if position.seat == seat and (found := self._judge(position, dice, move)):
                label, mistake = found
                kind = self._kinds.setdefault(label, _Kind(mistake))
                kind.count += 1
                kind.cost += mistake.played.cost
                if mistake.played.cost > kind.worst.played.cost:
                    kind.worst = mistake

    def costliest(self) -> list[Json]:
        kinds = sorted(self._kinds.items(), key=lambda item: -item[1].cost)[:KINDS_LISTED]
        return [
            {
                "kind": label,
                "count": kind.count,
                "cost_per_game": kind.cost / self._games,
                "worst": kind.worst.as_json(),
                "example": _example(kind.worst),
            }
            for label, kind in kinds
        ]

    def _find(self, position: Position, dice: Dice, move: Move) -> tuple[str, Mistake] | None:
        graph = self._advisor.graph
        hand = graph.hands[graph.index[dice]]
        mistake = find_mistake(self._advisor, position, dice, move, _NAMES) if hand.free else None
        if mistake is None:
            return None
        better = mistake.better.move
        if not move or not better:
            deed = "Re-rolls when it should stop" if move else "Stops when it should re-roll"
        elif len(move) != len(better):
            deed = f"Re-rolls too {'many' if len(move) > len(better) else 'few'} dice"
        else:
            deed = "Re-rolls the wrong dice"
        if mistake.better.expected_points < mistake.played.expected_points:
            return f"{deed}, ignoring the scores", mistake
        return f"{deed}, with {'no' if hand.free == dice else 'some'} dice fixed", mistake


def _example(mistake: Mistake) -> str:
    seat, _, scores = mistake.position
    dice = " ".join(map(str, mistake.dice))
    return (
        f"holding {dice} with {scores[seat]} against {scores[1 - seat]}, "
        f"it chose to {name_move(mistake.played.move)}; better to {name_move(mistake.better.move)}"
    )

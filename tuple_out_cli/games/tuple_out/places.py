"""The engine keeps dice sorted, but on a table each die stays where it fell.

A place is only for showing. Moves and records name dice by their faces.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tuple_out_cli.games.tuple_out.engine import Rolled, Step
from tuple_out_cli.games.tuple_out.rules import Dice, Move


class PlacedDie(NamedTuple):
    face: int
    is_thrown: bool  # The latest roll threw this die, and left the others lying.


def latest_dice(steps: Sequence[Step]) -> list[PlacedDie]:
    """Lay out the dice of the latest turn among these steps, as they lie after its latest roll."""
    rolls = []
    rerolled = []
    for step in reversed(steps):
        event = step.events[0]
        if isinstance(event, Rolled):
            rolls.append(event.hand.dice)
            if not step.before.hand.dice:  # Nothing lay on the table, so the turn began here.
                break
        elif step.move:
            rerolled.append(step.move)
    return place_dice(rolls[::-1], rerolled[::-1])


def place_dice(rolls: Sequence[Dice], rerolled: Sequence[Move]) -> list[PlacedDie]:
    """Lay out a turn's dice from left to right, as they lie after the last of its rolls.

    The turn is given as a record spells it: all the dice after each roll, and the moves between
    the rolls. A last move whose dice have not fallen yet changes nothing.
    """
    table = [PlacedDie(face, is_thrown=True) for face in rolls[0]]
    for move, roll in zip(rerolled, rolls[1:], strict=False):
        table = _after_reroll(table, move, roll)
    return table


def _after_reroll(table: Sequence[PlacedDie], move: Move, roll: Dice) -> list[PlacedDie]:
    """Pick up the dice of a move, and let the new ones fall into the gaps."""
    to_pick_up = list(move)
    kept = Counter(die.face for die in table) - Counter(move)
    fallen = (Counter(roll) - kept).elements()
    after = []
    for die in table:
        if die.face in to_pick_up:
            to_pick_up.remove(die.face)
            after.append(PlacedDie(next(fallen), is_thrown=True))
        else:
            after.append(PlacedDie(die.face, is_thrown=False))
    return after

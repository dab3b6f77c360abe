"""The engine keeps dice sorted, but on a table each die stays where it fell.

A place is only for showing. Moves and records name dice by their faces.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tuple_out_cli.games.tuple_out.engine import Rolled, Step
from tuple_out_cli.games.tuple_out.rules import Dice, Hand, Rules, is_fixed


class PlacedDie(NamedTuple):
    face: int
    is_thrown: bool  # The latest roll threw this die, and left the others lying.


def latest_dice(steps: Sequence[Step]) -> list[PlacedDie]:
    """Lay out the dice of the latest turn among these steps, as they lie after its latest roll."""
    first = len(steps) - 1
    while steps[first].before.hand.dice:  # A turn begins with nothing on the table.
        first -= 1
    table: list[PlacedDie] = []
    for step in steps[first:]:
        event = step.events[0]
        if isinstance(event, Rolled):
            table = _after_roll(table, step.before.kept, event.thrown)
    return table


def _after_roll(table: Sequence[PlacedDie], kept: Dice, thrown: Dice) -> list[PlacedDie]:
    """Leave the kept dice lying, and let the thrown ones fall into the gaps."""
    after = [PlacedDie(face, is_thrown=True) for face in thrown]
    to_leave = list(kept)
    for index, die in enumerate(table):
        if die.face in to_leave:
            to_leave.remove(die.face)
            after.insert(index, PlacedDie(die.face, is_thrown=False))
    return after


def look_of(face: int, hand: Hand, rules: Rules) -> Literal["free", "fixed", "out"]:
    """Say how the dice that show this face are marked."""
    if hand.dice.count(face) >= rules.tuple_at:
        return "out"
    if not hand.tupled_out and is_fixed(face, hand.dice, rules):
        return "fixed"
    return "free"

"""A player's figures take a short cut through a record, which must change nothing."""

import json
import re

import msgspec
import pytest

from tests.games.tuple_out.strategies import rules_of
from tuple_out_cli import api
from tuple_out_cli.games.tuple_out.turn_figures import TurnFigures


def figures_or_fault(line, rules):
    figures = TurnFigures()
    try:
        figures.add(line.encode(), 1, rules)
    except (msgspec.DecodeError, ValueError) as error:
        return str(error), figures.counts()
    return figures.result()


@pytest.mark.parametrize("keys", [{"target": 20}, {"turns": 2, "max_rolls": 2}])
def test_a_record_reads_alike_with_and_without_spaces_whichever_number_is_changed(keys):
    rules = rules_of(**keys)
    (game,) = api.play(["ana=bot:random", "bo=bot:random"], games=1, seed=1, **keys)
    line = json.dumps(game, separators=(",", ":"))
    lines = [line, line.replace('"seed"', '"play_off":[{}],"seed"')]
    for number in re.compile("[0-9]+").finditer(line, line.index('"turns":[')):
        for other in ("0", "1", "7", "null"):
            lines.append(line[: number.start()] + other + line[number.end() :])
    for each in lines:
        spaced = json.dumps(json.loads(each))
        assert figures_or_fault(each, rules) == figures_or_fault(spaced, rules)
    own_turns = [turn for turn in game["turns"] if turn["player"] == 1]
    assert figures_or_fault(line, rules).best_turn == max(turn["points"] for turn in own_turns)

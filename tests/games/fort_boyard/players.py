"""Players who work each answer out from what is on view, with none of the rules' own code."""

import json
import math
import re
from fractions import Fraction
from pathlib import Path

from tuple_out_cli.core.match import Match, Seat
from tuple_out_cli.games import fort_boyard
from tuple_out_cli.games.fort_boyard.engine import Phase, read_move
from tuple_out_cli.games.fort_boyard.game import GAME
from tuple_out_cli.games.fort_boyard.rules import Rules

RIDDLES, CODES = (
    json.loads(Path(fort_boyard.__file__).with_name(name).read_text())
    for name in ("riddles.json", "clues.json")
)


def right_answer(view):
    """Give the best answer, which wins wherever luck plays no part."""
    board = view.board
    name = view.challenge.name
    numbers = [int(digits) for digits in re.findall(r"\d+", board.question)]
    if name == "factorial":
        return str(math.prod(range(1, numbers[0] + 1)))
    if name == "equation":
        factor, rest = re.search(r"if (-?\d*)x (. \d+)", board.question).groups()
        a = int(factor + "1" if factor in ("", "-") else factor)
        return str(Fraction(-int(rest.replace(" ", "")), a))
    if name == "prime":
        return str(min((7, 11, 13, 17, 19, 23), key=lambda prime: abs(prime - numbers[0])))
    if name == "roulette":
        results = {"+": sum(numbers), "-": 2 * numbers[0] - sum(numbers), "x": math.prod(numbers)}
        return str(results[board.formula.split()[1]])
    if name == "nim":
        return str((board.sticks - 1) % 4 or 1)
    if name == "riddle":
        return next(each["answers"][0] for each in RIDDLES if each["question"] == board.question)
    if name == "treasure":
        return next(each["word"] for each in CODES if set(board.clues) <= set(each["clues"]))
    return board.choices[-1]


def wrong_answer(view):
    """Give an answer that is read, and that loses wherever luck plays no part."""
    if view.board.choices:
        return view.board.choices[0]
    return str(9001 + len(view.board.answers))


class Tourist:
    """This player tries each door and sends each member in turn, and may botch the code word."""

    def __init__(self, wins=True):
        self._wins = wins
        self._visits = 0

    def __call__(self, view):
        if view.phase is Phase.DOOR:
            self._visits += 1
            return str((self._visits - 1) % 4 + 1)
        if view.phase is Phase.WHO:
            return str(self._visits % len(view.keys) + 1)
        botches = view.challenge.name == "treasure" and not self._wins
        return wrong_answer(view) if botches else right_answer(view)


class Typist(Seat):
    def __init__(self, player):
        self._player = player
        self.typed = []

    def choose(self, view):
        self.typed.append(self._player(view))
        return read_move(self.typed[-1], view)


def rehearse(player, seed, rules=None, size=2, **setup):
    """Play an adventure on the engine alone, and give the match and the lines that were typed."""
    rules = rules or Rules()
    typist = Typist(player)
    setup = {"team": {"professions": ["adventurer"] * size}} | setup
    match = Match(GAME.engine(rules, size), lambda: GAME.seeded_chance(rules, seed, 1, setup))
    match.play([typist] * size)
    return match, "".join(f"{line}\n" for line in typist.typed)

"""A short game of any kind. Its folder's sample.py gives the PLAYERS, FLAGS and `answer`."""

import random
from importlib import import_module

from tests.harness import run, saves
from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.match import CHANCE, Seat
from tuple_out_cli.table.resume import run_of
from tuple_out_cli.table.saves import read_save
from tuple_out_cli.table.table import Table


class Typist(Seat):
    def __init__(self, sample, game, rules, seed):
        self.sample, self.game, self.rules = sample, game, rules
        self.rng, self.typed = random.Random(seed), []

    def choose(self, view):
        self.typed.append(self.sample.answer(view, self.rules, self.rng))
        return self.game.read_move(self.typed[-1], view, self.rules)


class ShortGame:
    """A game's command line, and answers that play it to the end."""

    def __init__(self, name, seed):
        self.sample = sample = import_module(f"tests.games.{name.replace('-', '_')}.sample")
        self.game = load_game(name)
        self.command = (
            f"{self.game.command} --players {sample.PLAYERS} {sample.FLAGS} --seed {seed}"
        )
        assert run(self.command).code == 1
        (path,) = saves()
        self.run = run_of(read_save(path))
        path.unlink()
        typist = Typist(sample, self.game, self.run.rules, seed)
        with Table(self.run) as table:
            self.match = table.start(1)
            seats = [table.bots.get(player, typist) for player in self.run.players]
            self.steps = list(self.match.steps(seats))
        actors = [step.actor for step in self.steps]
        self._by_person = [seats[actor] is typist for actor in actors if actor != CHANCE]
        self.answers = [f"{line}\n" for line in typist.typed]

    def play(self, flags=""):
        return run(f"{self.command} {flags}", typed="".join(self.answers))

    def answers_left(self):
        """What is still to be typed in the one saved game."""
        (path,) = saves()
        return "".join(self.answers[sum(self._by_person[: len(read_save(path).moves)]) :])

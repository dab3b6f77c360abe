"""A short game of any kind. Its folder's sample.py gives the PLAYERS, FLAGS and `answer`."""

import random
from importlib import import_module

from tests.harness import run, saves
from tuple_out_cli.core.match import CHANCE, Match
from tuple_out_cli.core.seats import Seat
from tuple_out_cli.games import load_game, package_name
from tuple_out_cli.records.saves import read_save


class Typist(Seat):
    def __init__(self, sample, game, rules, seed):
        self.sample, self.game, self.rules = sample, game, rules
        self.rng, self.typed = random.Random(seed), []

    def choose(self, view):
        self.typed.append(self.sample.answer(view, self.rules, self.rng))
        return self.game.read_move(self.typed[-1], view, self.rules)


class Sitting:
    """A game's command line, and answers that play it to the end."""

    def __init__(self, name, seed):
        sample = import_module(f"tests.games.{package_name(name)}.sample")
        self.game = load_game(name)
        self.command = (
            f"{self.game.command} --players {sample.PLAYERS} {sample.FLAGS} --seed {seed}"
        )
        assert run(self.command).code == 1
        (path,) = saves()
        table = read_save(path).run()
        path.unlink()
        typist = Typist(sample, self.game, table.rules, seed)
        with table.bots() as bots:
            for bot in bots.values():
                bot.sit(seed, 1)
            match = Match(self.game.engine(table.rules, len(table.players)), table.chance(1))
            actors = []
            seats = [bots.get(player, typist) for player in table.players]
            match.play(seats, lambda step: actors.append(step.before.actor))
        self._by_person = [seats[actor] is typist for actor in actors if actor != CHANCE]
        self.answers = [f"{line}\n" for line in typist.typed]

    def play(self, flags=""):
        return run(f"{self.command} {flags}", typed="".join(self.answers))

    def answers_left(self):
        """What is still to be typed in the one saved game."""
        (path,) = saves()
        return "".join(self.answers[sum(self._by_person[: len(read_save(path).moves)]) :])

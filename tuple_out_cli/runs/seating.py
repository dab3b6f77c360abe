"""The one way to seat a run's players, start its matches and turn them into records."""

import dataclasses
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.match import AnyMatch, Chance, GameEngine, Match
from tuple_out_cli.core.seats import AnySeat, Player
from tuple_out_cli.records.record import RecordMaker
from tuple_out_cli.runs.run import AnyRun

if TYPE_CHECKING:
    from tuple_out_cli.core.programs.program import Program


class Seating:
    """A run's bots, ready to play until this is closed."""

    def __init__(self, run: AnyRun) -> None:
        self.run = run
        self._engines: dict[int, GameEngine[Any, Any, Any, Any, Any]] = {}
        self._orders: dict[int, list[AnySeat]] = {}
        self._records = RecordMaker(run.game, run.variant, run.rules)
        self.bots: dict[Player, AnySeat] = {}
        self.private_random: AbstractContextManager[None] = nullcontext()
        if run.functions:
            from tuple_out_cli.core.programs.program import PrivateRandom

            self.private_random = PrivateRandom()
        programs = _programs(run) if run.has_own_bots and run.game.takes_own_bots else {}
        with ExitStack() as stack:
            for player in run.bench or run.players:
                if not player.is_person:
                    self.bots[player] = (
                        run.game.own_bot(player.agent, programs[player], run.rules)
                        if player in programs
                        else run.game.bot(player.agent, run.rules, len(run.players))
                    )
                    stack.callback(self.bots[player].leave)
            for bot in self.bots.values():
                bot.largest_head_start = run.largest_head_start
                bot.prepare()
            self.close = stack.pop_all().close
        self._seat(run)

    def _seat(self, run: AnyRun) -> None:
        self.run = run
        self._playing = [self.bots[player] for player in run.players if player in self.bots]
        self._orders.clear()

    def call_up(self, players: tuple[Player, ...]) -> None:
        """Let these, from the bench, play the next games."""
        self._seat(dataclasses.replace(self.run, players=players))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def caveats(self) -> list[str]:
        return list(dict.fromkeys(bot.caveat for bot in self.bots.values() if bot.caveat))

    def start(self, number: int, ask: Chance[Any, object] | None = None) -> AnyMatch:
        """Game `number`, before its first step. `ask` finds out what fell on a real table."""
        run = self.run
        for bot in self._playing:
            bot.sit(run.seed, number)
        if run.script is None:
            deal = partial(run.game.seeded_chance, run.rules, run.seed, number, run.setup)
        else:
            run.script.start_game()
            deal = partial(run.game.scripted_chance, run.rules, run.script, ask)
        key = run.starter(number) if run.largest_head_start else 0
        if key not in self._engines:
            self._engines[key] = run.game.engine_from(run.rules, run.starts(number))
        return Match(self._engines[key], deal)

    def hand_over(self, player: Player, heir: Player, number: int) -> None:
        """Give a seat to a person or a built-in bot, from game `number` on."""
        run = self.run
        if not heir.is_person:
            self.bots[heir] = bot = run.game.bot(heir.agent, run.rules, len(run.players))
            bot.prepare()
            bot.sit(run.seed, number)
        players = tuple(heir if each == player else each for each in run.players)
        self._seat(dataclasses.replace(run, players=players))

    def seats(self, number: int, person: AnySeat | None = None) -> list[AnySeat]:
        """The seats in the order of play of game `number`. `person` moves for all the people."""
        if person is None:
            if (starter := self.run.starter(number)) not in self._orders:
                players = self.run.in_order(self.run.players, number)
                self._orders[starter] = [self.bots[player] for player in players]
            return self._orders[starter]
        return [
            self.bots.get(player, person) for player in self.run.in_order(self.run.players, number)
        ]

    def play(self, number: int) -> AnyMatch:
        """Game `number`, played to its end by bots."""
        with self.private_random:
            match = self.start(number)
            match.play(self.seats(number))
        return match

    def tell(self, record: bytes) -> None:
        """Let the bots that ask for it have a finished game's record."""
        with self.private_random:
            for bot in self._playing:
                bot.hear(record)

    def rewind(self, match: AnyMatch, number: int, moves: int) -> None:
        """Go back to just after so many moves. Own bots see them again, to draw the same lots."""
        if not self.run.has_own_bots:
            match.rewind(moves)
            return
        kept, players = match.moves[:moves], self.run.in_order(self.run.players, number)
        match.rewind(0)
        for bot in self.bots.values():
            bot.sit(self.run.seed, number)
        for move in kept:
            match.settle()
            if (player := players[match.state.actor]).runs_code:
                self.bots[player].choose(match.view(match.state.actor))
            match.push(move)

    def record(self, game_id: str, number: int, match: AnyMatch, more: Json | None = None) -> bytes:
        """`more` holds any keys beyond those that every record has."""
        run = self.run
        seed = run.seed if run.script is None else None
        players = run.in_order(run.players, number)
        starts = run.starts(number) if run.largest_head_start else ()
        return self._records.line(game_id, seed, number, players, starts, match, more or {})


def _programs(run: AnyRun) -> "dict[Player, Program]":
    """The code behind each own bot. None of it runs before a game."""
    from tuple_out_cli.core.programs.command import CommandProgram
    from tuple_out_cli.core.programs.program import FunctionProgram
    from tuple_out_cli.core.programs.python_file import PythonProgram, SharedRandom

    programs: dict[Player, Program] = {}
    shared = SharedRandom()
    for player in run.bench or run.players:
        kind, _, rest = player.agent.partition(":")
        if player in run.functions:
            programs[player] = FunctionProgram(run.functions[player])
        elif kind == "py":
            programs[player] = PythonProgram(rest, run.bot_timeout, shared, bool(run.bench))
        elif kind == "exec":
            programs[player] = CommandProgram(rest, run.bot_timeout, bool(run.bench))
    return programs

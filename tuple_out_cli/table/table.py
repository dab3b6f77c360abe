"""A table seats a run's players, starts its matches and turns them into records."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.match import AnyEngine, AnyMatch, AnySeat, Chance, Match
from tuple_out_cli.core.players import HeadStarts, Player
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.record import RecordMaker, entries_of
from tuple_out_cli.table.run import AnyRun

if TYPE_CHECKING:
    from tuple_out_cli.core.programs.program import Program


class Table:
    """A run with its bots seated, ready to play until this is closed."""

    def __init__(self, run: AnyRun) -> None:
        self.run = run
        self.bots: dict[Player, AnySeat] = {}
        self._engines: dict[int, AnyEngine] = {}
        self._orders: dict[int, list[AnySeat]] = {}
        self._records = RecordMaker(run.variant)
        self.private_random: AbstractContextManager[None] = nullcontext()
        if run.roster.functions:
            from tuple_out_cli.core.programs.program import PrivateRandom

            self.private_random = PrivateRandom()
        programs = _programs(run)
        with ExitStack() as stack:
            for player in run.roster.everybody:
                if player.is_person:
                    continue
                if player in programs:
                    bot = run.game.own_bot(player.agent, programs[player], run.rules)
                else:
                    bot = run.game.bot(player.agent, run.rules, len(run.players))
                self.bots[player] = bot
                stack.callback(bot.leave)
            for bot in self.bots.values():
                bot.largest_head_start = run.roster.largest_head_start
                bot.prepare()
            self.close = stack.pop_all().close
        self.call_up(run.players)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call_up(self, players: tuple[Player, ...]) -> None:
        """Let these players, who may be from the bench, play the next games."""
        self.run = self.run.with_players(players)
        self._playing = [self.bots[player] for player in players if player in self.bots]
        self._orders.clear()

    def take_in(self, players: Sequence[Player], head_starts: HeadStarts) -> None:
        """Seat a larger company. Built-in bots know the table's size, so they are made afresh."""
        roster = replace(self.run.roster, players=tuple(players), head_starts=head_starts)
        self.run = replace(self.run, roster=roster)
        self.bots = {player: bot for player, bot in self.bots.items() if player.runs_code}
        self._engines.clear()
        self.call_up(roster.players)

    @property
    def caveats(self) -> list[str]:
        """List what a user should know of how the bots play, each thing once."""
        return list(dict.fromkeys(bot.caveat for bot in self.bots.values() if bot.caveat))

    def start(self, number: int, ask: Chance[Any, object] | None = None) -> AnyMatch:
        """Give game `number`, before its first step. `ask` finds out what fell on a real table."""
        game = self.run.variant.game
        rules = self.run.variant.rules
        roster = self.run.roster
        deals = self.run.deals
        for bot in self._playing:
            bot.sit(deals.seed, number)
        if deals.script is None:
            deal = partial(game.seeded_chance, rules, deals.seed, number, deals.setup)
        else:
            deals.script.start_game()
            deal = partial(game.scripted_chance, rules, deals.script, ask)
        # Engines differ only in the scores that they start from, so most runs need just one.
        starter = 0
        if roster.largest_head_start:
            starter = roster.starter(number)
        if starter not in self._engines:
            self._engines[starter] = game.engine_from(rules, roster.starts(number))
        return Match(self._engines[starter], deal)

    def seats(self, number: int) -> list[AnySeat]:
        """List the seats of a game between bots, in its order of play."""
        starter = self.run.roster.starter(number)
        if starter not in self._orders:
            players = self.run.roster.order_of_play(number)
            self._orders[starter] = [self.bots[player] for player in players]
        return self._orders[starter]

    def bot_for(self, player: Player, number: int) -> AnySeat:
        """Give a player's bot. One that has yet to sit, such as a stand-in, does so now."""
        if player not in self.bots:
            bot = self.run.game.bot(player.agent, self.run.rules, len(self.run.players))
            bot.largest_head_start = self.run.roster.largest_head_start
            bot.prepare()
            bot.sit(self.run.deals.seed, number)
            self.bots[player] = bot
            self._playing.append(bot)
        return self.bots[player]

    def play(self, number: int) -> AnyMatch:
        """Have the bots play game `number` to its end."""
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
        if not self.run.roster.has_own_bots:
            match.rewind(moves)
            return
        kept = match.moves[:moves]
        players = self.run.roster.order_of_play(number)
        match.rewind(0)
        for bot in self.bots.values():
            bot.sit(self.run.deals.seed, number)
        for move in kept:
            match.settle()
            player = players[match.state.actor]
            if player.runs_code:
                self.bots[player].choose(match.view(match.state.actor))
            match.push(move)

    def record(
        self,
        game_id: str,
        number: int,
        match: AnyMatch,
        more: Json | None = None,
        players: Sequence[Player] = (),
    ) -> bytes:
        """Make a finished game's record. `more` holds keys beyond those that all records have.

        `players` are in order of play, and are needed only if they are not the run's.
        """
        roster = self.run.roster
        deals = self.run.deals
        entries = entries_of(players or roster.order_of_play(number), match.outcome())
        if roster.largest_head_start:
            for entry, start in zip(entries, roster.starts(number), strict=True):
                entry.head_start = start
        if roster.folders:  # The path of a hand-in need not be UTF-8.
            for entry in entries:
                entry.agent = visible(entry.agent)
        seed = None
        if deals.script is None:
            seed = deals.seed
        return self._records.line(game_id, seed, number, entries, match.events, more or {})


def _programs(run: AnyRun) -> "dict[Player, Program]":
    """Give the code behind each own bot. None of it runs before a game."""
    roster = run.roster
    if not (roster.has_own_bots and run.game.takes_own_bots):
        return {}
    from tuple_out_cli.core.programs.command import CommandProgram
    from tuple_out_cli.core.programs.program import FunctionProgram
    from tuple_out_cli.core.programs.python_file import PythonProgram, SharedRandom

    programs: dict[Player, Program] = {}
    shared = SharedRandom()
    is_quiet = bool(roster.bench)  # What a whole class of bots prints would bury the standings.
    for player in roster.everybody:
        kind, _, rest = player.agent.partition(":")
        folder = roster.folders.get(player)
        if player in roster.functions:
            programs[player] = FunctionProgram(roster.functions[player])
        elif kind == "py":
            programs[player] = PythonProgram(rest, roster.bot_timeout, shared, is_quiet, folder)
        elif kind == "exec":
            programs[player] = CommandProgram(rest, roster.bot_timeout, is_quiet, folder)
    return programs

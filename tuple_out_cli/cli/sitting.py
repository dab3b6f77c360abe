"""Games that are shown as they are played: saved at each move, and recorded once."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from tuple_out_cli.cli.batch import again_advice
from tuple_out_cli.cli.resume import replay_command, resume_command
from tuple_out_cli.cli.table_options import TableOptions
from tuple_out_cli.core.errors import PlayerQuit, TupleOutError, reason
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import CHANCE, Match, Step
from tuple_out_cli.core.run import Run
from tuple_out_cli.core.seats import Player, Seat
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.batch import GameFailedError
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.news import broken_records
from tuple_out_cli.records.record import RecordMaker, new_id, read_head
from tuple_out_cli.records.saves import DamagedSaveError, Save, saves_folder
from tuple_out_cli.screens.game_screen import GameScreen, Person, Stage, open_screen
from tuple_out_cli.screens.record_stream import RecordStream
from tuple_out_cli.screens.terminal import warn

ScreenOpener = Callable[[Stage[Any]], GameScreen[Any]]
_USUAL_PACE = 0.6


class _Keeper:
    """Keeps one game's save up to date. A disk that fails in mid-game does not end the game."""

    def __init__(self, save: Save, run: Run, match: Match, flags: Sequence[str]) -> None:
        self.save, self._flags = save, flags
        self._run, self._match = run, match
        self._on_disk: tuple[int, int] | None = None
        self.failure: str | None = None

    def keep(self) -> bool:
        """Save the game as it stands, and say whether that worked."""
        save = self.save
        save.moves += map(self._run.game.write_move, self._match.moves[len(save.moves) :])
        if (progress := (len(save.moves), len(save.rolls or ()))) != self._on_disk:
            try:
                save.write()
            except OSError as error:
                self.failure = (
                    f"Cannot save the game in {visible(saves_folder())}: {reason(error)}."
                )
                return False
            self._on_disk, self.failure = progress, None
        return True

    def keep_or_warn(self) -> None:
        already_told = self.failure is not None
        if not self.keep() and not already_told:
            warn(f"{self.failure} You can play on, but finish before you leave.")

    def advice(self) -> str:
        """Save once more, and say how to come back."""
        if self.keep():
            return f"The game is saved. To go on:\n  {resume_command(self.save, *self._flags)}"
        return f"{self.failure} Its latest moves are lost."


class Sitting:
    def __init__(
        self,
        run: Run,
        options: TableOptions,
        log: Log | None,
        coach: bool = False,
        opener: ScreenOpener = open_screen,
    ) -> None:
        self._run, self._options, self._log = run, options, log
        self._coach, self._opener = coach, opener
        self._terminal = options.terminal()
        self._engine = run.game.engine(run.rules, len(run.players))

    def play(self, bots: dict[Player, Seat], resumed: Save | None = None) -> None:
        """Play the run's games, then rematches for as long as they are wanted."""
        run = self._run
        with RecordStream(self._options.output) as stream:
            for number in count(run.numbers.start):
                screen = self._opener(self._stage(number))
                people = Person(screen)
                players = run.in_order(run.players, number)
                seats = [bots.get(player, people) for player in players]
                for bot in bots.values():
                    bot.sit(run.seed, number)
                match = Match(self._engine, run.chance(number, screen.ask_chance))
                if not run.has_people:
                    line = self._watch_bots(match, seats, screen, number)
                elif not (line := self._host(match, seats, screen, number, resumed)):
                    return
                resumed, head = None, read_head(line)
                stream.write([line])
                screen.finish(head, broken_records(self._log.path, run, head) if self._log else [])
                if number + 1 not in run.numbers and not self._wants_rematch(screen, number + 1):
                    return

    def _stage(self, number: int) -> Stage[Any]:
        run, terminal, pace = self._run, self._terminal, self._options.pace
        if pace is None:
            pace = _USUAL_PACE if run.has_people and not terminal.plain else 0
        return Stage(
            terminal,
            run.game,
            run.variant,
            run.rules,
            run.in_order(run.players, number),
            run.starter(number),
            pace if terminal.is_tty else 0,
            self._coach,
            live=run.has_people,
            replay_command=replay_command(self._log.path) if self._log else None,
        )

    def _wants_rematch(self, screen: GameScreen[Any], number: int) -> bool:
        run = self._run
        can_deal = run.script is None or run.script.ask
        return (
            run.has_people and can_deal and screen.offer_rematch(run.players[run.starter(number)])
        )

    def _record_line(self, game_id: str, number: int, match: Match) -> bytes:
        return RecordMaker(self._run).line(
            game_id, number, match, self._engine.outcome(match.state)
        )

    def _watch_bots(
        self, match: Match, seats: Sequence[Seat], screen: GameScreen[Any], number: int
    ) -> bytes:
        """Play first and show afterwards, so that an endless game fails in seconds, unseen."""
        steps: list[Step] = []
        try:
            match.play(seats, steps.append)
        except TupleOutError as error:
            raise again_advice(GameFailedError(str(error), number), self._run) from error
        line = self._record_line(new_id(), number, match)
        if self._log:
            self._log.append([line])
        screen.introduce()
        for step in steps:
            screen.show(step)
        return line

    def _host(
        self,
        match: Match,
        seats: Sequence[Seat],
        screen: GameScreen[Any],
        number: int,
        resumed: Save | None,
    ) -> bytes:
        """Play a game with people in it. Gives its record, or nothing if it did not end here."""
        run = self._run
        log = self._log.path if self._log else None
        save = Save.of(resumed.id if resumed else new_id(), run, number, log)
        save.coach = self._coach
        earlier = self._catch_up(match, resumed) if resumed else []
        keeper = _Keeper(save, run, match, screen.resume_flags)
        if not keeper.keep():
            raise TupleOutError(
                f"{keeper.failure} Set TUPLE_OUT_HOME to a folder you can write to."
            )
        typists = {seat for seat, player in enumerate(screen.players) if player.is_person}
        typists |= {CHANCE} if run.asks_for_chance else set()

        def watch(step: Step) -> None:
            if step.before.actor in typists or step.after.actor in typists:
                keeper.keep_or_warn()
            screen.show(step)

        try:
            if number == run.numbers.start:
                screen.introduce()
            if resumed:
                screen.catch_up(earlier, match.state)
            match.play(seats, watch)
        except PlayerQuit:
            if not keeper.keep():
                raise TupleOutError(keeper.advice()) from None
            for sentence in keeper.advice().split("\n"):
                self._terminal.line(sentence)
            return b""
        except KeyboardInterrupt:
            warn(keeper.advice(), "Stopped")
            raise
        except TupleOutError as error:
            raise TupleOutError(f"{error}\n{keeper.advice()}") from error
        return self._record(self._record_line(save.id, number, match), keeper)

    def _catch_up(self, match: Match, save: Save) -> list[Step]:
        run = self._run
        steps: list[Step] = []
        seat = WrittenMoves(save.moves, run.game, run.rules)
        chance = match.chance
        if run.asks_for_chance:  # every roll before a saved move is saved too, so ask for none
            match.chance = run.chance(save.number)
        try:
            match.play([seat] * len(run.players), steps.append, until_moves=len(save.moves))
            if len(match.moves) < len(save.moves):
                raise TupleOutError("It has moves after the end of the game.")
        except TupleOutError as error:
            raise DamagedSaveError(save.path, error) from error
        match.chance = chance
        return steps

    def _record(self, line: bytes, keeper: _Keeper) -> bytes:
        try:
            is_new = self._log is None or self._log.append_once(keeper.save.id, line)
        except TupleOutError as error:
            if keeper.keep():
                raise TupleOutError(f"{error}\n{keeper.advice()}") from error
            raise TupleOutError(f"{error}\nHere is the game's record:\n {line.decode()}") from error
        keeper.save.remove()
        if not is_new:
            warn("This game was finished and recorded elsewhere, so that result stands.")
        return line if is_new else b""

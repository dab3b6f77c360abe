"""A game with people in it: shown as it is played, saved at each move, and recorded once."""

from tuple_out_cli.core.errors import PlayerQuit, TupleOutError
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import CHANCE, AnyStep
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.record import new_id
from tuple_out_cli.records.saves import DamagedSaveError, Save
from tuple_out_cli.runs.display import Display, Person
from tuple_out_cli.runs.resume import save_of
from tuple_out_cli.runs.save_keeper import SaveKeeper
from tuple_out_cli.runs.seating import Seating


class HostedGame:
    def __init__(
        self,
        seating: Seating,
        number: int,
        display: Display,
        log: Log | None,
        coach: bool,
        resumed: Save | None,
    ) -> None:
        self._seating, self._run, self._number = seating, seating.run, number
        self._display, self._log, self._resumed = display, log, resumed
        self._may_ask = False  # every roll before a saved move is saved too
        self._match = seating.start(number, self._ask_chance)
        save = save_of(
            resumed.id if resumed else new_id(), self._run, number, log.path if log else None
        )
        save.coach = coach
        self._keeper = SaveKeeper(save, self._run.game, self._match, display.resume_flags)

    def play(self) -> bytes | None:
        """Gives the game's record, or nothing if it did not end here."""
        keeper, display = self._keeper, self._display
        earlier = self._catch_up(self._resumed) if self._resumed else []
        if not keeper.keep():
            raise TupleOutError(
                f"{keeper.failure} Set TUPLE_OUT_HOME to a folder you can write to."
            )
        try:
            if self._number == self._run.numbers.start:
                display.introduce()
            if self._resumed:
                display.catch_up(earlier, self._match.state)
            self._play_on()
        except PlayerQuit:
            if not keeper.keep():
                raise TupleOutError(keeper.advice()) from None
            display.say_goodbye(keeper.advice())
            return None
        except KeyboardInterrupt:
            display.warn(keeper.advice(), "Stopped")
            raise
        except TupleOutError as error:
            raise TupleOutError(f"{error}\n{keeper.advice()}", tip=error.tip) from error
        return self._record()

    def _play_on(self) -> None:
        players = self._run.in_order(self._run.players, self._number)
        typists = {seat for seat, player in enumerate(players) if player.is_person}
        if self._run.asks_for_chance:
            typists.add(CHANCE)
        self._may_ask = True
        for step in self._match.steps(self._seating.seats(self._number, Person(self._display))):
            if step.before.actor in typists or step.after.actor in typists:
                self._keep_or_warn()
            self._display.show(step)

    def _ask_chance(self, state: object) -> object:
        if not self._may_ask:
            raise TupleOutError("Its dice stop before its moves do.")
        return self._display.ask_chance(state)

    def _keep_or_warn(self) -> None:
        keeper = self._keeper
        already_told = keeper.failure is not None
        if not keeper.keep() and not already_told:
            self._display.warn(f"{keeper.failure} You can play on, but finish before you leave.")

    def _catch_up(self, save: Save) -> list[AnyStep]:
        run, match = self._run, self._match
        steps = match.steps([WrittenMoves(save.moves, run.game, run.rules)] * len(run.players))
        earlier = []
        try:
            while len(match.moves) < len(save.moves):
                if match.is_over:
                    raise TupleOutError("It has moves after the end of the game.")
                earlier.append(next(steps))
        except TupleOutError as error:
            raise DamagedSaveError(save.path, error) from error
        return earlier

    def _record(self) -> bytes | None:
        keeper = self._keeper
        line = self._seating.record(keeper.save.id, self._number, self._match)
        try:
            is_new = self._log is None or self._log.append_once(keeper.save.id, line)
        except TupleOutError as error:
            if keeper.keep():
                raise TupleOutError(f"{error}\n{keeper.advice()}") from error
            raise TupleOutError(f"{error}\nHere is the game's record:\n {line.decode()}") from error
        keeper.save.remove()
        if not is_new:
            self._display.warn(
                "This game was finished and recorded elsewhere, so that result stands."
            )
        return line if is_new else None

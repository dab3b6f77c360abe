"""A game with people in it: shown as it is played, saved at each move, and recorded once."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import PlayerQuit, TupleOutError
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import CHANCE, AnyStep
from tuple_out_cli.core.seats import AnySeat, Player
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.saves import DamagedSaveError, Save
from tuple_out_cli.runs.hosting.display import Display, LeaveAsked, Person, UndoAsked
from tuple_out_cli.runs.hosting.save_keeper import SaveKeeper
from tuple_out_cli.runs.seating import Seating


class _Taken(NamedTuple):
    step: AnyStep
    values_used: int  # of the script's, before the step


class HostedGame:
    def __init__(self, seating: Seating, save: Save, display: Display, log: Log | None) -> None:
        self._seating, self._number = seating, save.number
        self._display, self._log = display, log
        self._may_ask = False  # every roll before a saved move is saved too
        self._match = seating.start(save.number, self._ask_chance)
        self._taken: list[_Taken] = []
        self._left: list[tuple[int, int, Player]] = []  # after how many steps, from where, and who
        self._script = script = seating.run.script or Script([])
        if seating.run.script:  # the two share one list, so typed dice are saved too
            save.rolls, save.ask_rolls = script.values, script.ask
        self._keeper = SaveKeeper(save, seating.run.game, self._match, display.resume_flags)

    def play(self, begin: Callable[[], None], is_resumed: bool) -> bytes | None:
        """Gives the game's record, or nothing if it did not end here. Its save is left behind.

        `begin` shows what comes before the game, once that is known to be sound and saved.
        """
        keeper, display = self._keeper, self._display
        absent_at = self._log.stamp() if self._log and not is_resumed else None
        self._catch_up(keeper.save)
        if not keeper.keep():
            raise TupleOutError(
                f"{keeper.failure} Set TUPLE_OUT_HOME to a folder you can write to."
            )
        try:
            begin()
            if is_resumed:
                display.catch_up([taken.step for taken in self._taken], self._match.state)
            while not self._play_on():
                keeper.revise()
                self._keep_or_warn()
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
        return self._record(absent_at)

    @property
    def _players(self) -> list[Player]:
        run = self._seating.run
        return run.in_order(run.players, self._number)

    def _typists(self) -> set[int]:
        people = {seat for seat, player in enumerate(self._players) if player.is_person}
        return people | {CHANCE} if self._script.ask else people

    def _steps(self, seats: Sequence[AnySeat]) -> Iterator[AnyStep]:
        used = self._script.used
        for step in self._match.steps(seats):
            self._taken.append(_Taken(step, used))
            used = self._script.used
            yield step

    def _play_on(self) -> bool:
        """Says whether the game reached its end, and was not changed under way."""
        typists, self._may_ask = self._typists(), True
        try:
            for step in self._steps(self._seating.seats(self._number, Person(self._display))):
                if step.before.actor in typists or step.after.actor in typists:
                    self._keep_or_warn()
                self._display.show(step)
            if self._script.ask:
                self._display.confirm_ending()
        except UndoAsked:
            self._undo(typists)
            return False
        except LeaveAsked as leaving:
            self._hand_over(leaving.seat)
            return False
        return True

    def _undo(self, typists: set[int]) -> None:
        typed = [
            place for place, taken in enumerate(self._taken) if taken.step.before.actor in typists
        ]
        if self._left and self._left[-1][0] > max(typed, default=-1):
            place, seat, person = self._left.pop()
            self._reseat(seat, person)
            if place == len(self._taken):
                return
        elif typed:
            place = typed[-1]
        else:
            self._display.take_back(None, [])
            return
        undone, used = self._taken[place]
        del self._taken[place:]
        if self._script.ask:
            del self._script.values[used:]
        else:  # the same dice will fall again, and have now been seen
            self._keeper.save.undos = (self._keeper.save.undos or 0) + 1
        acts = [taken.step.before.actor for taken in self._taken]
        self._seating.rewind(self._match, self._number, len(acts) - acts.count(CHANCE))
        while acts and acts.pop() == CHANCE:
            self._match.draw()
        self._keeper.revise()
        self._keep_or_warn()
        self._display.take_back(undone, [taken.step for taken in self._taken])

    def _hand_over(self, seat: int) -> None:
        person = self._players[seat]
        self._left.append((len(self._taken), seat, person))
        self._reseat(seat, Player(person.name, self._seating.run.game.stand_in or ""))

    def _reseat(self, seat: int, heir: Player) -> None:
        self._seating.hand_over(self._players[seat], heir, self._number)
        self._keeper.save.players = list(self._seating.run.players)
        self._display.reseat(seat, heir)

    def _ask_chance(self, state: object) -> object:
        if not self._may_ask:
            raise TupleOutError("Its dice stop before its moves do.")
        return self._display.ask_chance(state)

    def _keep_or_warn(self) -> None:
        keeper = self._keeper
        already_told = keeper.failure is not None
        if not keeper.keep() and not already_told:
            self._display.warn(f"{keeper.failure} You can play on, but finish before you leave.")

    def _catch_up(self, save: Save) -> None:
        run, match = self._seating.run, self._match
        steps = self._steps([WrittenMoves(save.moves, run.game, run.rules)] * len(run.players))
        try:
            while len(match.moves) < len(save.moves):
                if match.is_over:
                    raise TupleOutError("It has moves after the end of the game.")
                next(steps)
        except TupleOutError as error:
            raise DamagedSaveError(save.path, error) from error

    def _record(self, absent_at: str | None) -> bytes | None:
        keeper, save = self._keeper, self._keeper.save
        more = {"undos": save.undos, "match": save.sitting and save.sitting.match}
        more = {key: value for key, value in more.items() if value}
        line = self._seating.record(save.id, self._number, self._match, more)
        try:
            is_new = self._log is None or self._log.append_once(save.id, line, absent_at)
        except TupleOutError as error:
            if keeper.keep():
                raise TupleOutError(f"{error}\n{keeper.advice()}") from error
            raise TupleOutError(f"{error}\nHere is the game's record:\n {line.decode()}") from error
        if not is_new:
            save.remove()
            self._display.warn(
                "This game was finished and recorded elsewhere, so that result stands."
            )
        return line if is_new else None

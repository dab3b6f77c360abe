"""A game with people in it is shown as it is played, saved at each move, and recorded once."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import UnsetType

from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import PlayerQuit, TupleOutError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import CHANCE, AnySeat, AnyStep
from tuple_out_cli.core.players import Player
from tuple_out_cli.records.log import Log
from tuple_out_cli.table.display import Displays, HandOverAsked, Person, UndoAsked
from tuple_out_cli.table.run import Lineup
from tuple_out_cli.table.saves import DamagedSaveError, OvertakenError, Save, SaveKeeper
from tuple_out_cli.table.table import Table

_FINISHED_ELSEWHERE = "This game was finished and recorded elsewhere, so that result stands."


class _FinishedElsewhere(Exception):  # noqa: N818 - it is news, and no error
    """Another terminal has finished this game, and put it on record."""


class _Taken(NamedTuple):
    step: AnyStep
    values_used: int  # So many of the script's values had been used before the step.


class _HandOver(NamedTuple):
    """A seat changed hands after so many steps. The rest is how things stood before."""

    steps_taken: int
    seat: int
    player: Player
    stood_in: list[int] | UnsetType


class HostedGame:
    """One game, from the moves that its save holds to its record."""

    def __init__(
        self, table: Table, save: Save, lineup: Lineup, displays: Displays, log: Log | None
    ) -> None:
        self._table = table
        self._lineup = lineup
        self._number = save.number
        self._displays = displays
        self._log = log
        self._may_ask = False  # Every roll before a saved move is saved too.
        self._match = table.start(save.number, self._ask_chance)
        self._taken: list[_Taken] = []
        self._hand_overs: list[_HandOver] = []
        self._script = table.run.deals.script or Script([])
        if table.run.deals.script:
            # The script and the save share one list, so that typed dice are saved too.
            save.rolls = self._script.values
            save.ask_rolls = self._script.ask
        flags = displays.common.resume_flags
        self._keeper = SaveKeeper(save, table.run.game, self._match, lineup, flags)

    def play(self, begin: Callable[[], None], is_resumed: bool, expected: set[int]) -> bytes | None:
        """Play, and give the record, or None if the game did not end here. The save stays behind.

        `begin` shows what comes before the game, once that is known to be sound and saved.
        `expected` has the places of people who left in an earlier sitting, and are not back yet.
        """
        keeper = self._keeper
        absent_at = None
        if self._log and not is_resumed:
            absent_at = self._log.stamp()
        self._make_saved_moves(keeper.save)
        if not keeper.keep():
            raise TupleOutError(
                f"{keeper.failure} Set TUPLE_OUT_HOME to a folder you can write to."
            )
        try:
            begin()
            if is_resumed:
                self._displays.catch_up(self._match, self._steps_taken())
            self._welcome_back(expected)
            while not self._play_on():
                keeper.revise()
                self._keep_or_warn()
        except PlayerQuit:
            if not keeper.keep():
                raise TupleOutError(keeper.advice()) from None
            self._displays.common.say_goodbye(keeper.advice())
            return None
        except KeyboardInterrupt:
            self._displays.common.warn(keeper.advice(), "Stopped")
            raise
        except _FinishedElsewhere:
            self._displays.common.warn(_FINISHED_ELSEWHERE)
            return None
        except OvertakenError:
            raise
        except TupleOutError as error:
            raise TupleOutError(f"{error}\n{keeper.advice()}", tip=error.tip) from error
        return self._record(absent_at)

    def _typists(self) -> set[int]:
        """Give the actors whose acts are typed: the people, and chance if the dice are real."""
        typists = {seat for seat, player in enumerate(self._lineup.players) if player.is_person}
        if self._script.ask:
            typists.add(CHANCE)
        return typists

    def _steps(self, seats: Sequence[AnySeat]) -> Iterator[AnyStep]:
        """Play on, and remember each step so that it can be taken back."""
        used = self._script.used
        for step in self._match.steps(seats):
            self._taken.append(_Taken(step, used))
            used = self._script.used
            yield step

    def _steps_taken(self) -> list[AnyStep]:
        return [taken.step for taken in self._taken]

    def _make_saved_moves(self, save: Save) -> None:
        run = self._table.run
        steps = self._steps([WrittenMoves(save.moves, run.game, run.rules)] * len(run.players))
        try:
            while len(self._match.moves) < len(save.moves):
                if self._match.is_over:
                    raise TupleOutError("It has moves after the end of the game.")
                next(steps)
        except TupleOutError as error:
            raise DamagedSaveError(save.path, error) from error

    def _play_on(self) -> bool:
        """Play until the game ends or somebody changes it, and say whether it ended."""
        typists = self._typists()
        self._may_ask = True
        seats = [self._who_moves(seat) for seat in range(len(self._lineup.players))]
        try:
            for step in self._steps(seats):
                if step.actor in typists or step.after.actor in typists:
                    self._keep_or_warn()
                self._displays.show(self._match.engine, step)
            if self._script.ask:
                self._displays.common.confirm_ending()
        except UndoAsked:
            self._undo(typists)
            return False
        except HandOverAsked as asked:
            self._hand_over(asked.seat)
            return False
        return True

    def _who_moves(self, seat: int) -> AnySeat:
        player = self._lineup.players[seat]
        if player.is_person:
            return Person(self._displays.of_seat(seat))
        return self._table.bot_for(player, self._number)

    def _ask_chance(self, state: object) -> object:
        if not self._may_ask:
            raise TupleOutError("Its dice stop before its moves do.")
        common = self._displays.common
        return common.ask_chance(self._match.engine.view(state, common.viewer))

    def _undo(self, typists: set[int]) -> None:
        """Take back the latest thing that was typed, which may be somebody's leaving or return."""
        typed = [index for index, taken in enumerate(self._taken) if taken.step.actor in typists]
        was_hand_over = bool(self._hand_overs) and (
            self._hand_overs[-1].steps_taken > max(typed, default=-1)
        )
        was_throw = bool(typed) and self._taken[typed[-1]].step.actor == CHANCE
        may_undo = not self._keeper.save.strict or (was_throw and not was_hand_over)
        if was_hand_over and may_undo:
            hand_over = self._hand_overs.pop()
            self._keeper.save.stood_in = hand_over.stood_in
            self._reseat(hand_over.seat, hand_over.player)
            if hand_over.steps_taken < len(self._taken):
                self._go_back_to(hand_over.steps_taken)
        elif typed and may_undo:
            self._go_back_to(typed[-1])
        else:
            self._displays.common.take_back(None, [])

    def _go_back_to(self, steps: int) -> None:
        """Keep only so many of the steps that were taken."""
        undone, values_used = self._taken[steps]
        del self._taken[steps:]
        if self._script.ask:
            del self._script.values[values_used:]
        else:
            # The same dice will fall again, and have now been seen, which the record must say.
            self._keeper.save.undos = (self._keeper.save.undos or 0) + 1
        actors = [taken.step.actor for taken in self._taken]
        self._table.rewind(self._match, self._number, len(actors) - actors.count(CHANCE))
        while actors and actors.pop() == CHANCE:
            self._match.draw()
        self._keeper.revise()
        self._keep_or_warn()
        self._displays.take_back(self._match.engine, undone, self._steps_taken())

    def _hand_over(self, seat: int) -> None:
        """Give a person's seat to the stand-in, or the stand-in's seat back to its person."""
        save = self._keeper.save
        player = self._lineup.players[seat]
        # Where the person left in an earlier sitting, any move of the seat may be the bot's.
        earlier = [each.steps_taken for each in self._hand_overs if each.seat == seat]
        left_at = max(earlier, default=0)
        self._hand_overs.append(_HandOver(len(self._taken), seat, player, save.stood_in))
        if player.is_person:
            self._reseat(seat, self._stand_in_for(seat))
            return
        if any(taken.step.actor == seat for taken in self._taken[left_at:]):
            save.stood_in = sorted({*(save.stood_in or ()), self._lineup.place_of(seat)})
        self._reseat(seat, Player(player.name))

    def _welcome_back(self, expected: set[int]) -> None:
        """Give people their seats again, unless their stand-in has begun this game."""
        actors = {taken.step.actor for taken in self._taken}
        for seat, player in enumerate(self._lineup.players):
            place = self._lineup.place_of(seat)
            if place not in self._lineup.away:
                expected.discard(place)
            elif place in expected and seat not in actors:
                expected.remove(place)
                self._reseat(seat, Player(player.name))
            else:
                for display in self._displays:
                    display.show_hand_over(seat)

    def _reseat(self, seat: int, heir: Player) -> None:
        self._lineup.hand_over(seat, heir)
        self._keeper.revise()
        for display in self._displays:
            display.show_hand_over(seat)

    def _stand_in_for(self, seat: int) -> Player:
        return Player(self._lineup.players[seat].name, self._table.run.game.stand_in or "")

    def _keep_or_warn(self) -> None:
        """Save the game. A disk that fails is told of once, and does not end the game."""
        save = self._keeper.save
        if self._log and not os.path.lexists(save.path) and self._log.find(save.id):
            raise _FinishedElsewhere
        already_told = self._keeper.failure is not None
        if not self._keeper.keep() and not already_told:
            advice = "You can play on, but finish before you leave."
            self._displays.common.warn(f"{self._keeper.failure} {advice}")

    def _record(self, absent_at: str | None) -> bytes | None:
        """Put the finished game in the log, unless another terminal has done so first."""
        save = self._keeper.save
        more: Json = {}
        if save.undos:
            more["undos"] = save.undos
        if save.series and save.series.match:
            more["match"] = save.series.match
        if save.daily:
            from tuple_out_cli.table.daily import days_played

            more["daily"] = save.daily
            name = save.players[0].name
            if self._log is None or save.daily in days_played(self._log, save.game, name):
                more["practice"] = True
        players = list(self._lineup.players)
        for seat in range(len(players)):
            if self._lineup.place_of(seat) in (save.stood_in or ()):
                players[seat] = self._stand_in_for(seat)
        line = self._table.record(save.id, self._number, self._match, more, players)
        try:
            if self._log is None or self._log.append_once(save.id, line, absent_at):
                return line
        except TupleOutError as error:
            if self._keeper.keep():
                raise TupleOutError(f"{error}\n{self._keeper.advice()}") from error
            raise TupleOutError(f"{error}\nHere is the game's record:\n {line.decode()}") from error
        save.remove()
        self._displays.common.warn(_FINISHED_ELSEWHERE)
        return None

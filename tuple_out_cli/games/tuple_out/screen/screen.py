"""What the picture screen and the plain one share: what is told, and in which order."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from tuple_out_cli.core.match import CHANCE, NOBODY
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.tuple_out.engine import (
    Rerolled,
    Rolled,
    State,
    Step,
    TurnEnded,
    starting_on,
)
from tuple_out_cli.games.tuple_out.record import score_history
from tuple_out_cli.games.tuple_out.rules import (
    STOP,
    Hand,
    Move,
    Rules,
    is_over,
    name_dice,
    rolls_left,
)
from tuple_out_cli.games.tuple_out.screen.finish import (
    kind_sentence,
    show_score_chart,
    tally_sentence,
)
from tuple_out_cli.games.tuple_out.screen.prompts import Prompts
from tuple_out_cli.games.tuple_out.solver.limits import require_solvable_turn, turn_is_solvable
from tuple_out_cli.games.tuple_out.wording import (
    bonus_note,
    name_move,
    stands_alone,
    what_stopping_does,
)
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.table.saves import SeriesScore
from tuple_out_cli.ui.screen import Stage
from tuple_out_cli.ui.terminal import CAUTION, NOTICE

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.screen.coach import Coach

_BEATS_TO_READ = 7


class TupleOutScreen(Prompts):
    def __init__(self, stage: Stage[Rules]) -> None:
        super().__init__(stage)
        self._turn_shown: tuple[int, int] | None = None
        self._steps: list[Step] = []
        self._has_begun = False
        self._reminders: dict[int, str] = {}
        if stage.coach:
            self._coach().advisor.valuation.solve()

    @abstractmethod
    def show_turn(self, state: State) -> None: ...

    @abstractmethod
    def show_roll(self, state: State, hand: Hand) -> None: ...

    @abstractmethod
    def show_scores(self, state: State, scorer: int | None = None, points: int = 0) -> None: ...

    def catch_up(self, steps: Sequence[Step], state: State) -> None:
        self._steps += steps
        self.show_starts()
        self.show_scores(state)
        if state.kept:
            self._start_turn(state)
            self.say(self.name(state.seat), f" kept {name_dice(state.kept)}.")

    def show(self, step: Step) -> None:
        self._steps.append(step)
        state = step.before
        unattended = not (self.stage.live and self.players[state.seat].is_person)
        self._start_turn(state)
        if self.stage.coach and not unattended and step.move is not None:
            self._coach_move(step, step.move)
        for event in step.events:
            if isinstance(event, Rolled):
                if event.hand.free and not unattended:
                    self.prompter.lines.drop_typed_keys()
                self.show_roll(state, event.hand)
                if unattended or not event.hand.free:
                    self.pause()
            elif isinstance(event, Rerolled):
                self.say(self.name(event.seat), f" re-rolls {name_dice(event.dice)}.")
                self.pause(0.5 if unattended else 0)
            else:
                self._show_turn_end(event, state.own_score, step.after)

    def _coach_move(self, step: Step, move: Move) -> None:
        reminder = self._coach().comment(step.before, move)
        # A bot's turn is about to push the comment off the screen.
        if reminder and not (self.terminal.plain or self.players[step.after.seat].is_person):
            self._reminders[step.before.seat] = reminder
            self.pause(_BEATS_TO_READ)

    def _start_turn(self, state: State) -> None:
        if not self._has_begun:
            self.show_starts()
        if self._turn_shown != (state.round, state.seat):
            self._turn_shown = (state.round, state.seat)
            self.show_turn(state)

    def _show_turn_end(self, ended: TurnEnded, before: int, after: State) -> None:
        seat, hand = ended.seat, ended.hand
        if not hand.tupled_out:
            why = "stops" if hand.free else "has no free die"
            if not hand.free and any(bonus.ends_turn for bonus in hand.bonuses):
                why = "must stop"
            elif rolls_left(hand, self.rules) == 0:
                why = "has no roll left"
            self.say(self.name(seat), f" {why} and {what_stopping_does(before, hand, self.rules)}.")
        self.show_scores(after, seat, after.scores[seat] - before)
        target = self.rules.target
        if after.actor != NOBODY:
            if target and max(after.scores[:seat], default=0) < target <= after.scores[seat]:
                last = listed(player.name for player in self.players[seat + 1 :])
                self.say((f"Last turn for {last}!", NOTICE))
            if not self.players[after.seat].is_person:
                self.pause()
            elif not self.stage.real_dice:
                self.pause(0.5)  # so that a doubled key lands before the next dice show

    def round_note(self, state: State) -> str:
        return f"round {state.round}" + (f" of {self.rules.turns}" if self.rules.turns else "")

    def bonus_notes(self, hand: Hand) -> list[str]:
        """What a hand's bonuses do, where that can follow "with"."""
        return [bonus_note(bonus) for bonus in hand.bonuses if not stands_alone(bonus)]

    def rule_notes(self, hand: Hand) -> list[str]:
        """The named and house rules that apply to a hand, each as a sentence."""
        return [f"{bonus_note(bonus)}." for bonus in hand.bonuses if stands_alone(bonus)]

    def turns_taken(self, state: State, seat: int) -> int:
        has_played = seat < state.seat or (seat == state.seat and state.actor == NOBODY)
        return state.round - 1 + has_played

    def distance(self, state: State, seat: int) -> str:
        """How far a player is from the end of the game."""
        if state.actor != NOBODY and self._is_last_round(state):
            return self._last_word(state, seat)
        parts = []
        if (target := self.rules.target) is not None:
            short = target - state.scores[seat]
            exactly = "exactly " if self.rules.exact_finish else ""
            parts.append(f"{exactly}{short:,} to go" if short > 0 else f"reached {target:,}")
        if self.rules.turns is not None and state.actor != NOBODY:
            left = self.rules.turns - self.turns_taken(state, seat)
            parts.append(f"{counted(left, 'turn')} left")
        return ", ".join(parts)

    def _is_last_round(self, state: State) -> bool:
        return len(self.players) > 1 and bool(
            is_over(max(state.scores), True, state.round, self.rules)
        )

    def _last_word(self, state: State, seat: int) -> str:
        if seat < state.seat:
            return "finished"
        need = max(state.scores[:seat] + state.scores[seat + 1 :]) + 1 - state.scores[seat]
        if need <= 0:
            return "in the lead"
        if self.rules.exact_finish and max(state.scores) == self.rules.target:
            return f"needs exactly {need - 1:,} to tie"
        return f"needs {need:,} to {'win' if seat == len(self.players) - 1 else 'lead'}"

    def offer(self, view: State) -> Text:
        if reminder := self._reminders.pop(view.seat, None):
            self.say((reminder, CAUTION))
        return super().offer(view)

    def take_back(self, undone: Step | None, kept: Sequence[Step]) -> None:
        if undone is None:
            self.say(("There is nothing to take back.", CAUTION))
            return
        state, event = undone.before, undone.events[0]
        what = name_move(undone.move or STOP)
        if isinstance(event, Rolled):
            what = f"throw of {' '.join(map(str, event.thrown))}"
        self.say(
            ("Taken back: ", NOTICE),
            self.name(state.seat),
            f"'s {what.replace('re-roll', 're-roll of')}.",
        )
        self._steps, self._reminders = list(kept), {}
        if self._turn_shown != (state.round, state.seat) or undone.after.scores != state.scores:
            self.show_scores(state)
            self._turn_shown = None
        self._start_turn(state)
        if state.actor != CHANCE:
            self.show_roll(kept[-1].before, state.hand)
        elif state.kept:
            self.say(self.name(state.seat), f" kept {name_dice(state.kept)}.")

    def show_starts(self) -> None:
        self._has_begun = True
        starts = zip(self.players, self.stage.lineup.starts, strict=False)
        if given := [f"{player.name} starts on {start:,}" for player, start in starts if start]:
            self.say((f"Head start: {listed(given)}.", NOTICE))

    def show_series_score(
        self, players: Sequence[Player], score: SeriesScore, is_over: bool
    ) -> None:
        if sentence := tally_sentence(players, score, is_over):
            if score.played and not is_over:
                self.pause(_BEATS_TO_READ / 2)
            if score.match and is_over:
                self.banner(sentence)
            else:
                self.quiet_ending((sentence, "bold"))

    def hint(self, view: State) -> None:
        self._coach().hint(view)

    def _coach(self) -> "Coach":
        """Imported only now, because a game between people has no need of NumPy."""
        require_solvable_turn(self.rules)
        from tuple_out_cli.games.tuple_out.screen.coach import Coach

        return Coach(
            self.terminal,
            self.rules,
            [player.name for player in self.players],
            starting_on(self.stage.lineup.starts),
        )

    def announce(self, header: RecordHeader) -> None:
        super().announce(header)
        seats, history = range(len(self.players)), score_history(self._steps)
        self.terminal.gap()
        show_score_chart(
            self.terminal, list(map(self.name, seats)), list(map(self.colour, seats)), history
        )
        self.terminal.gap()
        self.say(kind_sentence([player.name for player in self.players], history))

    def reflect(self, header: RecordHeader) -> None:
        if not (self.stage.live and any(player.is_person for player in self.players)):
            return
        is_race = self.rules.target is not None and not self.rules.finish_round
        is_first = header.number == 1 and not (header.match or any(header.starts))
        if is_race and is_first and header.players[0].result == "win":
            self.say(("For a game in which everybody gets a last turn, try --variant fair.", "dim"))
        if self.terminal.is_tty and self.stage.replay_command and turn_is_solvable(self.rules):
            command = f"{self.stage.replay_command(header.id)} --review"
            self.terminal.line(" " * self.terminal.indent, (f"Look back: {command}", "dim"))

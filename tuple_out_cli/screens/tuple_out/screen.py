"""What the picture screen and the plain one share: the order of telling, the prompt and help."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from tuple_out_cli.core.match import NOBODY
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.tuple_out.dice import read_dice
from tuple_out_cli.games.tuple_out.engine import Event, Rerolled, Rolled, State, Step, TurnEnded
from tuple_out_cli.games.tuple_out.rules import (
    Dice,
    Hand,
    Move,
    Rules,
    different_rolls,
    name_dice,
    rolls_left,
    turn_effect,
)
from tuple_out_cli.games.tuple_out.solver.limits import require_solvable_turn
from tuple_out_cli.games.tuple_out.wording import (
    bonus_note,
    stands_alone,
    what_stopping_does,
)
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.screens.game_screen import GameScreen, Stage
from tuple_out_cli.screens.prompts import COMMAND_TOPICS, show_choices, show_topics
from tuple_out_cli.screens.terminal import CAUTION, NOTICE, text

if TYPE_CHECKING:
    from tuple_out_cli.screens.tuple_out.coach import Coach

# Beyond these, the line about luck and skill would keep the winner waiting.
_QUICK_ROLLS = 2000
_QUICK_STEPS = 1000
_BEATS_TO_READ = 7


class TupleOutScreen(GameScreen[Rules, State, State, Move, Event]):
    def __init__(self, stage: Stage[Rules]) -> None:
        super().__init__(stage)
        self._turn_shown: tuple[int, int] | None = None
        self._steps: list[Step] = []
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
        parts = []
        if (target := self.rules.target) is not None:
            short = target - state.scores[seat]
            exactly = "exactly " if self.rules.exact_finish else ""
            parts.append(f"{exactly}{short:,} to go" if short > 0 else f"reached {target:,}")
        if self.rules.turns is not None and state.actor != NOBODY:
            left = self.rules.turns - self.turns_taken(state, seat)
            parts.append(f"{counted(left, 'turn')} left")
        return ", ".join(parts)

    def offer(self, view: State) -> Text:
        if reminder := self._reminders.pop(view.seat, None):
            self.say((reminder, CAUTION))
        free = view.hand.free
        everything = "them all" if len(free) == self.rules.dice else name_dice(free)
        taken, added = turn_effect(view.own_score, view.hand.points, view.hand.penalty, self.rules)
        effect = f"lose {taken:,}, then score {added:,}" if taken else f"score {added:,}"
        if left := rolls_left(view.hand, self.rules):
            everything += f" ({counted(left, 'roll')} left)"
        choices = [("s", f"stop and {effect}"), ("r", f"re-roll {everything}")]
        if self.rules.reroll == "any" and len(free) > 1:
            some = [f"r {free[0]}", f"r {free[0]} {free[1]}"][: len(free) - 1]
            choices.append(
                (" or ".join(some), f"re-roll just {'those' if some[1:] else 'that one'}")
            )
        show_choices(self.terminal, choices)
        return text(self.name(view.seat), "> ")

    def help(self, view: State) -> None:
        self.explain_rules()
        some = (
            {"r 1 3, 1 3": "re-roll the dice showing 1 and 3"} if self.rules.reroll == "any" else {}
        )
        moves = {"s, stop": "score the dice", "r, roll": "re-roll every free die", **some}
        show_topics(self.terminal, moves | {"h, hint": "what each move is worth"} | COMMAND_TOPICS)

    def hint(self, view: State) -> None:
        self._coach().hint(view)

    def _coach(self) -> "Coach":
        """Imported only now, because a game between people has no need of NumPy."""
        require_solvable_turn(self.rules)
        from tuple_out_cli.screens.tuple_out.coach import Coach

        return Coach(self.terminal, self.rules, [player.name for player in self.players])

    def ask_chance(self, state: State) -> Dice:
        self._start_turn(state)
        needed = self.rules.dice - len(state.kept)

        dice = counted(needed, "die", "dice")
        prompt = text(f"Roll {dice} for ", self.name(state.seat), " and type what fell: ")

        def explain() -> None:
            self.explain_rules()
            self.say("Type what the dice show, or q to save and leave.")

        return self.keyboard.ask_aside(
            prompt, lambda typed: read_dice(typed, needed, self.rules), explain
        )

    def reflect(self, header: RecordHeader) -> None:
        is_race = self.rules.target is not None and not self.rules.finish_round
        people = self.stage.live and any(player.is_person for player in self.players)
        is_small = different_rolls(self.rules) <= _QUICK_ROLLS and len(self._steps) <= _QUICK_STEPS
        if people and self.terminal.is_tty and is_small:
            command = self.stage.replay_command
            self._coach().sum_up(self._steps, command(header.id) if command else None)
        if people and is_race and header.number == 1 and header.players[0].result == "win":
            tip = "Going first is an edge in a race. For an even game, try --variant fair."
            self.say((tip, "dim"))

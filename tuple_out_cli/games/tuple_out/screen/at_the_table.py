"""A game at the table: what is told and in which order, and what can be typed."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

from rich.text import Text

from tuple_out_cli.core.errors import InputEndedError, UnreadableMoveError
from tuple_out_cli.core.match import CHANCE, NOBODY
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.tuple_out.commentary import (
    aftermath,
    how_turn_ended,
    how_won,
    stake_note,
    stop_offer,
    turn_effect,
)
from tuple_out_cli.games.tuple_out.engine import Event, Rerolled, Rolled, State, Step, TurnEnded
from tuple_out_cli.games.tuple_out.flow import Position, turns_ahead
from tuple_out_cli.games.tuple_out.notation import read_dice, read_numbers
from tuple_out_cli.games.tuple_out.record import scored_turns
from tuple_out_cli.games.tuple_out.rules import (
    Dice,
    Hand,
    Move,
    Rules,
    name_dice,
    rolls_left,
    spaced,
)
from tuple_out_cli.games.tuple_out.screen.game_end import (
    cheerful_sentence,
    show_score_chart,
)
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.table.display import UndoAsked
from tuple_out_cli.table.saves import SeriesScore
from tuple_out_cli.ui.prompts import HELP, HINT, QUIT, show_choices, show_topics
from tuple_out_cli.ui.screen import GameScreen, Stage, TableCommand, result_sentence
from tuple_out_cli.ui.table_words import head_start_sentence, tally_sentence
from tuple_out_cli.ui.terminal import CAUTION, NOTICE, text

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.screen.coach import TableCoach

_BEATS_TO_READ = 4
_OFFERS = {"undo": "undo to take it back", "why": "why for the figures"}
_GOOD_WORD = "bold green"
_UNDO_WORDS = ("u", "undo")
_MOVE_WORD = r"(?i)(r|s|re-?roll|roll|stop)(?![a-z])"
_LAST_CHANCE = "Press Enter if the dice were typed right, or type undo to take the last thing back."


class TupleOutScreen(GameScreen[Rules, State, Move, Event]):
    """This is all of a game's screen except how a turn's heading, its dice and the scores look."""

    def __init__(self, stage: Stage[Rules]) -> None:
        super().__init__(stage)
        self.steps: list[Step] = []
        self._has_shown_starts = False
        self._offered: set[str] = set()
        self._just_coached: Step | None = None  # No person has moved since the coach spoke of this.
        self.turn_shown: Position | None = None
        self._reminders: dict[int, str] = {}  # The coach says these again at each seat's next turn.
        self._is_result_unread = False
        if stage.coach:
            self._coach.advisor.valuation.solve()

    @abstractmethod
    def show_turn(self, state: State) -> None:
        """Show whose turn begins."""

    def show_throw(self, state: State, hand: Hand) -> None:
        """Show the dice on their way to this hand, where there are pictures to do it with."""

    @abstractmethod
    def show_roll(self, state: State, hand: Hand) -> None:
        """Show a hand and what it is worth. The state is the one from before it was rolled."""

    @abstractmethod
    def show_scores(self, state: State, before: State | None = None) -> None:
        """Show everybody's score and, after a turn, how it has changed since `before`."""

    # Showing the game

    def show_starts(self) -> None:
        self._has_shown_starts = True
        if sentence := head_start_sentence(self.stage.lineup):
            self.say((sentence, NOTICE))

    def catch_up(self, steps: Sequence[Step], state: State) -> None:
        self.steps += steps
        self.show_starts()
        self.show_scores(state)
        if state.kept:
            self._start_turn(state)
            self._show_kept(state)

    def show(self, step: Step) -> None:
        self.steps.append(step)
        state = step.before
        is_persons_turn = self.stage.live and self.players[state.seat].is_person
        self._start_turn(state)
        if is_persons_turn and step.move is not None:
            self._just_coached = None
            if self.stage.coaches(state.seat):
                self._coach_move(step, step.move)
        for event in step.events:
            if isinstance(event, Rolled):
                prompt_follows = is_persons_turn and bool(event.hand.free)
                self.show_throw(state, event.hand)
                if prompt_follows:  # No key so far can have been meant for dice not yet seen.
                    self.prompter.lines.drop_typed_keys()
                self.show_roll(state, event.hand)
                if not prompt_follows:
                    self.pause()
            elif isinstance(event, Rerolled):
                self.say(self.name(event.seat), f" re-rolls {name_dice(event.dice)}.")
                if not is_persons_turn:
                    self.pause(0.5)
            else:
                self._show_turn_end(event, state, step.after)

    def _start_turn(self, state: State) -> None:
        """Show the turn's heading, unless it has been shown."""
        if not self._has_shown_starts:
            self.show_starts()
        if self.turn_shown == state.position:
            return
        self.turn_shown = state.position
        self.show_turn(state)
        player = self.players[state.seat]
        is_spoken_to = self.stage.live and player.is_person
        if stake := stake_note(state, self.rules, None if is_spoken_to else player.name):
            self.say((stake, NOTICE))

    def _show_kept(self, state: State) -> None:
        self.say(self.name(state.seat), f" kept {name_dice(state.kept)}.")

    def _show_turn_end(self, ended: TurnEnded, before: State, after: State) -> None:
        seat = before.seat
        if not ended.hand.tupled_out:
            effect = turn_effect(before, ended.hand, self.rules)
            self.say(self.name(seat), f" {how_turn_ended(ended.hand, self.rules)} and {effect}.")
        for sentence in aftermath(ended, [player.name for player in self.players]):
            self.say((sentence, NOTICE))
        if before.play_off is None:
            self.show_scores(after, before)
        elif after.actor != NOBODY:
            self.show_scores(after)
        if after.actor == NOBODY:
            return
        if news := self._news_of_the_ending(before, after):
            self.say((news, NOTICE))
        if not self.players[after.seat].is_person:
            self.pause()
        elif not self.stage.real_dice:
            self.pause(0.5)  # A key that was pressed twice must land before the next dice show.

    def _news_of_the_ending(self, before: State, after: State) -> str:
        """Say who still plays, if this turn has brought on a play-off or the last turns."""
        names = [player.name for player in self.players]
        if after.play_off is not None:
            if after.play_off.points:
                return ""
            leaders = listed(names[seat] for seat in after.play_off.seats)
            level = "level" if before.play_off is None else "level again"
            return f"{leaders} are {level}, so they play off: one turn each!"
        target = self.rules.target or inf
        if max(after.scores) < target <= max(before.scores):
            return f"Nobody has {target:,} now, so the game goes on!"
        if max(after.scores) < target or max(before.scores) >= target:
            return ""
        last_turns = [after.position, *turns_ahead(after.position, self.rules)]
        return f"Last turn for {listed(names[turn.seat] for turn in last_turns)}!"

    def take_back(self, undone: Step | None, kept: Sequence[Step]) -> None:
        if undone is None:
            self.say((self._why_no_undo(), CAUTION))
            return
        state = undone.before
        self.say(("Taken back: ", NOTICE), self.name(state.seat), f"'s {_name_step(undone)}.")
        self.steps = list(kept)
        self._reminders = {}
        self._just_coached = None
        if self.turn_shown != state.position or undone.after.position != state.position:
            self.show_scores(state)
            self.turn_shown = None
        self._start_turn(state)
        if state.actor != CHANCE:
            self.show_roll(kept[-1].before, state.hand)
        elif state.kept:
            self._show_kept(state)

    def _why_no_undo(self) -> str:
        if not self.stage.strict:
            return "There is nothing to take back."
        if self.stage.real_dice:
            return "In a strict game, only dice that were just typed can be taken back."
        return "A strict game has no undo."

    # Asking for a move

    def offer(self, view: State) -> Text:
        if reminder := self._reminders.pop(view.seat, None):
            self.say((reminder, CAUTION))
        free = view.hand.free
        stop = f"stop and {stop_offer(view, self.rules)}"
        choices = [("s", stop), ("r", self._reroll_offer(view.hand))]
        if self.rules.reroll == "any":
            if len(free) == 2:
                choices.append((f"r {free[0]}", "re-roll just that one"))
            elif len(free) > 2:
                choices.append((f"r {free[0]} or r {free[0]} {free[1]}", "re-roll just those"))
        commands = [HELP, QUIT] if self.stage.strict else [HINT, HELP, QUIT]
        show_choices(self.terminal, choices, commands)
        return text(self.name(view.seat), "> ")

    def _reroll_offer(self, hand: Hand) -> str:
        if len(hand.free) == self.rules.dice:
            offer = "re-roll them all"
        else:
            offer = f"re-roll {name_dice(hand.free)}"
        if left := rolls_left(hand, self.rules):
            offer += f" ({counted(left, 'roll')} left)"
        return offer

    def read_move(self, typed: str, view: State) -> Move:
        # With real dice, bare numbers may be meant as what fell, so they are not taken as a move.
        if self.stage.real_dice and self.prompter.is_live and read_numbers(typed, self.rules.faces):
            raise UnreadableMoveError(
                f"To re-roll, type r {typed}. What the dice then show is asked for next."
            )
        return super().read_move(typed, view)

    # The table commands

    def commands_between_moves(self) -> list[TableCommand[State, Move]]:
        meaning = "take back the last thing typed"
        if self.stage.strict:
            meaning = "take back mistyped dice" if self.stage.real_dice else ""
        commands = [TableCommand[State, Move](_UNDO_WORDS, self._undo, meaning)]
        if self.stage.coach or not self.stage.strict:
            commands.append(TableCommand(["why"], self._why, "the figures behind the best move"))
        return [*commands, *super().commands_between_moves()]

    def seat_in_turn(self, view: State) -> int:
        return view.seat

    def help(self, view: State) -> None:
        self.explain_rules()
        topics = {"s, stop": "score the dice", "r, roll": "re-roll every free die"}
        if self.rules.reroll == "any":
            topics["r 1 3, 1 3"] = "re-roll the dice showing 1 and 3"
        if not self.stage.strict:
            topics["h, hint"] = "ask the coach for the best move"
        show_topics(self.terminal, topics | self.command_topics())

    def _undo(self, state: State, _: str) -> None:
        raise UndoAsked

    # Real dice

    def ask_chance(self, state: State) -> Dice:
        self._start_turn(state)
        needed = self.rules.dice - len(state.kept)
        dice = counted(needed, "die", "dice")
        prompt = text(f"Roll {dice} for ", self.name(state.seat), " and type what fell: ")

        def explain() -> None:
            self.explain_rules()
            self.say("Type what the dice show.")
            show_topics(self.terminal, self.command_topics())

        def read(typed: str) -> Dice | None:
            if re.match(_MOVE_WORD, typed):
                raise UnreadableMoveError("That is a move. Type what the dice show, or undo.")
            return read_dice(typed, needed, self.rules)

        return self.ask_between_moves(prompt, state, read, explain)

    def confirm_ending(self) -> None:
        lines = self.prompter.lines
        # A pipe is asked only if its next line is an undo. Any other line is the next game's.
        if not self.prompter.is_live and lines.waiting_line().strip().lower() not in _UNDO_WORDS:
            return

        def read(typed: str) -> bool:
            if typed.lower() in _UNDO_WORDS:
                raise UndoAsked
            if typed.lower() not in ("", "y", "yes", "ok"):
                raise UnreadableMoveError(_LAST_CHANCE)
            return True

        lines.drop_typed_keys()
        with suppress(InputEndedError):
            prompt = "That ends the game. Press Enter, or type undo: "
            self.prompter.ask_aside(prompt, read, lambda: self.say(_LAST_CHANCE))

    # The coach

    def hint(self, view: State) -> None:
        if self.stage.strict:
            raise UnreadableMoveError("A strict game has no hints.")
        self.say((self._coach.hint(view), _GOOD_WORD))
        self._just_coached = None
        self._offer("why")

    def _offer(self, *commands: str) -> None:
        """Mention these commands, but each only once in a game."""
        new = [_OFFERS[command] for command in commands if command not in self._offered]
        self._offered.update(commands)
        if new:
            self.say((f"Type {', or '.join(new)}.", "dim"))

    def _why(self, view: State, _: str) -> None:
        if self._just_coached:
            self._coach.show_figures(self._just_coached.before, self._just_coached.move)
            self._just_coached = None
        elif self.stage.strict:
            raise UnreadableMoveError("A strict game has no hints.")
        elif view.actor == CHANCE:
            raise UnreadableMoveError("There are no dice to explain yet.")
        else:
            self._coach.show_figures(view)

    def _coach_move(self, step: Step, move: Move) -> None:
        comment = self._coach.comment(step.before, move)
        if comment is None:
            return
        self._just_coached = step
        words, reminder = comment
        self.say((f"Coach: {words}", NOTICE if reminder else _GOOD_WORD))
        if reminder and step.after.actor != NOBODY:
            self._offer(*(["why"] if self.stage.strict else ["undo", "why"]))
        # A bot's turn is about to push the comment off the screen.
        if reminder and not self.terminal.plain and not self.players[step.after.seat].is_person:
            self._reminders[step.before.seat] = reminder
            self.pause(_BEATS_TO_READ)

    @cached_property
    def _coach(self) -> "TableCoach":
        # This is imported late, because a game between people has no need of NumPy.
        from tuple_out_cli.games.tuple_out.screen.coach import TableCoach

        return TableCoach.of_game(self.terminal, self.stage)

    # The end of a game

    def announce(self, header: RecordHeader) -> None:
        self.banner(result_sentence(header, how_won(self.steps[-1])))
        self._is_result_unread = True
        turns = scored_turns(self.steps)
        seats = range(len(self.players))
        names = [self.name(seat) for seat in seats]
        colours = [self.colour(seat) for seat in seats]
        self.terminal.gap()
        show_score_chart(self.terminal, names, colours, turns, self.rules)
        self.terminal.gap()
        if self._was_won_outright:
            self.say("What a roll! No score could beat that.")
        else:
            plain_names = [player.name for player in self.players]
            self.say(cheerful_sentence(plain_names, turns, self.rules))

    @property
    def _was_won_outright(self) -> bool:
        ended = self.steps[-1].events[-1]
        return isinstance(ended, TurnEnded) and ended.hand.wins

    def reflect(self, header: RecordHeader) -> None:
        if not self.stage.live or not any(player.is_person for player in self.players):
            return
        if header.daily:
            from tuple_out_cli.games.tuple_out.screen.daily import show_daily

            show_daily(self._coach, header, self.steps)
            return
        rules = self.rules
        is_race = rules.target is not None and not (rules.finish_round or rules.lowest_wins)
        is_simple_first_game = header.number == 1 and not header.match and not any(header.starts)
        starter_won_on_points = header.players[0].result == "win" and not how_won(self.steps[-1])
        if is_race and is_simple_first_game and starter_won_on_points:
            self.say(("To give everybody the same number of turns, try --variant fair.", "dim"))
        can_review = self.terminal.is_tty and not header.match and turn_is_solvable(self.rules)
        if can_review and self.stage.replay_command:
            command = f"{self.stage.replay_command(header.id)} --review"
            self.terminal.line(" " * self.terminal.indent, (f"Look back: {command}", "dim"))

    def show_series_score(
        self, players: Sequence[Player], score: SeriesScore, is_over: bool
    ) -> None:
        is_result_unread = self._is_result_unread
        self._is_result_unread = False
        was_single_game = is_over and score.played == 1 and not score.match
        if len(players) == 1 or was_single_game:
            return
        if is_result_unread and not is_over:
            self.pause(_BEATS_TO_READ)
        if is_over and score.match and max(score.wins) >= score.match.wins_needed:
            winner = players[score.wins.index(max(score.wins))]
            self.banner(f"{winner.name} wins the series!")
        self.quiet_ending((tally_sentence(players, score, is_over), "bold"))


def _name_step(step: Step) -> str:
    event = step.events[0]
    if isinstance(event, Rolled):
        return f"throw of {spaced(event.thrown)}"
    if isinstance(event, Rerolled):
        return f"re-roll of {name_dice(event.dice)}"
    return "stop"

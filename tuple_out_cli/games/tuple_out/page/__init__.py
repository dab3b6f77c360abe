"""Tuple Out in a browser: the scores, big dice to pick, and Stop or Re-roll."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tuple_out_cli.core.match import CHANCE
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.tuple_out import commentary
from tuple_out_cli.games.tuple_out.commentary import Note
from tuple_out_cli.games.tuple_out.engine import Event, Rolled, State, Step, TurnEnded
from tuple_out_cli.games.tuple_out.notation import read_move
from tuple_out_cli.games.tuple_out.places import latest_dice, look_of
from tuple_out_cli.games.tuple_out.rules import Hand, Move, Rules, rolls_left, spaced
from tuple_out_cli.share.page import Page
from tuple_out_cli.ui.art import MOST_PIPS

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.screen.coach import TableCoach

_MOST_TURNS_TOLD = 8


class Die(NamedTuple):
    face: int
    look: str  # This is "free", "fixed" or "out".
    is_falling: bool


class Throw(NamedTuple):
    """These are the dice on the table, and the words that go with them."""

    seat: int
    dice: list[Die]
    headline: str
    notes: list[Note]


class TupleOutPage(Page[Rules, State, Move, Event]):
    has_undo = True
    _has_mentioned_undo = False

    @property
    def actor(self) -> int:
        return self.view.actor

    @property
    def seat_in_turn(self) -> int:
        return self.view.seat

    @property
    def progress(self) -> str:
        note = commentary.round_note(self.view, self.rules)
        if self.rules.lowest_wins:  # Whoever joins on a phone has not been shown the rules.
            return f"{note} · lowest wins"
        return note

    @property
    def headline(self) -> str:
        if self.stage.real_dice and self.actor == CHANCE:
            return f"Type {self.players[self.seat_in_turn].name}'s dice at the keyboard"
        return ""

    # The story

    def start_story(self) -> None:
        self._turns_told: list[str] = []
        self.coachs_word = ""

    def tell(self, step: Step) -> None:
        ended = step.events[-1]
        if not isinstance(ended, TurnEnded):
            return
        hand = ended.hand
        how = "tuples out" if hand.tupled_out else commentary.how_turn_ended(hand, self.rules)
        dice = spaced(hand.dice)
        effect = commentary.turn_effect(step.before, hand, self.rules)
        if step.before.play_off is not None and not hand.wins:
            effect += " in the play-off"
        seat = ended.position.seat
        if seat == self.viewer and not ended.position.is_extra:
            self._turns_told.clear()
        self._turns_told.append(f"{self.players[seat].name} {how} with {dice} and {effect}.")
        self._turns_told += commentary.aftermath(ended, [player.name for player in self.players])
        del self._turns_told[:-_MOST_TURNS_TOLD]

    def story(self) -> list[str]:
        return self._turns_told

    def show(self, step: Step) -> None:
        was_own_move = self.is_to_move
        super().show(step)
        if was_own_move and step.move is not None and self.stage.coaches(self.viewer):
            self.coachs_word = self._comment(step.before, step.move)

    def _comment(self, state: State, move: Move) -> str:
        """Name the move that the coach speaks of, since other dice are on the page by now."""
        comment = self._coach.comment(state, move)
        if comment is None:
            return ""
        words = f"Coach, on your last move with {spaced(state.hand.dice)}: {comment.words}"
        if comment.reminder and not (self.stage.strict or self._has_mentioned_undo):
            self._has_mentioned_undo = True
            words += " Undo takes it back."
        return words

    # Taps

    def read_tap(self, line: str) -> Move:
        return read_move(line, self.view.hand, self.rules)

    def hint(self) -> tuple[str, list[str]]:
        words = self._coach.hint(self.view)
        best = self._coach.advisor.best_move(self.view.position, self.view.hand)
        if best and self.rules.reroll == "any":
            words += f" {'It is' if len(best) == 1 else 'They are'} picked: tap Re-roll."
        return words, list(map(str, best))

    @cached_property
    def _coach(self) -> "TableCoach":
        # This is imported late, because a game between people has no need of NumPy.
        from tuple_out_cli.games.tuple_out.screen.coach import TableCoach

        return TableCoach.of_game(self.stage.station.terminal, self.stage)

    # What the templates show

    def seats_as_listed(self) -> list[int]:
        """List the seats so that each player keeps their row in a series."""
        return sorted(range(len(self.players)), key=self.place_of)

    def note(self, seat: int) -> str:
        return commentary.progress_note(self.view, seat, self.rules)

    @property
    def stake(self) -> str:
        seat = self.view.seat
        name = None if seat == self.viewer else self.players[seat].name
        return commentary.stake_note(self.view, self.rules, name)

    @property
    def full_bar(self) -> int:
        return commentary.full_bar(self.view, self.rules)

    @property
    def has_pips(self) -> bool:
        return self.rules.faces[-1] <= MOST_PIPS

    def throw(self) -> Throw | None:
        """Give the latest dice, which lie where they fell until the next are thrown."""
        for step in reversed(self.steps):
            if isinstance(step.events[0], Rolled):
                return self._throw_of(step, step.events[0].hand)
        return None

    def _throw_of(self, step: Step, hand: Hand) -> Throw:
        state = step.before
        dice = []
        for die in latest_dice(self.steps):
            is_falling = die.is_thrown and step is self.steps[-1]
            dice.append(Die(die.face, look_of(die.face, hand, self.rules), is_falling))
        if hand.tupled_out:
            name = self.players[state.seat].name
            notes = commentary.tuple_out_notes(state, hand, name, self.rules)
            return Throw(state.seat, dice, "Tuple out!", notes)
        notes = commentary.worth_notes(hand, self.rules)
        if self.is_to_move:
            notes += commentary.choice_notes(state, hand, self.rules)
        return Throw(state.seat, dice, counted(hand.points, "point"), notes)

    @property
    def stop_offer(self) -> str:
        return commentary.stop_offer(self.view, self.rules)

    @property
    def rolls_left(self) -> str:
        left = rolls_left(self.view.hand, self.rules)
        return f"{counted(left, 'roll')} left" if left else ""


PAGE = TupleOutPage

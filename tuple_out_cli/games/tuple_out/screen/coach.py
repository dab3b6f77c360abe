"""What the coach says: one plain sentence at the table, and figures to whoever asks for them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

from tuple_out_cli.games.tuple_out.coaching.advice import valued_choices
from tuple_out_cli.games.tuple_out.coaching.advisor import Choice, advisor_for
from tuple_out_cli.games.tuple_out.coaching.reasons import Reasons
from tuple_out_cli.games.tuple_out.coaching.review import Mistake
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.flow import Position, starting_on
from tuple_out_cli.games.tuple_out.rules import STOP, Hand, Move, Rules, merit, name_dice, spaced
from tuple_out_cli.games.tuple_out.wording import name_move
from tuple_out_cli.ui.screen import Stage
from tuple_out_cli.ui.terminal import Part, Terminal, percent, show_table

# These go by the unit in which a table's moves are valued.
_WORTH_A_COMMENT = {"chance": 0.01, "turns": 0.02, "points": 0.25}
_LEAST_VISIBLE = {"chance": 0.0005, "turns": 0.005, "points": 0.005}
_VALUE_HEADERS = {"chance": "Win chance", "turns": "Turns after this", "points": "Final score"}

_MOVES_IN_A_HINT = 8
_FRIGHTENING_RISK = 0.1
_LEVEL_MOVES_NAMED = 3


class Coach:
    """This words the solver's figures for one table."""

    def __init__(
        self, terminal: Terminal, rules: Rules, names: Sequence[str], start: Position | None = None
    ) -> None:
        """Take the players' names in order of play. With none, only this turn's points count."""
        self.terminal = terminal
        self.names = names
        self.rules = rules
        self.advisor = advisor_for(rules, len(names), start)
        self.unit = self.advisor.valuation.unit

    @classmethod
    def of_game(cls, terminal: Terminal, stage: Stage[Rules]) -> Self:
        names = [player.name for player in stage.lineup.players]
        return cls(terminal, stage.variant.rules, names, starting_on(stage.lineup.starts))

    def advise(
        self, position: Position, hand: Hand, most_moves: int | None = None, played: Move = STOP
    ) -> None:
        """Name the best move and rank them all. Stopping and `played` are always listed."""
        choices = valued_choices(self.advisor, position, hand)
        worse = next((each for each in choices if each.move == played and each.cost), None)
        why = Reasons(self.advisor, position, hand, self.names).why(worse)
        self.terminal.say_indented((f"Best: {name_move(choices[0].move)}. ", "bold green"), why)
        rows = [self._row(choices[0], "bold")]
        for index, choice in enumerate(choices[1:], 1):
            if most_moves is None or index < most_moves or choice.move in (STOP, played):
                rows.append(self._row(choice, ""))
        show_table(self.terminal, self._headers(choices), rows)
        self._name_level_moves(choices)
        self.admit_estimates()

    def _name_level_moves(self, choices: Sequence[Choice]) -> None:
        """Say which moves the table cannot tell from the best, and whether they are its equals."""
        best, *others = choices
        level = [
            each for each in others if self.value_text(each.value) == self.value_text(best.value)
        ]
        equal = [each for each in level if not each.cost]
        if level:
            how = "Just as good" if equal else "Very nearly as good"
            moves = [name_move(each.move) for each in equal or level]
            if len(moves) > _LEVEL_MOVES_NAMED:
                moves = [f"{len(moves)} other moves"]
            self.terminal.say_indented((f"{how}: {'; '.join(moves)}.", "dim"))

    def _headers(self, choices: Sequence[Choice]) -> list[str]:
        headers = ["Move"]
        if self.names:
            headers.append(_VALUE_HEADERS[self.unit])
        headers.append("Average points")
        if all(choice.risk == choice.tuple_out_chance for choice in choices):
            headers.append("Tuple out now")
        else:
            headers.append("Turn lost now")
        return headers

    def _row(self, choice: Choice, style: str) -> list[Part]:
        cells = [name_move(choice.move)]
        if self.names:
            cells.append(self.value_text(choice.value))
        cells.append(f"{choice.expected_points:,.2f}")
        cells.append(percent(choice.risk, 1))
        return [(cell, style) for cell in cells]

    def admit_estimates(self) -> None:
        valuation = self.advisor.valuation
        if not valuation.exact:
            self.terminal.say_indented((f"These are estimates: {valuation.why_inexact}.", "dim"))

    def explain(self, mistake: Mistake) -> str:
        """Say why another move was better, and what the mistake cost."""
        cost = self.loss_text(mistake.cost)
        if not self.advisor.valuation.exact:
            cost = f"about {cost}"
        if self.unit == "chance":
            cost += " in win chance"
        better = self.value_text(mistake.better_value)
        played = self.value_text(mistake.played_value)
        if better == played:
            return f"{mistake.why} That cost {cost}."
        return f"{mistake.why} That cost {cost} ({better} to {played})."

    def is_costly(self, move: Mistake | Choice) -> bool:
        return move.cost >= _WORTH_A_COMMENT[self.unit]

    def is_visible(self, mistake: Mistake) -> bool:
        """Say whether a mistake's cost shows in the figures, as they are rounded here."""
        return mistake.cost >= _LEAST_VISIBLE[self.unit]

    def value_text(self, value: float) -> str:
        if self.unit == "chance":
            return percent(value, 1)
        return f"{abs(value):,.2f}"

    def loss_text(self, loss: float) -> str:
        if self.unit == "chance":
            return percent(loss, 1)
        return f"{loss:.2f} {self.unit}"

    def change_text(self, change: float) -> str:
        """Write a gain or a loss with its sign. One that rounds to zero has a plus."""
        if self.unit == "chance":
            return f"{change:+z.1%}"
        if self.unit == "points":
            change = merit(change, self.rules)  # This turns it back into points.
        return f"{change:+z.2f} {self.unit}"


class Comment(NamedTuple):
    words: str
    reminder: str = ""  # A comment on a slip has this, to be said again later. Praise has none.


class TableCoach(Coach):
    """This comments on one game, in words for a child, and remembers what it has said."""

    def __init__(
        self, terminal: Terminal, rules: Rules, names: Sequence[str], start: Position
    ) -> None:
        super().__init__(terminal, rules, names, start)
        self._told: State | None = None  # The best move here has been given away.
        self._praise_given: set[tuple[int, str]] = set()  # Each is a seat and what it was told.

    def hint(self, state: State) -> str:
        self._told = state
        reasons = Reasons(self.advisor, state.position, state.hand, self.names)
        return f"Coach: {self._advice('best', reasons, reasons.runner_up)}"

    def comment(self, state: State, move: Move) -> Comment | None:
        """Praise a hard move got right, or name a better one."""
        reasons = Reasons(self.advisor, state.position, state.hand, self.names)
        choices = reasons.choices
        played = next(choice for choice in choices if choice.move == move)
        if self.is_costly(played):
            dice = spaced(state.hand.dice)
            reminder = f"Last time, with {dice}, it was better to {name_move(choices[0].move)}."
            return Comment(self._advice("better", reasons, played), reminder)
        praise = self._praise(state.hand, choices, played)
        # Praise that came every turn would soon mean nothing.
        if praise and state != self._told and (state.seat, praise) not in self._praise_given:
            self._praise_given.add((state.seat, praise))
            return Comment(f"well done, {praise}!")
        return None

    def show_figures(self, state: State, played: Move | None = None) -> None:
        """Give the figures for the dice on the table, or for those of a move that was played."""
        self._told = state
        if played is not None:
            self.terminal.say_indented(f"{self.names[state.seat]} had {spaced(state.hand.dice)}.")
        self.advise(state.position, state.hand, _MOVES_IN_A_HINT, played or STOP)

    def _advice(self, how_good: str, reasons: Reasons, other: Choice) -> str:
        best = reasons.choices[0]
        move = name_move(best.move)
        if best.move and set(best.move) < set(other.move):  # These dice were among those thrown.
            move = f"re-roll only {name_dice(best.move)}"
        probably = "" if self.advisor.valuation.exact else "probably "
        return f"{probably}{how_good} to {move}. {reasons.why(other)}"

    def _praise(self, hand: Hand, choices: Sequence[Choice], played: Choice) -> str | None:
        """Say what was good about a best move, if a more tempting one would have been a slip."""
        if played != choices[0]:
            return None
        slips = [choice.move for choice in choices if self.is_costly(choice)]
        greediest = max(choices, key=lambda choice: merit(choice.expected_points, self.rules))
        if greediest.move in slips and greediest.expected_points != played.expected_points:
            outright_chance = partial(self.advisor.outright_chance, hand)
            if outright_chance(played.move) > outright_chance(greediest.move):
                return "you went for the outright win"
            return "you kept an eye on the score"
        if STOP in slips and played.risk > _FRIGHTENING_RISK:
            return "that risk is worth taking"
        if STOP in slips and hand.free in slips:
            return "you picked just the right dice"
        return None

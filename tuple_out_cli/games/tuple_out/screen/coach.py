"""What the coach says: advice on a roll, and a word after a costly move."""

from collections.abc import Sequence

from tuple_out_cli.games.tuple_out.coaching.advice import Reasons
from tuple_out_cli.games.tuple_out.coaching.advisor import Choice, advisor_for
from tuple_out_cli.games.tuple_out.coaching.review import Mistake, find_mistake
from tuple_out_cli.games.tuple_out.engine import Position, State
from tuple_out_cli.games.tuple_out.rules import STOP, Hand, Move, Rules
from tuple_out_cli.games.tuple_out.wording import name_move
from tuple_out_cli.ui.terminal import NOTICE, Part, Terminal, percent, show_table

# These go by the unit in which a table's moves are valued.
_WORTH_A_COMMENT = {"chance": 0.01, "turns": 0.02, "points": 0.25}
_LEAST_VISIBLE = {"chance": 0.0005, "turns": 0.005, "points": 0.005}
_VALUE_HEADERS = {"chance": "Win chance", "turns": "Turns after this", "points": "Final score"}

_MOVES_IN_A_HINT = 8
_LEVEL_MOVES_NAMED = 3


class Coach:
    """This words the solver's figures for one table."""

    def __init__(
        self, terminal: Terminal, rules: Rules, names: Sequence[str], start: Position | None = None
    ) -> None:
        """Take the players' names in order of play. With none, only this turn's points count."""
        self.terminal = terminal
        self.names = names
        self.advisor = advisor_for(rules, len(names), start)
        self.unit = self.advisor.valuation.unit

    def hint(self, state: State) -> None:
        self.advise(state.position, state.hand, _MOVES_IN_A_HINT)

    def advise(self, position: Position, hand: Hand, most_moves: int | None = None) -> None:
        """Name the best move and rank them all. Stopping is listed even past `most_moves`."""
        choices = self.advisor.choices(position, hand)
        why = Reasons(self.advisor, position, hand, self.names).why()
        self.terminal.say_indented((f"Best: {name_move(choices[0].move)}. ", "bold green"), why)
        rows = [self._row(choices[0], "bold")]
        for place, choice in enumerate(choices[1:], 1):
            if most_moves is None or place < most_moves or choice.move == STOP:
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

    def comment(self, state: State, move: Move) -> str | None:
        """Speak up if a move was costly, and then give a short reminder of it for later."""
        mistake = find_mistake(self.advisor, state.position, state.hand, move, self.names)
        if mistake is None or mistake.cost < _WORTH_A_COMMENT[self.unit]:
            return None
        better = name_move(mistake.better)
        self.terminal.say_indented((f"Coach: better to {better}. ", NOTICE), self.explain(mistake))
        dice = " ".join(map(str, mistake.dice))
        return f"Last turn, with {dice}, it was better to {better}."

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

    def is_costly(self, mistake: Mistake) -> bool:
        return mistake.cost >= _WORTH_A_COMMENT[self.unit]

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
        return f"{change:+z.2f} {self.unit}"

"""The solver's voice: advice on a roll, a word after a costly move, and one after the game."""

from collections.abc import Sequence

from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
from tuple_out_cli.games.tuple_out.coaching.reasons import Reasons
from tuple_out_cli.games.tuple_out.coaching.review import Mistake, find_mistake
from tuple_out_cli.games.tuple_out.engine import Position, State
from tuple_out_cli.games.tuple_out.rules import Hand, Move, Rules
from tuple_out_cli.games.tuple_out.wording import name_move
from tuple_out_cli.ui.terminal import NOTICE, Part, Terminal, percent, show_table

_COSTLY = {"chance": 0.01, "turns": 0.02, "points": 0.25}
_VALUE_HEADERS = {"chance": "Win chance", "turns": "Turns after this", "points": "Final score"}
_MOVES_IN_A_HINT = 8


class Coach:
    """`names` are the players', in order of play. With none, only this turn's points count."""

    def __init__(
        self, terminal: Terminal, rules: Rules, names: Sequence[str], start: Position | None = None
    ) -> None:
        self.terminal, self.names = terminal, names
        self.advisor = advisor_for(rules, len(names), start)
        self.unit = self.advisor.valuation.unit

    @property
    def exact(self) -> bool:
        return self.advisor.valuation.exact

    def value(self, value: float) -> str:
        return percent(value, 1) if self.unit == "chance" else f"{abs(value):,.2f}"

    def amount(self, change: float, sign: str = "") -> str:
        """A gain or a cost, in the unit of this table's values."""
        if self.unit != "chance":
            return f"{change:{sign}.2f} {self.unit}"
        return f"{change:{sign}.1%}" if sign else percent(change, 1)

    def hint(self, state: State) -> None:
        self.advise(state.position, state.hand, _MOVES_IN_A_HINT)

    def advise(self, position: Position, hand: Hand, most: int | None = None) -> None:
        choices = self.advisor.choices(position, hand)
        why = Reasons(self.advisor, position, hand, self.names).why()
        self.terminal.say_indented((f"Best: {name_move(choices[0].move)}. ", "bold green"), why)
        rows: list[list[Part]] = []
        for place, choice in enumerate(choices):
            if most is None or place < most or not choice.move:
                value = [self.value(choice.value)] if self.names else []
                figures = [f"{choice.expected_points:,.2f}", percent(choice.risk, 1)]
                cells = [name_move(choice.move), *value, *figures]
                rows.append([(cell, "" if place else "bold") for cell in cells])
        value_header = [_VALUE_HEADERS[self.unit]] if self.names else []
        is_plain = all(choice.risk == choice.tuple_out_chance for choice in choices)
        risk = "Tuple out now" if is_plain else "Turn lost now"
        show_table(self.terminal, ["Move", *value_header, "Average points", risk], rows)
        self.admit_estimates()

    def admit_estimates(self) -> None:
        if not self.exact:
            self.terminal.say_indented(
                (f"These are estimates: {self.advisor.valuation.why_inexact}.", "dim")
            )

    def comment(self, state: State, move: Move) -> str | None:
        """Speak after a costly move. Gives a short reminder of it, for later."""
        mistake = find_mistake(self.advisor, state.position, state.hand, move, self.names)
        if mistake and mistake.cost >= _COSTLY[self.unit]:
            better = f"Coach: better to {name_move(mistake.better)}. "
            self.terminal.say_indented((better, NOTICE), f"{mistake.why} {self.cost(mistake)}")
            dice = " ".join(map(str, mistake.dice))
            return f"Last turn, with {dice}, it was better to {name_move(mistake.better)}."
        return None

    def is_visible(self, mistake: Mistake) -> bool:
        """Whether a mistake's cost shows in the figures as they are rounded here."""
        return mistake.cost >= (0.0005 if self.unit == "chance" else 0.005)

    def cost(self, mistake: Mistake) -> str:
        about = "" if self.exact else "about "
        what = " in win chance" if self.unit == "chance" else ""
        change = f"{self.value(mistake.better_value)} to {self.value(mistake.played_value)}"
        return f"That cost {about}{self.amount(mistake.cost)}{what} ({change})."

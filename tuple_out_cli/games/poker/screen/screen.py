"""What the picture screen and the plain one share: the order of telling, the prompts and help."""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction

from rich.text import Text

from tuple_out_cli.core.errors import PlayerQuit
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.poker.advice import rank_holds
from tuple_out_cli.games.poker.engine import Dealt, Event, Leave, Move, Phase, Settled, State, Step
from tuple_out_cli.games.poker.hands import Hand
from tuple_out_cli.games.poker.rules import BANK, MAX_HANDS, Rules
from tuple_out_cli.games.poker.screen import advice
from tuple_out_cli.games.poker.wording import money
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.prompts import HELP, show_choices, show_topics
from tuple_out_cli.ui.screen import GameScreen, Stage
from tuple_out_cli.ui.terminal import text

_MOVES = {
    "10": "bet $10",
    "124, 1 2 4": "hold cards 1, 2 and 4; names such as Jc Qd work too",
    "all, none": "hold all five cards, or draw five new ones",
    "y, n": "play another hand, or leave with your money",
    "h, hint": "the best holds, and the rule to remember",
    "?, help": "this help",
    "q, quit": "between hands, leave with your money; within one, save the game",
}


def signed(dollars: int) -> str:
    return ("+" if dollars > 0 else "-" if dollars else "") + money(abs(dollars))


class MachineScreen(GameScreen[Rules, State, Move, Event]):
    def __init__(self, stage: Stage[Rules]) -> None:
        super().__init__(stage)
        self._played = 0
        self._funds = stage.variant.rules.funds
        self._coached_costs: list[Fraction] = []

    @abstractmethod
    def show_idle(self) -> None:
        """The machine before its first bet."""

    @abstractmethod
    def show_deal(self, state: State) -> None: ...

    @abstractmethod
    def show_draw(self, settled: Settled) -> None: ...

    def catch_up(self, steps: Sequence[Step], state: State) -> None:
        # A save ends on a move, so any deal or draw that follows it is still to be shown.
        self._played, self._funds = state.played, state.funds
        if state.phase is Phase.DRAW:
            self._start_hand(state)

    def show(self, step: Step) -> None:
        state: State = step.after
        self._played, self._funds = state.played, state.funds
        for event in step.events:
            if isinstance(event, Dealt):
                self._start_hand(state)
                self.show_deal(state)
            else:
                self._settle(event, state)
            if not self.stage.live:
                self.pause()

    def _start_hand(self, state: State) -> None:
        note = f"bet {money(state.bet)}, {money(state.funds)} left"
        self.terminal.heading(f"Hand {state.played + 1:,}", note=note)

    def _settle(self, settled: Settled, state: State) -> None:
        self.show_draw(settled)
        name = "Low pair" if settled.hand is Hand.ONE_PAIR else settled.hand.label
        if settled.paid > settled.bet:
            result = (f"{name}! It pays {money(settled.paid)}.", "bold green")
        elif settled.paid:
            result = (f"{name}: your {money(settled.bet)} comes back.", "green")
        else:
            result = (f"{name}: no win.", "red")
        self.say(result, " ", self.name(0), " has ", (money(state.funds), "bold"), ".")
        if self.stage.coach:
            self._coach(settled)

    def _coach(self, settled: Settled) -> None:
        options = rank_holds(settled.dealt, self.rules)
        chosen = next(option for option in options if option.hold == settled.hold)
        loss = options[0].expected_return - chosen.expected_return
        self._coached_costs.append(settled.bet * loss)
        self.say(advice.coach_remark(self.terminal, options, chosen, settled.bet, self.rules))
        if loss:
            self.say(advice.remember(options, self.rules, chosen))

    def offer(self, view: State) -> Text:
        if view.phase is Phase.HOLD:
            show_choices(
                self.terminal,
                [("124", "hold cards 1, 2 and 4"), ("all", "keep all five"), ("none", "draw five")],
            )
            return text(("Hold> ", "bold"))
        if not view.played:
            self.show_idle()
        if view.phase is Phase.BET:
            limits = f"$1 to {money(view.funds)}" if view.funds > 1 else "$1"
            repeat = f", Enter for {money(view.bet)}" if self._can_repeat(view) else ""
            return text((f"Bet ({limits}{repeat})> ", "bold"))
        same = min(view.bet, view.funds)
        bets = [("y", "play another"), (str(same), f"bet {money(same)} at once")]
        if self._can_repeat(view):
            bets = [("Enter", f"bet {money(same)} again"), ("y", "change the bet")]
        show_choices(
            self.terminal,
            [*bets, ("n", f"leave with {money(view.funds)}")],
            [("h", "review that hand"), HELP],
        )
        return text(("Another hand? ", "bold"))

    def _can_repeat(self, view: State) -> bool:
        return self.prompter.is_live and 0 < view.bet <= view.funds

    def read_answer(self, typed: str, view: State) -> Move | None:
        """Enter repeats the bet, but a stray empty line in a pipe must not spend money."""
        if not typed and self.prompter.is_live and view.played and view.phase is not Phase.HOLD:
            typed = str(view.bet)
        return super().read_answer(typed, view)

    def quit(self, view: State) -> Leave:
        """Between hands this ends the game. Before the first there is no score to record yet."""
        if view.phase is not Phase.HOLD and view.played:
            return Leave()
        raise PlayerQuit

    def help(self, view: State) -> None:
        self.explain_rules()
        repeat = {"Enter": "repeat the last bet"} if self.prompter.is_live else {}
        show_topics(self.terminal, repeat | _MOVES)

    def hint(self, view: State) -> None:
        if not view.dealt:
            self.say("The size of a bet does not change the odds. Ask again when you have cards.")
            return
        if view.phase is not Phase.HOLD:
            self.say("You were dealt ", advice.card_list(self.terminal, view.dealt), ".")
        options = rank_holds(view.dealt, self.rules)
        advice.show_hint(self.terminal, options, self.rules)

    def announce(self, header: RecordHeader) -> None:
        name, funds = header.players[0].name, self._funds
        net = funds - self.rules.funds
        if funds >= BANK:
            self.banner(f"{name} breaks the bank!")
        elif net > 0:
            self.banner(f"{name} leaves a winner!")
        else:
            how = "is out of money" if not funds else "leaves the machine"
            self.quiet_ending(self.name(0), f" {how}.")
        if self._played >= MAX_HANDS:
            self.say(f"A game ends after {MAX_HANDS:,} hands.")
        self.say(
            "Final funds: ",
            (money(funds), "bold"),
            ". Net result: ",
            (signed(net), "bold red" if net < 0 else "bold green"),
            f" in {counted(self._played, 'hand')}.",
        )

    def reflect(self, header: RecordHeader) -> None:
        if costs := self._coached_costs:
            lost = sum(costs, Fraction())
            self.say(
                ("Coach: ", "bold"),
                f"you found the best hold in {costs.count(Fraction()):,} of "
                f"{counted(len(costs), 'hand')}.",
                f" On average, the other holds cost {advice.cents(lost)} in all." if lost else "",
            )

    def offer_rematch(self, starter: Player) -> bool:
        """Whoever has just declined another hand is not asked a second time."""
        return not self._funds and super().offer_rematch(starter)

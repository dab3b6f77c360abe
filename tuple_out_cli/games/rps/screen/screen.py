"""What the picture screen and the plain one share: the order of telling, help and the finish."""

from abc import abstractmethod
from collections.abc import Sequence

from rich.text import Text

from tuple_out_cli.core.match import CHANCE, NOBODY
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.rps.engine import Round, State, Step
from tuple_out_cli.games.rps.game import GAME
from tuple_out_cli.games.rps.habits import FEWEST_ROUNDS
from tuple_out_cli.games.rps.rules import PREDICTOR, THROWS, Rules, Throw
from tuple_out_cli.games.rps.screen.verdict import tell_habit
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.prompts import show_choices, show_topics
from tuple_out_cli.ui.screen import GameScreen, Stage
from tuple_out_cli.ui.terminal import text

_BLOWS = {
    "rock": "Rock blunts scissors.",
    "paper": "Paper covers rock.",
    "scissors": "Scissors cut paper.",
}


class RpsScreen(GameScreen[Rules, State, Throw, Round]):
    def __init__(self, stage: Stage[Rules]) -> None:
        super().__init__(stage)
        self.turns: list[list[Round]] = [[] for _ in self.players]
        self.is_alone = len(self.players) == 1
        self.computer = "predictor" if self.rules.opponent == PREDICTOR else "computer"

    @abstractmethod
    def show_start(self, state: State) -> None:
        """The computer has chosen, and the player is about to."""

    @abstractmethod
    def show_round(self, played: Round, after: State) -> None: ...

    @abstractmethod
    def show_scores(self, state: State) -> None:
        """The scores of all who have started."""

    def explain_rules(self) -> None:
        for sentence in GAME.explain(self.rules, len(self.players)):
            self.say(sentence)

    def catch_up(self, steps: Sequence[Step], state: State) -> None:
        for step in steps:
            self.turns[step.before.seat] += step.events
        if self.turns[0]:
            self.show_scores(state)

    def show(self, step: Step) -> None:
        if step.actor == CHANCE:
            self.show_start(step.before)  # never `after` or `act`, which hold the hidden throw
            return
        (played,) = step.events
        self.turns[played.player].append(played)
        self.show_round(played, step.after)
        if not self.is_alone and not self.rounds_left(played.player):
            self.show_scores(step.after)
        if not self.stage.live and step.after.actor != NOBODY:
            self.pause()

    def rounds_left(self, seat: int) -> int:
        return self.rules.rounds - len(self.turns[seat])

    def blow(self, played: Round) -> str:
        """Why the round went as it did."""
        if played.result == "draw":
            return f"Both threw {played.throw}."
        return _BLOWS[played.throw if played.result == "win" else played.computer]

    def tally(self, seat: int) -> str:
        results: list[str] = [played.result for played in self.turns[seat]]
        won, lost, drawn = map(results.count, ("win", "loss", "draw"))
        return f"{won:,} won, {lost:,} lost, {drawn:,} drawn"

    def goal(self, seat: int, scores: Sequence[int]) -> str:
        """What the player still needs, while there are rounds left and somebody to beat."""
        left = self.rounds_left(seat)
        if not left or not (self.is_alone or seat):
            return ""
        short = (self.rules.majority if self.is_alone else max(scores[:seat]) + 1) - scores[seat]
        to_play = f"{counted(left, 'round')} left"
        if short <= 0:
            return f"{'Already won' if self.is_alone else 'In the lead'}, with {to_play}."
        if short <= left:
            return f"{short:,} more to {'win' if self.is_alone else 'lead'}, with {to_play}."
        if short == left + 1 and not self.is_alone:
            return f"{left:,} more to tie, with {to_play}."
        return f"Too far behind to win, with {to_play}."

    def offer(self, view: State) -> Text:
        show_choices(self.terminal, [(throw[0], throw) for throw in THROWS], link="for")
        return text(self.name(view.seat), "> ")

    def help(self, view: State) -> None:
        self.explain_rules()
        moves = {f"{throw[0]}, {throw}": f"throw {throw}" for throw in THROWS}
        show_topics(self.terminal, moves | {"h, hint": "advice"} | self.command_topics())

    def hint(self, view: State) -> None:
        if self.rules.opponent != PREDICTOR:
            advice = "The computer throws at random, so every throw is as good as another."
            self.say(advice)
            return
        advice = "The predictor can win only by your habits. Nothing beats random throws for long."
        self.say(advice)
        if rounds := self.turns[view.seat]:
            thrown = [played.throw for played in rounds]
            counts = ", ".join(f"{throw} {thrown.count(throw):,}" for throw in THROWS)
            self.say(f"Your throws so far: {counts}.")

    def announce(self, header: RecordHeader) -> None:
        if not self.is_alone:
            super().announce(header)
            return
        (entry,) = header.players
        taken = f"{entry.score:,} of {counted(self.rules.rounds, 'round')}"
        if entry.result == "win":
            self.banner(f"{entry.name} wins, taking {taken}!")
            return
        needed = f" A win needs {self.rules.majority:,}."
        self.quiet_ending((f"{entry.name} loses, taking {taken}.", "bold red"), needed)

    def reflect(self, header: RecordHeader) -> None:
        tip = "For an opponent that learns your habits, try --variant mind-reader."
        if self.rules.opponent == PREDICTOR:
            for seat, rounds in enumerate(self.turns):
                self.terminal.gap()
                self.say(tell_habit(self.name(seat), rounds))
            if self.rules.rounds >= FEWEST_ROUNDS:
                return
            tip = "It needs more rounds to learn from: try --rounds 30."
        if self.stage.live and header.number == 1:
            self.say((tip, "dim"))

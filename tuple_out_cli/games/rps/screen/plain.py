"""One simple line for each event, for screen readers and logs."""

from tuple_out_cli.games.rps.engine import Round, State
from tuple_out_cli.games.rps.screen.screen import RpsScreen


class PlainScreen(RpsScreen):
    def show_start(self, state: State) -> None:
        self.terminal.say(
            self.name(state.seat), f"'s round {state.round:,} of {self.rules.rounds:,}."
        )

    def show_round(self, played: Round, after: State) -> None:
        seat, say = played.player, self.terminal.say
        name = self.players[seat].name
        ending = {
            "win": f"{name} wins the round.",
            "loss": f"The {self.computer} wins the round.",
            "draw": "A draw.",
        }
        throws = f"{name} throws {played.throw}, the {self.computer} {played.computer}."
        say(f"{throws} {ending[played.result]}")
        score = f"Score: {name} {after.scores[seat]:,} ({self.tally(seat)})."
        say(f"{score} {self.goal(seat, after.scores)}".rstrip())

    def show_scores(self, state: State) -> None:
        started = [seat for seat, rounds in enumerate(self.turns) if rounds]
        scores = (f"{self.players[seat].name} {state.scores[seat]:,}" for seat in started)
        self.terminal.say(f"Scores: {', '.join(scores)}.")

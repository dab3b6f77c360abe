"""The game as a terminal shows it: two hands, and a mark for each round."""

from rich.text import Text

from tuple_out_cli.games.rps.engine import Round, State
from tuple_out_cli.games.rps.screen.hand_art import PICTURE_WIDTH, Hand, show_hands
from tuple_out_cli.games.rps.screen.screen import RpsScreen
from tuple_out_cli.ui.terminal import CAUTION, NOTICE, Part, show_table, text

_MOST_MARKS = 30
_MARKS = {"win": ("W", "bold green"), "loss": ("L", "red"), "draw": ("D", CAUTION)}
_CHANT = ("Rock, ", "paper, ", "scissors!")
_BEATS_A_WORD = 0.2


class PictureScreen(RpsScreen):
    def show_start(self, state: State) -> None:
        note = f"round {state.round:,} of {self.rules.rounds:,}"
        self.terminal.heading(self.name(state.seat), f" against the {self.computer}", note=note)

    def show_round(self, played: Round, after: State) -> None:
        seat = played.player
        self._chant()
        endings = {
            "win": text(self.name(seat), (" wins the round!", "bold green")),
            "loss": text((f"The {self.computer} wins the round.", "bold red")),
            "draw": text(("A draw.", NOTICE)),
        }
        notes = [
            text(self.blow(played)),
            endings[played.result],
            Text(),
            text((f"Score: {after.scores[seat]:,}", "bold"), (f" ({self.tally(seat)})", "dim")),
            self._marks(seat),
            text(self.goal(seat, after.scores)),
        ]
        if self.terminal.width < PICTURE_WIDTH:
            throws = text(f"{played.throw.title()} against {played.computer}.")
            for note in filter(None, [throws, *notes]):
                self.terminal.say(note, indent=2)
            return
        own_style = "dim" if played.result == "loss" else f"bold {self.colour(seat)}"
        own = Hand(self.players[seat].name, played.throw, own_style)
        other = Hand(self.computer, played.computer, "dim" if played.result == "win" else "bold")
        show_hands(self.terminal, own, other, notes)

    def _chant(self) -> None:
        """A moment's suspense, but only for somebody who is there to feel it."""
        if self.stage.live and self.stage.station.pace and self.prompter.is_live:
            self.terminal.line("  ", end="")
            try:
                for word in _CHANT:
                    self.terminal.line((word, "italic dim"), end="")
                    self.pause(_BEATS_A_WORD)
            finally:
                self.terminal.line()

    def _marks(self, seat: int) -> Text:
        """A mark for each of the latest rounds, then dots for those still to come."""
        most = min(_MOST_MARKS, self.terminal.width - 4)
        marks = [_MARKS[played.result] for played in self.turns[seat][-most:]]
        to_come = min(self.rounds_left(seat), most - len(marks))
        return text(*marks, (self.terminal.art("·" * to_come), "dim"))

    def show_scores(self, state: State) -> None:
        rows: list[list[Part]] = []
        for seat, rounds in enumerate(self.turns):
            score = f"{state.scores[seat]:,}" if rounds else ""
            note = f"({self.tally(seat)})" if rounds else "still to play"
            rows.append([self.name(seat), (score, "bold"), (note, "dim")])
        self.terminal.line()
        show_table(self.terminal, [""] * 3, rows, left=(0, 2))

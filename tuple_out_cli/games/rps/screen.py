"""Rock Paper Scissors is shown as two hands that face each other, or in plain lines."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from tuple_out_cli.core.match import CHANCE, NOBODY
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.rps.engine import Round, State, Step
from tuple_out_cli.games.rps.habits import FEWEST_ROUNDS, Habit, Rounds, strongest_habit, was_routed
from tuple_out_cli.games.rps.record import ThrowStatistics
from tuple_out_cli.games.rps.rules import PREDICTOR, THROWS, Rules, Throw, explain_rules
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.game_screens import GameScreens
from tuple_out_cli.ui.prompts import HINT_WORDS, show_choices, show_topics
from tuple_out_cli.ui.screen import AnyScreen, GameScreen, Stage, TableCommand
from tuple_out_cli.ui.terminal import CAUTION, NOTICE, Part, Terminal, percent, show_table, text


class RpsScreen(GameScreen[Rules, State, Throw, Round]):
    """This is what the picture screen and the plain one share: the order of events, and help."""

    def __init__(self, stage: Stage[Rules]) -> None:
        super().__init__(stage)
        self.rounds_by_seat: list[list[Round]] = [[] for _ in self.players]
        self.is_alone = len(self.players) == 1
        self.opponent_name = "predictor" if self.rules.opponent == PREDICTOR else "computer"

    # Showing the game

    @abstractmethod
    def show_round_start(self, view: State) -> None:
        """Open a round, in which the computer has chosen and the player is about to."""

    @abstractmethod
    def show_round(self, played: Round, after: State) -> None:
        """Show both throws, who won, and how the player stands."""

    @abstractmethod
    def show_scores(self, view: State) -> None:
        """Show the scores of all who have started."""

    def explain_rules(self) -> None:
        for sentence in explain_rules(self.rules, len(self.players)):
            self.say(sentence)

    def catch_up(self, steps: Sequence[Step], view: State) -> None:
        for step in steps:
            self.rounds_by_seat[step.before.seat] += step.events
        if self.rounds_by_seat[0]:
            self.show_scores(view)

    def show(self, step: Step) -> None:
        if step.actor == CHANCE:
            self.show_round_start(step.before)
            return
        (played,) = step.events
        self.rounds_by_seat[played.player].append(played)
        self.show_round(played, step.after)
        if not self.is_alone and not self.rounds_left(played.player):
            self.show_scores(step.after)
        if not self.stage.live and step.after.actor != NOBODY:
            self.pause()

    def rounds_left(self, seat: int) -> int:
        return self.rules.rounds - len(self.rounds_by_seat[seat])

    def results_so_far(self, seat: int) -> str:
        results = [played.result for played in self.rounds_by_seat[seat]]
        won = results.count("win")
        lost = results.count("loss")
        drawn = results.count("draw")
        return f"{won:,} won, {lost:,} lost, {drawn:,} drawn"

    def goal(self, seat: int, scores: Sequence[int]) -> str:
        """Say what the player still needs, while there are rounds left and a score to beat."""
        left = self.rounds_left(seat)
        if not left:
            return ""
        if self.is_alone:
            needed = self.rules.majority - scores[seat]
            aim = "win"
            achieved = "Already won"
        elif seat > 0:
            needed = max(scores[:seat]) + 1 - scores[seat]
            aim = "lead"
            achieved = "In the lead"
        else:
            return ""
        to_play = f"{counted(left, 'round')} left"
        if needed <= 0:
            return f"{achieved}, with {to_play}."
        if needed <= left:
            return f"{needed:,} more to {aim}, with {to_play}."
        if needed == left + 1 and not self.is_alone:
            return f"{left:,} more to tie, with {to_play}."
        return f"Too far behind to win, with {to_play}."

    # Asking for throws

    def offer(self, view: State) -> Text:
        show_choices(self.terminal, [(throw[0], throw) for throw in THROWS], link="for")
        return text(self.name(view.seat), "> ")

    def table_commands(self) -> list[TableCommand[State, Throw]]:
        return [
            TableCommand(HINT_WORDS, lambda view, _: self.hint(view), "advice"),
            *super().table_commands(),
        ]

    def help(self, view: State) -> None:
        self.explain_rules()
        moves = {f"{throw[0]}, {throw}": f"throw {throw}" for throw in THROWS}
        show_topics(self.terminal, moves | self.command_topics())

    def hint(self, view: State) -> None:
        if self.rules.opponent != PREDICTOR:
            self.say("The computer throws at random, so every throw is as good as another.")
            return
        self.say("The predictor can win only by your habits. Nothing beats random throws for long.")
        thrown = [played.throw for played in self.rounds_by_seat[view.seat]]
        if thrown:
            counts = ", ".join(f"{throw} {thrown.count(throw):,}" for throw in THROWS)
            self.say(f"Your throws so far: {counts}.")

    # The end of a game

    def announce(self, header: RecordHeader) -> None:
        if not self.is_alone:
            if any(entry.score for entry in header.players):
                super().announce(header)
            else:
                self.quiet_ending(f"Nobody took a round from the {self.opponent_name}.")
            return
        (entry,) = header.players
        taken = f"{entry.score:,} of {counted(self.rules.rounds, 'round')}"
        if entry.result == "win":
            self.banner(f"{entry.name} wins, taking {taken}!")
            return
        needed = f" A win needs {self.rules.majority:,}."
        self.quiet_ending((f"{entry.name} loses, taking {taken}.", "bold red"), needed)

    def reflect(self, header: RecordHeader) -> None:
        if self.rules.opponent != PREDICTOR:
            self._tip(header, "For an opponent that learns your habits, try --variant mind-reader.")
            return
        for seat, rounds in enumerate(self.rounds_by_seat):
            self.terminal.gap()
            self.say(describe_habit(self.name(seat), rounds))
        if self.rules.rounds < FEWEST_ROUNDS:
            self._tip(header, "It needs more rounds to learn from: try --rounds 30.")

    def _tip(self, header: RecordHeader, tip: str) -> None:
        """Give a tip, unless this is a replay or a rematch."""
        if self.stage.live and header.number == 1:
            self.say((tip, "dim"))


def describe_habit(name: Text, rounds: Rounds) -> Text:
    """Say what the predictor found. It has caught a habit only if it also made the habit pay."""
    habit = strongest_habit(rounds)
    if habit is None:
        return _describe_no_habit(name, rounds)
    finding = "caught a habit" if habit.lost > habit.won else "saw a habit, but made nothing of it"
    which = "the other" if habit.is_avoidance and habit.times else "those"
    return text(
        (f"The predictor {finding}: ", "bold"),
        name,
        f"{_evidence(habit)}, where luck would give about {round(habit.chances / 3):,}. ",
        f"Of {which} rounds the predictor won {habit.lost:,} and lost {habit.won:,}.",
    )


def _describe_no_habit(name: Text, rounds: Rounds) -> Text:
    throws = text(name, f"'s {counted(len(rounds), 'throw')}")
    if was_routed(rounds):
        beaten = sum(played.result == "loss" for played in rounds)
        return text(f"The predictor beat {beaten:,} of ", throws, ", but cannot name the habit.")
    why = ": too few to tell a habit from luck" if len(rounds) < FEWEST_ROUNDS else ""
    return text("The predictor caught no habit in ", throws, f"{why}.")


def _evidence(habit: Habit) -> str:
    if not habit.times:
        return f" never {habit.description} in {counted(habit.chances, 'chance')}"
    only = "only " if habit.is_avoidance else ""
    return f" {habit.description} {only}{counted(habit.times, 'time')} out of {habit.chances:,}"


class PlainScreen(RpsScreen):
    """This tells each event in one simple line, for screen readers and logs."""

    def show_round_start(self, view: State) -> None:
        self.terminal.say(
            self.name(view.seat), f"'s round {view.round:,} of {self.rules.rounds:,}."
        )

    def show_round(self, played: Round, after: State) -> None:
        seat = played.player
        name = self.players[seat].name
        endings = {
            "win": f"{name} wins the round.",
            "loss": f"The {self.opponent_name} wins the round.",
            "draw": "A draw.",
        }
        throws = f"{name} throws {played.throw}, the {self.opponent_name} {played.computer}."
        self.terminal.say(f"{throws} {endings[played.result]}")
        score = f"Score: {name} {after.scores[seat]:,} ({self.results_so_far(seat)})."
        self.terminal.say(f"{score} {self.goal(seat, after.scores)}".rstrip())

    def show_scores(self, view: State) -> None:
        scores = []
        for seat, player in enumerate(self.players):
            if self.rounds_by_seat[seat] or seat == 0:
                scores.append(f"{player.name} {view.scores[seat]:,}")
        self.terminal.say(f"Scores: {', '.join(scores)}.")


_MOST_MARKS = 30
_MARKS = {"win": ("W", "bold green"), "loss": ("L", "red"), "draw": ("D", CAUTION)}
_CHANT = ("Rock, ", "paper, ", "scissors!")
_BEATS_A_WORD = 0.2
_WHY_IT_WINS = {
    "rock": "Rock blunts scissors.",
    "paper": "Paper covers rock.",
    "scissors": "Scissors cut paper.",
}


class PictureScreen(RpsScreen):
    """This draws both hands, with a mark for each round beside them."""

    def show_round_start(self, view: State) -> None:
        note = f"round {view.round:,} of {self.rules.rounds:,}"
        self.terminal.heading(self.name(view.seat), f" against the {self.opponent_name}", note=note)

    def show_round(self, played: Round, after: State) -> None:
        self._chant()
        notes = self._notes(played, after.scores)
        if self.terminal.width < _PICTURE_WIDTH:
            throws = text(f"{played.throw.title()} against {played.computer}.")
            _say_notes(self.terminal, [throws, *notes])
            return
        own_style = "dim" if played.result == "loss" else f"bold {self.colour(played.player)}"
        other_style = "dim" if played.result == "win" else "bold"
        own = _Hand(self.players[played.player].name, played.throw, own_style)
        other = _Hand(self.opponent_name, played.computer, other_style)
        _show_hands(self.terminal, own, other, notes)

    def _chant(self) -> None:
        """Count the throw in word by word, if somebody is at the keyboard and the game is paced."""
        if not (self.stage.live and self.stage.station.pace and self.prompter.is_live):
            return
        self.terminal.line("  ", end="")
        try:
            for word in _CHANT:
                self.terminal.line((word, "italic dim"), end="")
                self.pause(_BEATS_A_WORD)
        finally:
            self.terminal.line()

    def _notes(self, played: Round, scores: Sequence[int]) -> list[Text]:
        """Give the lines that stand beside the hands."""
        seat = played.player
        if played.result == "win":
            reason = _WHY_IT_WINS[played.throw]
            ending = text(self.name(seat), (" wins the round!", "bold green"))
        elif played.result == "loss":
            reason = _WHY_IT_WINS[played.computer]
            ending = text((f"The {self.opponent_name} wins the round.", "bold red"))
        else:
            reason = f"Both threw {played.throw}."
            ending = text(("A draw.", NOTICE))
        score = text(
            (f"Score: {scores[seat]:,}", "bold"), (f" ({self.results_so_far(seat)})", "dim")
        )
        goal = text(self.goal(seat, scores))
        return [text(reason), ending, Text(), score, self._marks(seat), goal]

    def _marks(self, seat: int) -> Text:
        """Give a letter for each of the latest rounds, then a dot for each that is to come."""
        most = min(_MOST_MARKS, self.terminal.width - 4)
        marks = [_MARKS[played.result] for played in self.rounds_by_seat[seat][-most:]]
        to_come = min(self.rounds_left(seat), most - len(marks))
        return text(*marks, (self.terminal.art("·" * to_come), "dim"))

    def show_scores(self, view: State) -> None:
        rows: list[list[Part]] = []
        for seat, rounds in enumerate(self.rounds_by_seat):
            if rounds:
                score = f"{view.scores[seat]:,}"
                note = f"({self.results_so_far(seat)})"
            else:
                score = ""
                note = "still to play"
            rows.append([self.name(seat), (score, "bold"), (note, "dim")])
        self.terminal.line()
        show_table(self.terminal, ["", "", ""], rows, left=(0, 2))


_HAND_PICTURES: dict[Throw, tuple[str, ...]] = {
    "rock": (
        r"             ",
        r"             ",
        r".-.-.-.-.    ",
        r"| | | | |    ",
        r"|_|_|_|_|\   ",
        r"|  (____  )  ",
        r" \_     _/   ",
    ),
    "paper": (
        r"  .-.-.      ",
        r".-| | |-.    ",
        r"| | | | |    ",
        r"| | | | | .-.",
        r"|       |/ / ",
        r"|         /  ",
        r" \_     _/   ",
    ),
    "scissors": (
        r"  .-.   .-.  ",
        r"   \ \ / /   ",
        r".-.-\ V /    ",
        r"| | |   |    ",
        r"|_|_|___|\   ",
        r"|  (____  )  ",
        r" \_     _/   ",
    ),
}
_MIRROR = str.maketrans("/\\()", "\\/)(")
_HAND_WIDTH = 13
_WRIST_WIDTH = 11  # Captions are centred on the wrist, not on an outstretched thumb.
_INDENT = "  "
_VERSUS = " vs "
_BEFORE_NOTES = "    "
_FIRST_NOTE_ROW = 2
_PICTURE_WIDTH = len(_INDENT) + len(_VERSUS) + 2 * _HAND_WIDTH


class _Hand(NamedTuple):
    owner: str
    throw: Throw
    style: str


def _show_hands(terminal: Terminal, left: _Hand, right: _Hand, notes: Sequence[Text]) -> None:
    """Show two hands over their names, with the notes beside them if there is room, else below."""
    left_rows = _draw_hand(left, is_mirrored=False)
    right_rows = _draw_hand(right, is_mirrored=True)
    lines = []
    for row, left_row in enumerate(left_rows):
        between = _VERSUS if row == len(left_rows) // 2 else " " * len(_VERSUS)
        lines.append(text(_INDENT, left_row, (between, "dim"), right_rows[row]))
    room = terminal.width - _PICTURE_WIDTH - len(_BEFORE_NOTES)
    notes_fit = all(note.cell_len <= room for note in notes)
    if notes_fit:
        for row, note in enumerate(notes, _FIRST_NOTE_ROW):
            lines[row] = text(lines[row], _BEFORE_NOTES, note)
    for line in lines:
        line.rstrip()
        if line:
            terminal.line(line)
    if not notes_fit:
        _say_notes(terminal, notes)


def _say_notes(terminal: Terminal, notes: Sequence[Text]) -> None:
    for note in notes:
        if note:
            terminal.say(note, indent=2)


def _draw_hand(hand: _Hand, is_mirrored: bool) -> list[Text]:
    rows = []
    for row in _HAND_PICTURES[hand.throw]:
        if is_mirrored:
            row = row[::-1].translate(_MIRROR)
        rows.append(text((row, hand.style)))
    for words in (hand.throw.upper(), hand.owner):
        caption = text((words, hand.style))
        if caption.cell_len > _WRIST_WIDTH:
            caption.truncate(_WRIST_WIDTH - 2, overflow="crop")
            caption.append("..", hand.style)
        caption.align("center", _WRIST_WIDTH)
        caption.align("right" if is_mirrored else "left", _HAND_WIDTH)
        rows.append(caption)
    return rows


class RpsScreens(GameScreens[Rules]):
    """The shared commands reach the game's screens, and its table of throws, through this."""

    def open(self, stage: Stage[Rules]) -> AnyScreen:
        if stage.station.terminal.plain:
            return PlainScreen(stage)
        return PictureScreen(stage)

    def tell_figures(self, figures: ThrowStatistics, skill: None) -> list[str]:
        throws = ", ".join(f"{count.throw} {count.thrown:,}" for count in figures.throws)
        return [f"Rounds won: {figures.rounds_won:,} of {figures.rounds:,}.", f"Thrown: {throws}."]

    def show_figures(self, terminal: Terminal, figures: ThrowStatistics) -> None:
        if not figures.rounds:
            return
        headers = ["Throw", "Thrown", "Won", "Drawn", "Lost", "Share"]
        if not terminal.plain:
            headers.append("")
        rows = []
        for count in figures.throws:
            share = count.thrown / figures.rounds
            numbers = [f"{each:,}" for each in (count.thrown, count.won, count.drawn, count.lost)]
            row: list[Part] = [count.throw, *numbers, percent(share)]
            if not terminal.plain:
                row.append(terminal.bar(share, terminal.width // 3, "cyan"))
            rows.append(row)
        terminal.heading("Throws")
        show_table(terminal, headers, rows)


SCREENS = RpsScreens()

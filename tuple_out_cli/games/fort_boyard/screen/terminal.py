"""The adventure in a terminal: the questions about its team, and its screen, drawn or plain."""

from abc import abstractmethod
from collections.abc import Sequence

from msgspec.structs import replace
from rich.text import Text

from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.fort_boyard import team
from tuple_out_cli.games.fort_boyard.challenges.base import Board, Kind, Reply
from tuple_out_cli.games.fort_boyard.challenges.chance import ROLL
from tuple_out_cli.games.fort_boyard.challenges.logic import FREE, ROWS, GridBoard
from tuple_out_cli.games.fort_boyard.challenges.words import ClueBoard
from tuple_out_cli.games.fort_boyard.engine import (
    DOORS,
    Answered,
    Began,
    Event,
    Phase,
    SeenStep,
    View,
    door_number,
    first_view,
)
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen import wording
from tuple_out_cli.games.fort_boyard.screen.drawings import draw_board, draw_title, row_of_keys
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.prompts import (
    HELP,
    QUIT,
    Choice,
    Prompter,
    show_choices,
)
from tuple_out_cli.ui.screen import GameScreen, Stage
from tuple_out_cli.ui.terminal import NOTICE, Part, show_table, text

_FIRST_RULES = 2
_FORM_HELP = f"{wording.TEAM_HELP} Type quit to leave."


def ask_team(prompter: Prompter, players: Sequence[Player]) -> team.Team:
    """Ask what each player does, and who leads."""
    names = [player.name for player in players]
    professions = []
    for name in names:
        prompt = f"Profession of {name} (Enter for {team.USUAL_PROFESSION}): "
        professions.append(prompter.ask_setup(prompt, team.read_profession, _FORM_HELP))
    return team.Team(tuple(professions), _ask_leader(prompter, names))


def _ask_leader(prompter: Prompter, names: Sequence[str]) -> int:
    if len(names) == 1:
        return 0

    def read_leader(typed: str) -> int:
        return team.find_member(typed, names) if typed else 0

    prompt = f"Who leads? (Enter for {names[0]}): "
    return prompter.ask_setup(prompt, read_leader, _FORM_HELP)


class AdventureScreen(GameScreen[Rules, View, str, Event]):
    """The drawn screen and the plain one share their order of telling, prompts and help."""

    def __init__(self, stage: Stage[Rules], story_told: bool) -> None:
        super().__init__(stage)
        self._story_told = story_told
        self._names = tuple(player.name for player in self.players)
        self._view = first_view(len(self.players))

    @abstractmethod
    def show_team(self, view: View) -> None:
        """Show each player's profession and keys."""

    @abstractmethod
    def show_doors(self, view: View) -> None:
        """Show the team's keys, and the doors to choose from."""

    @abstractmethod
    def show_board(self, board: Board) -> None:
        """Show what a challenge's question and news do not tell."""

    def show_choices(self, choices: Sequence[Choice]) -> None:
        show_choices(self.terminal, choices, [HELP, QUIT], link="for")

    def printable(self, title: str) -> str:
        """Take the accent off a door's or a challenge's title where only ASCII is sure to show."""
        if self.terminal.plain or not self.terminal.unicode:
            return title.replace("è", "e")
        return title

    # Showing the game

    def introduce(self) -> None:
        if not self._story_told:
            self._show_opening()
        self.terminal.heading("The rules", note=self.stage.variant.label)
        # The later sentences tell what the doors will show, so they wait for the command `rules`.
        for sentence in self.game.explain(self.rules)[:_FIRST_RULES]:
            self.say(sentence)

    def _show_opening(self) -> None:
        draw_title(self.terminal)
        if not self.rules.is_practice:
            for paragraph in wording.STORY:
                self.terminal.gap()
                self.say((paragraph, "italic"))

    def catch_up(self, steps: Sequence[SeenStep], view: View) -> None:
        self._view = view
        if steps:
            self._introduce_team(view)
        if view.phase is Phase.ANSWER:
            self._introduce_challenge(view)

    def show(self, step: SeenStep) -> None:
        self._view = step.after
        for event in step.events:
            if isinstance(event, team.Team):
                self._introduce_team(step.after)
            elif isinstance(event, Began):
                self._introduce_challenge(event.view)
            elif isinstance(event, Answered):
                self._show_progress(event.view)
        if step.events and not self.stage.live:
            self.pause()

    def show_scores(self, view: View) -> None:
        self.show_team(view)

    def _introduce_team(self, view: View) -> None:
        if len(self.players) > 1:
            self.terminal.heading("The team")
            self.show_team(view)

    def _introduce_challenge(self, view: View) -> None:
        self.terminal.heading(self.printable(view.challenge.title), note=self._names[view.seat])
        self.say((view.challenge.rules, "dim"))
        if view.board.answers and view.challenge.reply is Reply.WORDS:
            self.say(f"Tried so far: {', '.join(view.board.answers)}.")
        self._show_progress(view, is_introduction=True)

    def _show_progress(self, view: View, is_introduction: bool = False) -> None:
        board = view.board
        is_choice = view.challenge.reply is Reply.CHOICE
        # A picture of a move comes before the words about it, but a new clue follows the miss.
        if is_choice:
            self.show_board(board)
        if board.news and (is_choice or not is_introduction):
            self.say(board.news)
        if board.won is not None:
            self._show_verdict(view)
            return
        if not is_choice:
            self.show_board(board)
        if view.hint_after_miss:
            self.say((view.hint_after_miss, NOTICE))
        self._show_question(board, wording.tries_left(board))

    def _show_question(self, board: Board, note: str = "") -> None:
        *verse, last_line = board.question.split("\n")
        for line in verse:
            self.say((line, "bold"))
        aside = f" ({note})" if note else ""
        self.say((last_line, "bold"), (aside, "dim"))

    def _show_verdict(self, view: View) -> None:
        if lesson := wording.lesson(view.board, self.rules):
            self.say((lesson, NOTICE))
        style = "bold green" if view.board.won else "bold red"
        self.say((wording.verdict(view, self._names[view.seat]), style))
        is_treasure_next = self._view.phase is Phase.DRAW
        if is_treasure_next:
            keys = wording.key_count(sum(view.keys), self.rules)
            self.say((f"That makes {keys}: the treasure room opens!", NOTICE))
        self.pause()

    # Asking for moves

    def ask_move(self, view: View) -> str:
        return super().ask_move(replace(view, names=self._names))

    def read_answer(self, typed: str, view: View) -> str | None:
        # Only the referee can tell the command "help" from a riddle whose answer that is.
        if view.referee:
            typed = view.referee.mark_command(typed)
        return super().read_answer(typed, view)

    def offer(self, view: View) -> Text:
        if view.phase is Phase.DOOR:
            self.show_doors(view)
            return text("Which door? ")
        if view.phase is Phase.WHO:
            self.show_choices([(str(seat + 1), name) for seat, name in enumerate(self._names)])
            return text("Who goes in? ")
        choices = view.board.choices
        is_first_answer = not view.board.answers
        if is_first_answer and self.takes_free_text(view):
            commands = "hint, help or quit" if view.referee else "/help or /quit"
            self.say((f"Type your answer, {commands}.", "dim"))
        elif len(choices) == 1 and not choices[0].isdigit():
            word = choices[0]
            self.show_choices([(word[0], word)])
        elif is_first_answer and not self.terminal.plain:
            self.show_choices([])
        return text(self.name(view.seat), "> ")

    def takes_free_text(self, view: View) -> bool:
        return view.phase is Phase.ANSWER and view.challenge.reply is Reply.WORDS

    def read_move(self, typed: str, view: View) -> str:
        if view.referee:
            return view.referee.read(typed)
        # Enter rolls the dice, but a stray empty line in a pipe makes no move.
        must_roll = view.phase is Phase.ANSWER and view.board.choices == (ROLL,)
        if must_roll and not typed and self.prompter.is_live:
            return ROLL
        return super().read_move(typed, view)

    def help(self, view: View) -> None:
        if view.phase is Phase.DOOR:
            self.say("Type a door's number or its name.")
        elif view.phase is Phase.WHO:
            self.say("Type the number or the name of the player who attempts the challenge.")
        else:
            self.say(view.challenge.rules)
            self.show_board(view.board)
            self._show_question(view.board)
            if view.board.choices:
                self.say(f"Type {listed(view.board.choices, 'or')}.")
        slash = "/" if self.takes_free_text(view) and not view.referee else ""
        self.say(
            f"You can also type {slash}rules, {slash}scores, or {slash}quit to save and leave."
        )

    def hint(self, view: View) -> None:
        if view.hint:
            self.say((view.hint, NOTICE))
        else:
            self.say("There is no hint here. /help says what to type.")

    # The end of a game

    def announce(self, header: RecordHeader) -> None:
        won = header.players[0].result == "win"
        if won:
            self.banner(wording.result(won))
        else:
            self.quiet_ending((wording.result(won), "bold red"))
        self.say(wording.ending(self._view, self._names, won, self.rules))
        could_win_keys = not self.rules.is_practice or self._view.kind is not Kind.FINAL
        if could_win_keys:
            self.show_team(self._view)

    def rematch_question(self, starter: Player) -> str:
        return "Play again?"


class PictureScreen(AdventureScreen):
    """This screen draws the keys and each challenge, and lays out the team and the doors."""

    def show_team(self, view: View) -> None:
        rows: list[list[Part]] = [
            [self.name(seat), wording.role(view, seat), counted(keys, "key"), row_of_keys(keys)]
            for seat, keys in enumerate(view.keys)
        ]
        show_table(self.terminal, [""] * 4, rows, left=range(4))

    def show_doors(self, view: View) -> None:
        keys = sum(view.keys)
        self.terminal.heading("The courtyard", note=wording.key_count(keys, self.rules))
        if keys:
            self.say(row_of_keys(keys, missing=self.rules.keys - keys))
        rows: list[list[Part]] = []
        for kind in DOORS:
            if self.rules.challenges_of(kind):
                number = (f"[{door_number(kind)}] ", "bold cyan")
                door = text(number, self.printable(wording.DOOR_NAMES[kind]))
                rows.append([door, (wording.behind_door(kind, view, self.rules), "dim")])
        show_table(self.terminal, ["", ""], rows, left=(0, 1))
        self.show_choices([])

    def show_board(self, board: Board) -> None:
        draw_board(board, self.terminal)


class PlainScreen(AdventureScreen):
    """This screen tells each event in one simple line, for screen readers and logs."""

    def show_team(self, view: View) -> None:
        for seat, keys in enumerate(view.keys):
            self.say(self.name(seat), f", {wording.role(view, seat)}: {counted(keys, 'key')}.")

    def show_doors(self, view: View) -> None:
        self.say(f"The team has {wording.key_count(sum(view.keys), self.rules)}.")
        doors = [
            (str(door_number(kind)), self.printable(wording.DOOR_NAMES[kind]))
            for kind in view.doors
        ]
        self.show_choices(doors)

    def show_board(self, board: Board) -> None:
        if isinstance(board, GridBoard):
            rows = []
            for row in ROWS:
                marks = [board.mark_at(cell).replace(FREE, str(cell)) for cell in row]
                rows.append(" ".join(marks))
            self.say(f"Rows: {', '.join(rows)}.")
        elif isinstance(board, ClueBoard):
            self.say(f"Clues: {'; '.join(board.clues)}.")

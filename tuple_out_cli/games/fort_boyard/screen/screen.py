"""What the picture screen and the plain one share: the order of telling, the prompts and help."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace
from rich.text import Text

from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import listed
from tuple_out_cli.games.fort_boyard.challenge import Board, Kind, Reply
from tuple_out_cli.games.fort_boyard.engine import Answered, Began, Event, Phase, State, Step, View
from tuple_out_cli.games.fort_boyard.referee import Referee
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen import wording
from tuple_out_cli.games.fort_boyard.screen.opening import show_opening
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.prompts import (
    HELP,
    HELP_WORDS,
    HINT_WORDS,
    QUIT,
    QUIT_WORDS,
    Choice,
    is_command,
    show_choices,
)
from tuple_out_cli.ui.screen import GameScreen, Stage
from tuple_out_cli.ui.terminal import NOTICE, text


class AdventureScreen(GameScreen[Rules, Any, str, Event]):
    def __init__(self, stage: Stage[Rules], story_told: bool) -> None:
        super().__init__(stage)
        self._story_told = story_told
        self._names = tuple(player.name for player in stage.lineup.players)
        self._view: View = (
            stage.variant.game.engine(stage.variant.rules, len(stage.lineup.players)).start().view
        )
        self._referee: Referee | None = None

    @abstractmethod
    def show_team(self, view: View) -> None:
        """Each player's profession and keys."""

    @abstractmethod
    def show_doors(self, view: View) -> None: ...

    @abstractmethod
    def show_board(self, board: Board) -> None: ...

    def show_choices(self, choices: Sequence[Choice]) -> None:
        show_choices(self.terminal, choices, [HELP, QUIT], link="for")

    def spelled(self, title: str) -> str:
        """A name of the game's own, without its accent where only ASCII is sure to show."""
        is_simple = self.terminal.plain or not self.terminal.unicode
        return title.replace("è", "e") if is_simple else title

    def introduce(self) -> None:
        if not self._story_told:
            show_opening(self.terminal, self.rules)
        self.terminal.heading("The rules", note=self.stage.variant.label)
        self.explain_rules()

    def catch_up(self, steps: Sequence[Step], view: View) -> None:
        state = steps[-1].after if steps else State(view)
        self._view = view = state.view
        self._referee = Referee.of(state)
        if steps:
            self._introduce_team(view)
        if view.phase is Phase.ANSWER:
            self._begin(view)

    def show(self, step: Step) -> None:
        self._view, self._referee = step.after.view, Referee.of(step.after)
        for event in step.events:
            if isinstance(event, Began):
                self._begin(event.view)
            elif isinstance(event, Answered):
                self._show_progress(event.view)
            else:
                self._introduce_team(self._view)
            if not self.stage.live:
                self.pause()

    def _introduce_team(self, view: View) -> None:
        if self.rules.challenge is None or len(self.players) > 1:
            self.terminal.heading("The team")
            self.show_team(view)

    def _begin(self, view: View) -> None:
        self.terminal.heading(self.spelled(view.challenge.title), note=self._names[view.seat])
        self.say((view.challenge.rules, "dim"))
        if view.board.answers and view.challenge.reply is Reply.WORDS:
            self.say(f"Tried so far: {', '.join(view.board.answers)}.")
        self._show_progress(view, is_fresh=True)

    def _show_progress(self, view: View, is_fresh: bool = False) -> None:
        board, is_choice = view.board, view.challenge.reply is Reply.CHOICE
        # A picture of a move comes before the words about it, but a new clue follows the miss.
        if is_choice:
            self.show_board(board)
        if board.news and (is_choice or not is_fresh):
            self.say(board.news)
        if board.won is None:
            if not is_choice:
                self.show_board(board)
            if self._referee and (hint := self._referee.hint_for_a_miss()):
                self.say((hint, NOTICE))
            self._show_question(board, wording.tries_left(board))
            return
        if lesson := wording.lesson(board, self.rules):
            self.say((lesson, NOTICE))
        style = "bold green" if board.won else "bold red"
        self.say((wording.verdict(view, self._names[view.seat]), style))
        if self._view.phase is Phase.DRAW:
            keys = wording.key_count(sum(view.keys), self.rules)
            self.say((f"That makes {keys}: the treasure room opens!", NOTICE))
        self.pause()

    def _show_question(self, board: Board, note: str = "") -> None:
        *verse, last = board.question.split("\n")
        for line in verse:
            self.say((line, "bold"))
        self.say((last, "bold"), (f" ({note})" if note else "", "dim"))

    def read_answer(self, typed: str, view: View) -> str | None:
        if self._referee is not None:
            typed = self._referee.as_command(typed)
            if not is_command(typed, QUIT_WORDS + HELP_WORDS + HINT_WORDS, free_text=True):
                return self._referee.read(typed)
        return super().read_answer(typed, view)

    def takes_free_text(self, view: View) -> bool:
        return view.phase is Phase.ANSWER and view.challenge.reply is Reply.WORDS

    def ask_move(self, view: View) -> str:
        return super().ask_move(replace(view, names=self._names))

    def offer(self, view: View) -> Text:
        if view.phase is Phase.KIND:
            self.show_doors(view)
            return text("Which door? ")
        if view.phase is Phase.WHO:
            self.show_choices([(str(seat + 1), name) for seat, name in enumerate(self._names)])
            return text("Who goes in? ")
        if self.takes_free_text(view) and not view.board.answers:
            commands = "hint, help or quit" if self._referee else "/help or /quit"
            self.say((f"Type your answer, {commands}.", "dim"))
        elif len(choices := view.board.choices) == 1 and not choices[0].isdigit():
            self.show_choices([(choices[0][0], choices[0])])
        elif not view.board.answers and not self.terminal.plain:
            self.show_choices([])
        return text(self.name(view.seat), "> ")

    def help(self, view: View) -> None:
        self.explain_rules()
        if view.phase is Phase.KIND:
            self.say("Type a door's number or its name.")
        elif view.phase is Phase.WHO:
            self.say("Type the number or the name of the player who attempts the challenge.")
        else:
            self.say(view.challenge.rules)
            self.show_board(view.board)
            self._show_question(view.board)
            if view.board.choices:
                self.say(f"Type {listed(view.board.choices, 'or')}.")
        leave = "/quit" if self.takes_free_text(view) and not self._referee else "q"
        self.say(f"An answer that cannot be read costs no try. Type {leave} to save and leave.")

    def hint(self, view: View) -> None:
        if self._referee is None:
            self.say("There is no hint here. /help says what to type.")
        else:
            self.say((self._referee.hint(), NOTICE))

    def announce(self, header: RecordHeader) -> None:
        won = header.players[0].result == "win"
        if won:
            self.banner(wording.result(won))
        else:
            self.quiet_ending((wording.result(won), "bold red"))
        self.say(wording.ending(self._view, self._names, won, self.rules))
        if self.rules.challenge is None or self._view.kind is not Kind.FINAL:
            self.show_team(self._view)

    def rematch_question(self, starter: Player) -> str:
        return "Play again?"

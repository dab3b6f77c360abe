"""What the picture screen and the plain one share: the order of telling, the prompts and help."""

from abc import abstractmethod
from collections.abc import Sequence

from msgspec.structs import replace
from rich.text import Text

from tuple_out_cli.core.seats import Player
from tuple_out_cli.core.text import listed
from tuple_out_cli.games.fort_boyard.challenge import Board, Kind, Reply
from tuple_out_cli.games.fort_boyard.engine import Answered, Began, Event, Phase, State, Step, View
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.screens.fort_boyard import wording
from tuple_out_cli.screens.fort_boyard.opening import show_opening
from tuple_out_cli.screens.game_screen import GameScreen, Stage
from tuple_out_cli.screens.prompts import HELP, QUIT, Choice, show_choices
from tuple_out_cli.screens.terminal import NOTICE, text


class AdventureScreen(GameScreen[Rules, State, View, str, Event]):
    def __init__(self, stage: Stage[Rules], story_told: bool) -> None:
        super().__init__(stage)
        self._story_told = story_told
        self._names = tuple(player.name for player in stage.players)
        self._view: View = stage.game.engine(stage.rules, len(stage.players)).start().view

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
        self.terminal.heading("The rules", note=self.stage.label)
        self.explain_rules()

    def catch_up(self, steps: Sequence[Step], state: State) -> None:
        self._view = view = state.view
        if steps:
            self._introduce_team(view)
        if view.phase is Phase.ANSWER:
            self._begin(view)

    def show(self, step: Step) -> None:
        self._view = step.after.view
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
            tries = wording.tries_left(board)
            self.say((board.question, "bold"), (f" ({tries})" if tries else "", "dim"))
            return
        style = "bold green" if board.won else "bold red"
        self.say((wording.verdict(view, self._names[view.seat]), style))
        if self._view.phase is Phase.DRAW:
            keys = wording.key_count(sum(view.keys), self.rules)
            self.say((f"That makes {keys}: the treasure room opens!", NOTICE))
        self.pause()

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
            self.say(("Type your answer, /help or /quit.", "dim"))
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
            self.say((view.board.question, "bold"))
            if view.board.choices:
                self.say(f"Type {listed(view.board.choices, 'or')}.")
        leave = "/quit" if self.takes_free_text(view) else "q"
        self.say(f"An answer that cannot be read costs no try. Type {leave} to save and leave.")

    def hint(self, view: View) -> None:
        self.say("The fort gives no hints. /help says what to type.")

    def announce(self, header: RecordHeader) -> None:
        won = header.players[0].result == "win"
        sentence = wording.ending(self._view, self._names, won, self.rules)
        if won:
            self.banner(sentence)
        else:
            self.quiet_ending((sentence, "bold red"))
        if self.rules.challenge is None or self._view.kind is not Kind.FINAL:
            self.show_team(self._view)

    def rematch_question(self, starter: Player) -> str:
        return "Play again?"

"""The screen at which people play: their cards, the prompt and its commands."""

from collections.abc import Callable

from rich.text import Text

from tuple_out_cli.core.errors import MoveError, UnreadableMoveError
from tuple_out_cli.games.quaranta.moves import Discard, Move, Word
from tuple_out_cli.games.quaranta.notation import read_moves
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.screen import advice
from tuple_out_cli.games.quaranta.screen.cards import as_shown, label
from tuple_out_cli.games.quaranta.screen.curtain import Curtain
from tuple_out_cli.games.quaranta.screen.hands import HandsScreen
from tuple_out_cli.games.quaranta.screen.hints import Hint
from tuple_out_cli.games.quaranta.screen.position import Position
from tuple_out_cli.games.quaranta.state import Phase, View
from tuple_out_cli.games.quaranta.wording import topics
from tuple_out_cli.ui.prompts import (
    HELP,
    HELP_WORDS,
    HINT,
    HINT_WORDS,
    QUIT,
    QUIT_WORDS,
    Choice,
    is_command,
    show_choices,
    show_topics,
)
from tuple_out_cli.ui.screen import Stage
from tuple_out_cli.ui.terminal import text

_RECAP_LINES = 7  # what a screen of 24 rows has room for above the position


class QuarantaScreen(HandsScreen):
    def __init__(self, stage: Stage[Rules]) -> None:
        super().__init__(stage)
        self._position = Position(self.terminal, self.name)
        self._curtain = Curtain(self.terminal)
        self._is_shared = sum(player.is_person for player in self.players) > 1
        self._looking: int | None = None  # who has typed `show`, at a shared keyboard
        self._in_suits: dict[int, bool] = {}  # for those who have chosen how to sort
        self._asked: View | None = None
        self._queued: list[Move] = []  # the rest of a line that adds several cards
        self._not_buying: set[tuple[int, int]] = set()  # each a hand and a seat

    def explain_rules(self) -> None:
        typing = {"Typing": as_shown(self.terminal, advice.CARD_NAMES)} if self.stage.live else {}
        show_topics(self.terminal, topics(self.rules) | typing)

    def ask_move(self, view: View) -> Move:
        if self._queued:
            return self._queued.pop(0)
        if view.phase is Phase.BUY and _buyer(view) in self._not_buying:
            return Word.PASS
        self.tell_all()
        if self._looking != view.seat:
            self._looking = None
        try:
            move: Move = super().ask_move(view)
        finally:
            self._curtain.close()
        if isinstance(move, Discard) or move in (Word.BUY, Word.PASS):
            self._looking = None
        return move

    def offer(self, view: View) -> Text:
        asked, self._asked = self._asked, view
        self._show_position(view, goes_on=asked is not None and _moment(asked) == _moment(view))
        return text(self.name(view.seat), "> ")

    def read_answer(self, typed: str, view: View) -> Move | None:
        match typed.lower().removeprefix("/").split():
            case ["show"]:
                self._looking = view.seat
                self._show_position(view)
            case ["hide"] if self._is_shared:
                self._hide()
                self._show_position(view)
            case ["rules"]:
                self._show_page(self.explain_rules)
            case ["sort", *order]:
                self._sort(view, order)
            case ["scores" | "score"]:
                if view.sheet:
                    self.show_scores(view.sheet, view.contracts)
                else:
                    self.say("Nobody has scored yet.")
            case ["discards" | "pile"]:
                self._position.show_discards(view)
            case ["pass" | "p", "all"]:
                self._not_buying.add(_buyer(view))
                self.say("No more offers in this hand. Type offers to have them again.")
                return Word.PASS if view.phase is Phase.BUY else None
            case ["offers"]:
                self._not_buying.discard(_buyer(view))
                self.say("You will be asked about each card for sale.")
            case _ if is_command(typed, QUIT_WORDS + HELP_WORDS + HINT_WORDS):
                return super().read_answer(typed, view)
            case _:
                return self._read_moves(typed, view)
        return None

    def _read_moves(self, typed: str, view: View) -> Move:
        try:
            move, *self._queued = read_moves(typed, view)
        except MoveError as problem:
            raise type(problem)(as_shown(self.terminal, str(problem))) from None
        return move

    def help(self, view: View) -> None:
        # A screen of 24 rows holds the moves or the rules, but not both.
        if self.terminal.plain:
            self.explain_rules()
        moves = {move: as_shown(self.terminal, does) for move, does in advice.MOVES.items()}
        self._show_page(lambda: show_topics(self.terminal, moves))

    def _show_page(self, show: Callable[[], None]) -> None:
        """A page is too tall for a hand's own screen, which cannot be scrolled."""
        hides = self._curtain.is_open and self._curtain.has_own_screen
        if hides:
            self._hide()
        show()
        if hides:
            self.say("Type show to see your cards again.")

    def hint(self, view: View) -> None:
        if self._is_hidden(view):
            self.say("A hint would give your cards away. Type show first.")
        else:
            Hint(self.terminal, view).show()

    def _hide(self) -> None:
        self._looking = None
        self._curtain.close()

    def _is_hidden(self, view: View) -> bool:
        return self._is_shared and self._looking != view.seat

    def _sorts_in_suits(self, view: View) -> bool:
        """Until a player chooses, the order is the one that suits their contract."""
        return self._in_suits.get(view.seat, not view.contract.sets)

    def _sort(self, view: View, order: list[str]) -> None:
        words = [word.removesuffix("s") for word in order if word != "by"]
        if words not in ([], ["suit"], ["rank"]):
            raise UnreadableMoveError("Type sort suit, sort rank, or just sort for the other one.")
        self._in_suits[view.seat] = words == ["suit"] if words else not self._sorts_in_suits(view)
        self._show_position(view, goes_on=True)

    def _show_position(self, view: View, goes_on: bool = False) -> None:
        """`goes_on` says that the turn's heading is still in sight."""
        position, is_hidden = self._position, self._is_hidden(view)
        if self._is_shared and not is_hidden:
            self._curtain.open()
            if self._curtain.has_own_screen:
                goes_on = False
                for line in self.story.since_turn_of(view.seat)[-_RECAP_LINES:]:
                    self.say(line)
        if not goes_on:
            self._show_heading(view)
            position.show_contract(view)
            position.show_players(view)
        if view.table or not goes_on:
            position.show_table(view)
        if view.phase is Phase.DRAW:
            position.show_piles(view)
        if not is_hidden:
            position.show_hand(view, self._sorts_in_suits(view))
        self._show_choices(view)

    def _show_heading(self, view: View) -> None:
        if view.phase is Phase.BUY:
            title = text(self.name(view.seat), " may buy ", label(self.terminal, view.discards[-1]))
        else:
            title = text(self.name(view.seat), "'s turn")
        turn = view.turns // len(self.players) + 1
        self.terminal.heading(title, note=f"{self.hand_note(view.sheet)}, turn {turn}")

    def _show_choices(self, view: View) -> None:
        commands = [HELP, QUIT]
        if self._is_hidden(view):
            name = self.name(view.seat)
            offered: list[Choice] = [("show", text("see your cards, when only ", name, " looks"))]
            if view.phase is not Phase.PLAY:
                offered += advice.choices(self.terminal, view)
        else:
            offered = advice.choices(self.terminal, view)
            commands[:0] = [HINT, ("sort", ""), ("scores", ""), ("discards", "")]
        show_choices(self.terminal, offered, commands)


def _buyer(view: View) -> tuple[int, int]:
    return len(view.sheet), view.seat


def _moment(view: View) -> tuple[int, int, int]:
    return len(view.sheet), view.turns, view.seat

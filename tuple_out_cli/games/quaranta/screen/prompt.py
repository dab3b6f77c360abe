"""This asks a person for their move, and obeys the table commands that they type instead."""

from collections.abc import Callable
from typing import NoReturn

from rich.text import Text

from tuple_out_cli.core.errors import MoveError, UnreadableMoveError
from tuple_out_cli.core.match import BYSTANDER
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.quaranta.cards import SMALLEST_MELD, by_rank
from tuple_out_cli.games.quaranta.notation import read_moves
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.rules import Rules, explain_briefly
from tuple_out_cli.games.quaranta.screen.cards_in_hand import show_cards_in_hand
from tuple_out_cli.games.quaranta.screen.hint import Hint
from tuple_out_cli.games.quaranta.screen.labels import card_label, with_tens_as_shown
from tuple_out_cli.games.quaranta.screen.story import ALL_RULES, StoryScreen, which_hand
from tuple_out_cli.games.quaranta.search import possible_adds, possible_swaps
from tuple_out_cli.games.quaranta.state import Discard, Move, Phase, View, Word
from tuple_out_cli.ui.prompts import HELP, HINT, QUIT, Choice, show_choices, show_topics
from tuple_out_cli.ui.screen import Stage, TableCommand
from tuple_out_cli.ui.terminal import Terminal, text

_RECAP_LINES = 7  # A screen of 24 rows has room for so many lines above the position.
_HOW_TO_TYPE_CARDS = "Type a card as 7d, Th or Qs, or just 7 or Q. A joker is *."
_HELP = {
    "draw, take": "the top of the stock, or the top discard (d, t)",
    "buy, pass": "answer an offer in another's turn (b, p)",
    "pass all, offers": "decline every offer in this hand; be asked again",
    "lay Jh Js / 4c 5c *": "open, or lay new melds (l). This joker is 6c, or say *=6c",
    "add 7d 8d 2": "add one card or more to meld 2 (a)",
    "swap 6c 2": "give 6c for the joker in meld 2 (s)",
    "undo": "take back a table play of this turn (u)",
    "discard 9s": "end your turn (d 9s)",
    "sort, scores": "order your cards by suit or rank; the score sheet",
    "discards": "the earlier discards, and who took which",
    "show, hide": "your cards, at a shared keyboard",
    "rules, rules all": "how to play and write cards; every rule",
    "leave, back, join NAME": "let a bot play on for you; return; seat a latecomer",
    "hint, help, quit": "a good move; this help; save and leave (h, ?, q)",
}


class QuarantaScreen(StoryScreen):
    """This is the whole screen. It learns a seat's cards from the view that comes with a prompt."""

    def __init__(self, stage: Stage[Rules]) -> None:
        super().__init__(stage)
        self._private_page = _PrivatePage(self.terminal)
        self._looking: int | None = None  # This seat has typed `show` at a shared keyboard.
        self._sorts_by_suit: dict[int, bool] = {}  # This has each seat that has chosen an order.
        self._last_asked: View | None = None
        self._queued_moves: list[Move] = []  # These are left of a line that adds several cards.
        self._not_buying: set[tuple[int, int]] = set()  # Each is a hand's index and a seat.

    @property
    def _is_shared(self) -> bool:
        people = sum(player.is_person for player in self.players)
        return self.viewer == BYSTANDER and (people > 1 or self.stage.is_shared)

    # Asking for a move

    def ask_move(self, view: View) -> Move:
        if self._queued_moves:
            return self._queued_moves.pop(0)
        if view.phase is Phase.BUY and _hand_and_seat(view) in self._not_buying:
            return Word.PASS
        self.tell_all()
        if self._looking != view.seat:
            self._looking = None
        try:
            move = super().ask_move(view)
        finally:
            self._private_page.close()
        if isinstance(move, Discard) or move in (Word.BUY, Word.PASS):
            self._looking = None
        return move

    def wait_for_phone(self, seat: int, view: View) -> NoReturn:
        self._looking = None
        self.tell_all()
        if view.phase is Phase.DRAW:
            self._show_heading(seat, view)
            if view.table:
                self.panels.show_table_melds(view)
            self.panels.show_piles(view)
        super().wait_for_phone(seat, view)

    def offer(self, view: View) -> Text:
        is_same_turn = self._last_asked is not None and _is_same_turn(self._last_asked, view)
        self._last_asked = view
        self._show_position(view, with_heading=not is_same_turn)
        return text(self.name(view.seat), "> ")

    def read_move(self, typed: str, view: View) -> Move:
        try:
            moves = read_moves(typed, view)
        except MoveError as problem:
            message = with_tens_as_shown(self.terminal, str(problem))
            raise type(problem)(message) from None
        self._queued_moves = list(moves[1:])
        return moves[0]

    def _is_hidden(self, view: View) -> bool:
        """Say whether the seat's cards must stay off the screen, because others may be looking."""
        return self._is_shared and self._looking != view.seat

    def _show_position(self, view: View, with_heading: bool = True) -> None:
        """Show all that a person needs to move. A heading that is still in sight is left out."""
        if self._is_shared and not self._is_hidden(view):
            self._private_page.open()
            if self._private_page.has_own_screen:
                with_heading = True
                for line in self.story.since_turn_of(view.seat)[-_RECAP_LINES:]:
                    self.say(line)
        if with_heading:
            self._show_heading(view.seat, view)
            self.panels.show_contract(view)
            self.panels.show_other_players(view)
        if view.table:
            self.panels.show_table_melds(view)
        if view.phase is Phase.DRAW:
            self.panels.show_piles(view)
        if not self._is_hidden(view):
            show_cards_in_hand(self.terminal, view, self._is_sorted_by_suit(view))
        self._show_choices(view)

    def _show_heading(self, seat: int, view: View) -> None:
        name = self.name(seat)
        if view.phase is Phase.BUY:
            title = text(name, " may buy ", card_label(self.terminal, view.discards[-1]))
        else:
            title = text(name, "'s turn")
        turn = view.turns // len(self.players) + 1
        self.terminal.heading(title, note=f"{which_hand(view)}, turn {turn}")

    def _show_choices(self, view: View) -> None:
        if not self._is_hidden(view):
            commands = [HINT, ("sort", ""), ("scores", ""), ("discards", ""), HELP, QUIT]
            show_choices(self.terminal, _moves_on_offer(self.terminal, view), commands)
            return
        meaning = text("see your cards, when only ", self.name(view.seat), " looks")
        choices: list[Choice] = [("show", meaning)]
        if view.phase is not Phase.PLAY:
            choices += _moves_on_offer(self.terminal, view)
        show_choices(self.terminal, choices, [HELP, QUIT])

    # The table commands

    def table_commands(self) -> list[TableCommand[View, Move]]:
        commands: list[TableCommand[View, Move]] = [
            TableCommand(["show"], lambda view, _: self._show_cards(view)),
            TableCommand(["sort"], self._sort_cards, takes_more=True),
            TableCommand(["rules"], lambda view, _: self._show_long_text(self.explain_rules)),
            TableCommand(ALL_RULES, lambda view, _: self._show_long_text(self.explain_all_rules)),
            TableCommand(["discards", "pile"], lambda view, _: self.panels.show_discards(view)),
            TableCommand(["pass all", "p all"], lambda view, _: self._stop_offers(view)),
            TableCommand(["offers"], lambda view, _: self._resume_offers(view)),
        ]
        if self._is_shared:
            commands.append(TableCommand(["hide"], lambda view, _: self._hide_cards(view)))
        return commands + super().table_commands()

    def seat_in_turn(self, view: View) -> int:
        return view.actor

    def _show_cards(self, view: View) -> None:
        self._looking = view.seat
        self._show_position(view)

    def _hide_cards(self, view: View) -> None:
        self._stop_looking()
        self._show_position(view)

    def _stop_looking(self) -> None:
        self._looking = None
        self._private_page.close()

    def _sort_cards(self, view: View, order: str) -> None:
        words = [word.removesuffix("s") for word in order.lower().split() if word != "by"]
        if not words:
            self._sorts_by_suit[view.seat] = not self._is_sorted_by_suit(view)
        elif words in (["suit"], ["rank"]):
            self._sorts_by_suit[view.seat] = words == ["suit"]
        else:
            raise UnreadableMoveError("Type sort suit, sort rank, or just sort for the other one.")
        self._show_position(view, with_heading=False)

    def _is_sorted_by_suit(self, view: View) -> bool:
        """Give a player's order. Until they choose one, only a contract of sets goes by rank."""
        return self._sorts_by_suit.get(view.seat, not view.contract.set_sizes)

    def _stop_offers(self, view: View) -> Move | None:
        self._not_buying.add(_hand_and_seat(view))
        self.say("No more offers in this hand. Type offers to have them again.")
        if view.phase is Phase.BUY:
            return Word.PASS
        return None

    def _resume_offers(self, view: View) -> None:
        self._not_buying.discard(_hand_and_seat(view))
        self.say("You will be asked about each card for sale.")

    def hint(self, view: View) -> None:
        if self._is_hidden(view):
            self.say("A hint would give your cards away. Type show first.")
        else:
            Hint(self.terminal, view).show()

    def help(self, view: View) -> None:
        # A screen of 24 rows holds the moves or the rules, but not both.
        if self.terminal.plain:
            self.explain_rules()
        topics = {keys: with_tens_as_shown(self.terminal, words) for keys, words in _HELP.items()}
        self._show_long_text(lambda: show_topics(self.terminal, topics))

    def explain_rules(self) -> None:
        topics = explain_briefly(self.rules)
        if self.stage.live:
            topics["Cards"] = with_tens_as_shown(self.terminal, _HOW_TO_TYPE_CARDS)
            topics["More"] = "Type rules all for buying, jokers and scoring."
        show_topics(self.terminal, topics)

    def _show_long_text(self, show: Callable[[], None]) -> None:
        """Show text on the usual screen, because the private page cannot be scrolled."""
        must_leave_page = self._private_page.is_open and self._private_page.has_own_screen
        if must_leave_page:
            self._stop_looking()
        show()
        if must_leave_page:
            self.say("Type show to see your cards again.")


def _hand_and_seat(view: View) -> tuple[int, int]:
    return len(view.sheet), view.seat


def _is_same_turn(earlier: View, view: View) -> bool:
    return _hand_and_seat(earlier) == _hand_and_seat(view) and earlier.turns == view.turns


def _moves_on_offer(terminal: Terminal, view: View) -> list[Choice]:
    """List the moves to suggest. Only those of the play phase tell anything of the seat's cards."""
    if view.phase is Phase.PLAY:
        return _plays_on_offer(terminal, view)
    top = card_label(terminal, view.discards[-1])
    if view.phase is Phase.DRAW:
        return [("d", "draw"), ("t", text("take ", top))]
    buy = text("buy ", top)
    if view.rules.buy_penalty:
        buy.append(f" and {counted(view.rules.buy_penalty, 'stock card')}")
    return [("b", buy), ("p", "pass"), ("pass all", "pass for the rest of this hand")]


def _plays_on_offer(terminal: Terminal, view: View) -> list[Choice]:
    choices: list[Choice] = []
    if not view.is_open:
        choices.append(("lay CARDS", f"open, like: lay {view.contract.example}"))
    elif not view.just_opened:
        if len(view.hand) > SMALLEST_MELD:
            choices.append(("lay CARDS", "lay a meld"))
        # A joker is suggested only if no other card can be added.
        add = min(possible_adds(view), key=lambda add: add.as_joker, default=None)
        if add is not None:
            verb = "add a joker" if add.as_joker else "add"
            keys = with_tens_as_shown(terminal, str(add))
            choices.append((keys, f"{verb} to meld {add.number}"))
        swap = next(possible_swaps(view), None)
        if swap is not None:
            choices.append((with_tens_as_shown(terminal, str(swap)), "win the joker"))
    if view.can_undo:
        choices.append(("u", "undo"))
    lowest = by_rank(discardable(view))[0]
    choices.append(("d CARD", f"discard, like: d {with_tens_as_shown(terminal, lowest)}"))
    return choices


class _PrivatePage:
    """At a shared keyboard, cards go on a page that the next player cannot scroll back to.

    That is the terminal's second screen. Without one, the cards are scrolled out of sight.
    """

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._console = terminal.console
        is_basic = terminal.plain or self._console.is_dumb_terminal or self._console.legacy_windows
        self.has_own_screen = terminal.is_tty and not is_basic
        self.is_open = False

    def open(self) -> None:
        was_open = self.is_open
        self.is_open = True
        if self.has_own_screen:
            if not was_open:
                self._console.set_alt_screen(True)
            self._console.clear()

    def close(self) -> None:
        if not self.is_open:
            return
        self.is_open = False
        if self.has_own_screen:
            self._console.clear()  # Some terminals have only one screen after all.
            self._console.set_alt_screen(False)
        elif self._terminal.is_tty:
            self._terminal.line(end="\n" * self._console.height)

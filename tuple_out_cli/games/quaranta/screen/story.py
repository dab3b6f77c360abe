"""This tells the course of a game: each deal, the moves, the scores and the winner.

It names every card that it is given face up, because the engine has already hidden the secrets.
"""

from collections.abc import Callable, Sequence

from rich.text import Text

from tuple_out_cli.core.match import GameStep
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.quaranta.cards import by_rank
from tuple_out_cli.games.quaranta.rules import (
    ALL_DOWN,
    TURNS_EACH,
    Rules,
    contract_numbered,
    explain_by_topic,
)
from tuple_out_cli.games.quaranta.screen.labels import (
    card_label,
    cards_label,
    face_label,
    listed_labels,
    melds_label,
    with_tens_as_shown,
)
from tuple_out_cli.games.quaranta.screen.position import PositionPanels
from tuple_out_cli.games.quaranta.state import (
    BETWEEN_HANDS,
    FACE_DOWN,
    Add,
    Dealt,
    Discard,
    Event,
    HandEnded,
    Lay,
    Move,
    Moved,
    Penalized,
    Phase,
    Reshuffled,
    Swap,
    View,
    Word,
)
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.prompts import command_words, is_command, show_topics
from tuple_out_cli.ui.screen import GameScreen, Stage
from tuple_out_cli.ui.terminal import Part, Terminal, show_table, text

SeenStep = GameStep[View, Move, Event]

_BEATS_BETWEEN_HANDS = 12
ALL_RULES = ("rules all", "all rules")
WHY_NOBODY_IS_OUT = {
    "stock": "The stock is empty and cannot be refilled, so everyone scores.",
    "turns": f"Nobody is out after {TURNS_EACH} turns each, so everyone scores.",
}


class StoryScreen(GameScreen[Rules, View, Move, Event]):
    """This is the half of the screen that shows what happens. `QuarantaScreen` adds the prompt."""

    def __init__(self, stage: Stage[Rules]) -> None:
        super().__init__(stage)
        self.panels = PositionPanels(self.terminal, self.name)
        self.story = self._new_story()
        self._furthest_contract = self.rules.first_hand

    def _new_story(self) -> "Story":
        in_notation = self.terminal.plain or not self.stage.live
        return Story(self.terminal, self.name, in_notation)

    def introduce(self) -> None:
        super().introduce()
        self._wait_for_enter("your cards", None)

    def explain_all_rules(self) -> None:
        show_topics(self.terminal, explain_by_topic(self.rules))

    def catch_up(self, steps: Sequence[SeenStep], view: View) -> None:
        for step in steps:
            if step.before.phase is Phase.DEAL:
                self.story = self._new_story()
            self.story.add(step)
        self.story.end_line()
        self.story.take_untold()
        self._furthest_contract = max(view.contracts)
        if view.sheet:
            self.panels.show_score_sheet(view)
        if view.phase not in BETWEEN_HANDS:
            self._show_title(view)
            for line in self.story.since_turn_of(self._seat_to_remind(view)):
                self.say(line)

    def _seat_to_remind(self, view: View) -> int:
        """Say whose last turn a resumed game is retold from."""
        if view.seat >= 0:
            return view.seat
        people = [seat for seat, player in enumerate(self.players) if player.is_person]
        if view.actor in people or not people:  # Everybody may have left their seat to a bot.
            return view.actor
        return people[0]

    def show(self, step: SeenStep) -> None:
        last = step.events[-1]
        if isinstance(last, Dealt):
            self.story = self._new_story()
            self._show_deal(last, step.after)
            return
        self.story.add(step)
        if isinstance(last, HandEnded):
            self.tell_all()
            self._show_end_of_hand(last, step.after)
            return
        has_told = self._tell_finished_lines()
        was_typed = self.stage.live and self.players[step.before.turn].is_person
        if has_told and not was_typed:
            self.pause()

    def show_scores(self, view: View) -> None:
        if view.sheet:
            self.panels.show_score_sheet(view)
        else:
            self.say("Nobody has scored yet.")

    def _tell_finished_lines(self) -> bool:
        """Show the story's new lines, and say whether there were any."""
        lines = self.story.take_untold()
        for line in lines:
            self.say(line)
        return bool(lines)

    def tell_all(self) -> None:
        """Bring the story up to date, even in the middle of somebody's turn."""
        self.story.end_line()
        self._tell_finished_lines()

    def _show_title(self, view: View) -> None:
        title = which_hand(view).capitalize()
        if len(set(view.contracts)) == 1:
            title += f": {contract_numbered(view.contracts[0]).name}"
        self.terminal.heading(title)

    def _show_deal(self, dealt: Dealt, view: View) -> None:
        self._show_title(view)
        if len(set(view.contracts)) == 1:
            self.say(f"Open with {contract_numbered(view.contracts[0]).demand}.")
        else:
            for seat, number in enumerate(view.contracts):
                self.say(self.name(seat), f" needs {contract_numbered(number).name}.")
        upcard = card_label(self.terminal, dealt.deal.upcard)
        self.say(self.name(dealt.dealer), " deals and turns up ", upcard, ".")
        for seat, hand in enumerate(dealt.deal.hands):
            if FACE_DOWN not in hand:
                self.say(self.name(seat), " is dealt ", cards_label(self.terminal, hand), ".")

    def _show_end_of_hand(self, ended: HandEnded, view: View) -> None:
        self._furthest_contract = max(view.contracts)
        if not self.terminal.plain:
            self.terminal.heading(f"End of hand {len(view.sheet)}")
        if ended.result.out is None:
            self.say(WHY_NOBODY_IS_OUT[ended.ending])
        else:
            self.say(self.name(ended.result.out), (" is out!", "bold green"))
        self._show_cards_left(view, ended.result.points)
        self.panels.show_score_sheet(view)
        if view.phase is not Phase.OVER:
            self._wait_for_enter("the next hand", view)

    def _show_cards_left(self, view: View, points: Sequence[int]) -> None:
        rows: list[list[Part]] = []
        for seat, hand in enumerate(view.face_up_hands):
            if not hand:
                continue
            cards = cards_label(self.terminal, by_rank(hand))
            if self.terminal.plain:
                self.say(self.name(seat), f" scores {points[seat]} for ", cards, ".")
            else:
                rows.append([self.name(seat), f"+{points[seat]}", cards])
        if rows:
            show_table(self.terminal, ["", "", ""], rows, left=(0, 2))

    def _wait_for_enter(self, what_follows: str, view: View | None) -> None:
        """Wait for Enter, unless pauses are off or the moves are piped.

        There is no view before the game begins.
        """
        if self.stage.is_shared:  # Nobody need be at the keyboard.
            self.pause(0 if view is None else _BEATS_BETWEEN_HANDS)
            return
        if not (self.stage.live and self.stage.station.pace and self.prompter.is_live):
            self.pause(3)
            return
        self.terminal.line()
        prompt = (f"Enter for {what_follows}, or q to save and quit> ", "bold")

        def read(typed: str) -> bool | None:
            if is_command(typed, ["rules"]):
                self.explain_rules()
            elif is_command(typed, ALL_RULES):
                self.explain_all_rules()
            elif self._is_table_command(typed):
                self.say(f"Press Enter for {what_follows} first.")
            else:
                return True
            return None

        if view is None:
            self.prompter.ask_aside(prompt, read, self.explain_rules)
        else:
            self.ask_between_moves(prompt, view, read, self.explain_rules)

    def _is_table_command(self, typed: str) -> bool:
        words = command_words(typed)
        return any(command.words_after(words) is not None for command in self.table_commands())

    def announce(self, header: RecordHeader) -> None:
        if not self.rules.race:
            super().announce(header)
            return
        self.banner(race_result(header, self._furthest_contract))


def which_hand(view: View) -> str:
    """Say how far the game has come, as in "hand 2 of 8"."""
    number = len(view.sheet) + 1
    if view.rules.race:
        return f"hand {number} of at most {view.rules.hands}"
    return f"hand {number} of {view.rules.hands}"


def race_result(header: RecordHeader, furthest_contract: int) -> str:
    winners = header.winners
    if furthest_contract > ALL_DOWN.number:
        return f"{winners[0]} goes All Down and wins the race!"
    contract = contract_numbered(furthest_contract)
    points = next(entry.score for entry in header.players if entry.result != "loss")
    verb = "tie" if len(winners) > 1 else "wins"
    return f"{listed(winners)} {verb}, on {contract.name} with {counted(points, 'point')}!"


class Story:
    """This turns the steps of one hand into lines, each of which joins one player's deeds."""

    def __init__(self, terminal: Terminal, name: Callable[[int], Text], in_notation: bool) -> None:
        self._terminal = terminal
        self._name = name
        self._in_notation = in_notation  # The moves are written as typed, and not as sentences.
        self._lines: list[Text] = []
        self._lines_told = 0
        self._lines_at_last_discard: dict[int, int] = {}  # This goes by seat.
        self._doer = 0
        self._deeds: list[Text] = []  # These are the doer's, and are not yet joined into a line.

    def add(self, step: SeenStep) -> None:
        for event in step.events:
            match event:
                case Moved():
                    self._add_move(event, step.before)
                case Penalized(seat, cards):
                    deed = f"takes {counted(len(cards), 'stock card')} for it"
                    if FACE_DOWN not in cards:
                        deed += with_tens_as_shown(self._terminal, f" ({' '.join(cards)})")
                    self._add_deed(seat, text(deed))
                case Reshuffled(stock):
                    self.end_line()
                    note = f"The discards are shuffled into a new stock of {len(stock)}."
                    self._lines.append(text((note, "dim")))

    def line_so_far(self) -> list[Text]:
        """Join the deeds that are waiting into a line, if there are any."""
        if not self._deeds:
            return []
        name = self._name(self._doer)
        if self._in_notation:
            return [text(name, ": ", text("; ").join(self._deeds))]
        return [text(name, " ", listed_labels(self._deeds, "and"), ".")]

    def end_line(self) -> None:
        self._lines += self.line_so_far()
        self._deeds = []

    def take_untold(self) -> list[Text]:
        """Give the finished lines that have not been taken before."""
        lines = self._lines[self._lines_told :]
        self._lines_told = len(self._lines)
        return lines

    def since_turn_of(self, seat: int) -> list[Text]:
        """Give the finished lines since this seat last discarded."""
        start = self._lines_at_last_discard.get(seat, 0)
        return self._lines[start:]

    def _add_move(self, moved: Moved, before: View) -> None:
        if moved.move is Word.PASS and not self._terminal.plain:
            return  # Passes would break nearly every turn into three lines or more.
        if self._in_notation:
            notation = with_tens_as_shown(self._terminal, str(moved.move))
            note = with_tens_as_shown(self._terminal, _note_on(moved, before))
            self._add_deed(moved.seat, text(notation, (note, "dim")))
        else:
            self._add_deed(moved.seat, self._in_words(moved, before))
        if isinstance(moved.move, Discard):
            self.end_line()
            self._lines_at_last_discard[moved.seat] = len(self._lines)

    def _add_deed(self, seat: int, deed: Text) -> None:
        if seat != self._doer:
            self.end_line()
        self._doer = seat
        self._deeds.append(deed)
        if self._terminal.plain:
            self.end_line()

    def _in_words(self, moved: Moved, before: View) -> Text:
        terminal = self._terminal
        match moved.move:
            case Word.TAKE | Word.BUY:
                return text(f"{moved.move}s ", card_label(terminal, before.discards[-1]))
            case Word.UNDO:
                return text("takes that play back")
            case Lay(melds) if before.opened[moved.seat]:
                return text("lays ", melds_label(terminal, melds))
            case Lay(melds):
                return text(("opens with ", "bold green"), melds_label(terminal, melds))
            case Add(face, number, as_joker):
                return text("adds ", face_label(terminal, face, as_joker), f" to [{number}]")
            case Swap(card, number):
                return text("swaps ", card_label(terminal, card), f" for the joker in [{number}]")
            case Discard(card):
                return text("discards ", card_label(terminal, card))
        return text("draws")


def _note_on(moved: Moved, before: View) -> str:
    """Give what a move's notation leaves unsaid: the card gained, or the new melds' numbers."""
    if moved.gained not in (None, FACE_DOWN):
        return f" ({moved.gained})"
    if not isinstance(moved.move, Lay):
        return ""
    first = len(before.table) + 1
    last = len(before.table) + len(moved.move.melds)
    numbers = f"meld {first}"
    if last > first:
        numbers = f"melds {first} to {last}"
    if before.opened[moved.seat]:
        return f" ({numbers})"
    return f" (opens, {numbers})"

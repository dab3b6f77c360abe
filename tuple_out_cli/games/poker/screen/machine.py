"""A game is shown as a machine, with five big cards beside its pay table, or in plain lines."""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from itertools import zip_longest

from rich.text import Text

from tuple_out_cli.core.cards import Card, rank_text, suit_of
from tuple_out_cli.core.errors import PlayerQuit
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.poker.engine import Dealt, Event, Leave, Move, Phase, Settled, State, Step
from tuple_out_cli.games.poker.odds import loss_of, option_for, rank_holds
from tuple_out_cli.games.poker.rules import (
    BANK,
    HAND_SIZE,
    MAX_HANDS,
    PLACES,
    Hand,
    Hold,
    Rules,
    held_cards,
    how_to_play,
    judge,
    money,
    name_hand,
)
from tuple_out_cli.games.poker.screen.advice import (
    card_list,
    coach_remark,
    reminder,
    show_hint,
    to_the_cent,
)
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.art import card_label, suit_sign
from tuple_out_cli.ui.prompts import (
    HELP,
    HINT_WORDS,
    QUIT,
    QUIT_WORDS,
    show_choices,
    show_topics,
)
from tuple_out_cli.ui.screen import GameScreen, Stage, TableCommand
from tuple_out_cli.ui.terminal import NOTICE, Terminal, text

_MOVES = {
    "10": "bet $10",
    "124, 1 2 4": "hold cards 1, 2 and 4; names such as Jc Qd work too",
    "all, none": "hold all five cards, or draw five new ones",
    "y, n": "play another hand, or leave with your money",
}
_HOLD_CHOICES = [("124", "hold cards 1, 2 and 4"), ("all", "keep all five"), ("none", "draw five")]
_ENTER = ("",)


class MachineScreen(GameScreen[Rules, State, Move, Event]):
    """This is what the picture screen and the plain one share: the order of events, and prompts."""

    def __init__(self, stage: Stage[Rules]) -> None:
        super().__init__(stage)
        self._played = 0
        self._funds = self.rules.funds
        self._coached_costs: list[Fraction] = []

    # Showing the game

    @abstractmethod
    def show_idle(self) -> None:
        """Show the machine before its first bet."""

    @abstractmethod
    def show_deal(self, view: State) -> None:
        """Show the five cards from which the player is to hold."""

    @abstractmethod
    def show_draw(self, settled: Settled) -> None:
        """Show the final hand, and which of its cards were held."""

    def catch_up(self, steps: Sequence[Step], view: State) -> None:
        # A save ends on a move, so any deal or draw that follows it is still to be shown.
        self._played = view.played
        self._funds = view.funds
        if self.stage.coach:  # The coach sums up the whole game, and not only this sitting.
            for step in steps:
                for event in step.events:
                    if isinstance(event, Settled):
                        self._count_cost(event)
        if view.phase is Phase.DRAW:
            self._show_hand_heading(view)

    def show(self, step: Step) -> None:
        view = step.after
        self._played = view.played
        self._funds = view.funds
        for event in step.events:
            if isinstance(event, Dealt):
                self._show_hand_heading(view)
                self.show_deal(view)
            else:
                self.show_draw(event)
                self._show_payout(event)
                if self.stage.coach:
                    self._coach(event)
            if not self.stage.live:
                self.pause()

    def show_scores(self, view: State) -> None:
        so_far = f" after {counted(view.played, 'hand')}, from {money(self.rules.funds)}."
        self.say(self.name(0), " has ", (money(view.funds), "bold"), so_far)

    def _show_hand_heading(self, view: State) -> None:
        note = f"bet {money(view.bet)}, {money(view.funds)} left"
        self.terminal.heading(f"Hand {view.played + 1:,}", note=note)

    def _show_payout(self, settled: Settled) -> None:
        name = "Low pair" if settled.hand is Hand.ONE_PAIR else settled.hand.label
        if settled.paid > settled.bet:
            result = (f"{name}! It pays {money(settled.paid)}.", "bold green")
        elif settled.paid:
            result = (f"{name}: your {money(settled.bet)} comes back.", "green")
        else:
            result = (f"{name}: no win.", "red")
        self.say(result, " ", self.name(0), " has ", (money(self._funds), "bold"), ".")

    def _count_cost(self, settled: Settled) -> None:
        held = held_cards(settled.dealt, settled.hold)
        self._coached_costs.append(settled.bet * loss_of(settled.dealt, held, self.rules))

    def _coach(self, settled: Settled) -> None:
        self._count_cost(settled)
        options = rank_holds(settled.dealt, self.rules)
        chosen = option_for(settled.hold, options)
        self.say(coach_remark(self.terminal, options, chosen, settled.bet, self.rules))
        if chosen.expected_return < options[0].expected_return:
            self.say(reminder(options, self.rules, chosen))

    # Asking for moves

    def offer(self, view: State) -> Text:
        if view.phase is Phase.HOLD:
            show_choices(self.terminal, _HOLD_CHOICES)
            return text(("Hold> ", "bold"))
        if view.phase is Phase.BET:
            return self._offer_bet(view)
        return self._offer_another_hand(view)

    def _offer_bet(self, view: State) -> Text:
        if not view.played:
            self.show_idle()
        amounts = "$1"
        if view.funds > 1:
            amounts += f" to {money(view.funds)}"
        if self._can_repeat_bet(view):
            amounts += f", Enter for {money(view.bet)}"
        return text((f"Bet ({amounts})> ", "bold"))

    def _offer_another_hand(self, view: State) -> Text:
        bet = min(view.bet, view.funds)
        if self._can_repeat_bet(view):
            choices = [("Enter", f"bet {money(bet)} again"), ("y", "change the bet")]
        else:
            choices = [("y", "play another"), (str(bet), f"bet {money(bet)} at once")]
        choices.append(("n", f"leave with {money(view.funds)}"))
        show_choices(self.terminal, choices, [("h", "review that hand"), HELP])
        return text(("Another hand? ", "bold"))

    def _can_repeat_bet(self, view: State) -> bool:
        return self.prompter.is_live and 0 < view.bet <= view.funds

    def table_commands(self) -> list[TableCommand[State, Move]]:
        hinting = "the best holds, and the rule to remember"
        quitting = "between hands, leave with your money; within one, save the game"
        commands: list[TableCommand[State, Move]] = [
            TableCommand(HINT_WORDS, lambda view, _: self.hint(view), hinting),
            TableCommand(QUIT_WORDS, lambda view, _: self.quit(view), quitting),
            *super().table_commands(),
        ]
        if self.prompter.is_live:  # A stray empty line in a pipe must not spend money.
            commands.append(TableCommand(_ENTER, lambda view, _: self.repeat_bet(view)))
        return commands

    def repeat_bet(self, view: State) -> Move:
        """Make the last bet again. Where no bet can be repeated, refuse the empty line."""
        if _is_between_hands(view):
            return self.read_move(str(view.bet), view)
        return self.read_move("", view)

    def quit(self, view: State) -> Leave:
        """End the game between hands. Within a hand or before the first, save it instead."""
        if _is_between_hands(view):
            return Leave()
        raise PlayerQuit

    def help(self, view: State) -> None:
        self.explain_rules()
        topics = _MOVES | self.command_topics()
        if self.prompter.is_live:
            topics = {"Enter": "repeat the last bet"} | topics
        show_topics(self.terminal, topics)

    def hint(self, view: State) -> None:
        if not view.dealt:
            self.say("The size of a bet does not change the odds. Ask again when you have cards.")
            return
        if _is_between_hands(view):
            self.say("You were dealt ", card_list(self.terminal, view.dealt), ".")
        show_hint(self.terminal, rank_holds(view.dealt, self.rules), self.rules)

    # The end of a game

    def announce(self, header: RecordHeader) -> None:
        name = header.players[0].name
        net = self._funds - self.rules.funds
        if self._funds >= BANK:
            self.banner(f"{name} breaks the bank!")
        elif net > 0:
            self.banner(f"{name} leaves a winner!")
        elif self._funds:
            self.quiet_ending(self.name(0), " leaves the machine.")
        else:
            self.quiet_ending(self.name(0), " is out of money.")
        if self._played >= MAX_HANDS:
            self.say(f"A game ends after {MAX_HANDS:,} hands.")
        self.say(
            "Final funds: ",
            (money(self._funds), "bold"),
            ". Net result: ",
            _net_result(net),
            f" in {counted(self._played, 'hand')}.",
        )

    def reflect(self, header: RecordHeader) -> None:
        costs = self._coached_costs
        if not costs:
            return
        found = costs.count(Fraction(0))
        summary = f"you found the best hold in {found:,} of {counted(len(costs), 'hand')}."
        lost = sum(costs, Fraction(0))
        if lost:
            summary += f" On average, the other holds cost {to_the_cent(lost)} in all."
        self.say(("Coach: ", "bold"), summary)

    def offer_rematch(self, starter: Player) -> bool:
        """Ask only a player who is out of money. Any other has just declined another hand."""
        return not self._funds and super().offer_rematch(starter)


def _is_between_hands(view: State) -> bool:
    return view.played > 0 and view.phase is not Phase.HOLD


def _net_result(dollars: int) -> tuple[str, str]:
    if dollars < 0:
        return f"-{money(-dollars)}", "bold red"
    if dollars > 0:
        return f"+{money(dollars)}", "bold green"
    return money(0), "bold green"


class PlainScreen(MachineScreen):
    """This tells each event in one simple line, for screen readers and logs."""

    def show_idle(self) -> None:
        self.say(self.name(0), f" has {money(self.rules.funds)}. Type a bet; ? or q.")

    def show_deal(self, view: State) -> None:
        cards = []
        for place, card in enumerate(view.dealt):
            cards.append(text(f"{place}: ", card_label(self.terminal, card)))
        hand = judge(view.dealt)
        remark = f" That is {name_hand(hand)}." if self.rules.pay(hand) else ""
        self.say("Dealt ", text(", ").join(cards), ".", remark)

    def show_draw(self, settled: Settled) -> None:
        held = card_list(self.terminal, held_cards(settled.dealt, settled.hold))
        self.say("Held ", held, ". Final hand: ", card_list(self.terminal, settled.final), ".")


_MARGIN = 2
_LABEL_WIDTH = max(len(hand.label) for hand in Hand)
_PAY_WIDTH = 6  # Most bets fit this, so the table keeps its shape from hand to hand.


class PictureScreen(MachineScreen):
    """This draws five big cards beside the pay table."""

    def explain_rules(self) -> None:
        """Tell the rules without the pay table, which the picture shows."""
        for sentence in how_to_play(self.rules):
            self.say(sentence)

    def show_idle(self) -> None:
        self.terminal.line()
        self._show_machine([None] * HAND_SIZE, (), [], self._pay_table(None))
        self.say(self.name(0), " has ", (money(self.rules.funds), "bold"), ". Type a bet.")
        show_choices(self.terminal, [], [HELP, QUIT])

    def show_deal(self, view: State) -> None:
        captions = [text((f"[{place}]", "bold cyan")) for place in PLACES]
        table = self._pay_table(view.bet, judge(view.dealt), "bold green")
        self._show_machine(view.dealt, (), captions, table)
        self.terminal.line()

    def show_draw(self, settled: Settled) -> None:
        captions = [text(("new", "dim"))] * HAND_SIZE
        for place in settled.hold:
            captions[place] = text(("HELD", NOTICE))
        table = self._pay_table(settled.bet, settled.hand, "bold reverse green")
        self.terminal.line()
        self._show_machine(settled.final, settled.hold, captions, table)

    def _pay_table(self, bet: int | None, lit: Hand | None = None, style: str = "") -> list[Text]:
        """Give what each row pays for this bet or, before there is one, its multiplier."""
        amounts = {}
        for hand, pay in self.rules.table.items():
            amounts[hand] = f"x{pay:,}" if bet is None else money(bet * pay)
        width = max(_PAY_WIDTH, *map(len, amounts.values()))
        rows = []
        for hand, amount in amounts.items():
            row = f"{hand.label:<{_LABEL_WIDTH}} {amount:>{width}}"
            if not self.rules.pay(hand):
                rows.append(text((f"  {row}", "dim")))
            elif hand is lit:
                rows.append(text((f"{self.terminal.art('★')} {row} ", style)))
            else:
                rows.append(text(f"  {row}"))
        return rows

    def _show_machine(
        self, cards: Sequence[Card | None], hold: Hold, captions: Sequence[Text], table: list[Text]
    ) -> None:
        """Show the cards, with the pay table beside them if there is room, and else above them."""
        terminal = self.terminal
        room = terminal.width - _MARGIN
        size = LARGE if _row_width(LARGE) <= room else SMALL
        if _row_width(size) <= room:
            picture = draw_cards(terminal, cards, size, hold)
            picture.append(_caption_line(captions, size))
        else:
            picture = _card_on_each_line(terminal, cards, captions)
        table_column = _row_width(size) + 1
        table_width = max(row.cell_len for row in table)
        if table_column + table_width <= room:
            lines = []
            for left, right in zip_longest(picture, table, fillvalue=Text()):
                lines.append(text(left, " " * (table_column - left.cell_len), right))
        else:
            lines = table + picture
        for line in lines:
            indented = text(" " * _MARGIN, line)
            indented.rstrip()
            terminal.line(indented)


# Drawing cards


# A card's size is the width inside its frame.
LARGE = 7
SMALL = 3
_CAPTION_WIDTH = 5
_FACES = {  # A star stands for the suit.
    "A": ("", "( * )", ""),
    "2": ("*", "", "*"),
    "3": ("*", "*", "*"),
    "4": ("*   *", "", "*   *"),
    "5": ("*   *", "*", "*   *"),
    "6": ("*   *", "*   *", "*   *"),
    "7": ("*   *", "* * *", "*   *"),
    "8": ("* * *", "*   *", "* * *"),
    "9": ("* * *", "* * *", "* * *"),
    "T": ("* * *", "* * * *", "* * *"),
    "J": ("_/\\_,", "(o o)", "/ * \\"),
    "Q": (".oOo.", "(o o)", "/ * \\"),
    "K": ("\\VVV/", "(o o)", "/ * \\"),
}
_FRAME = "╭╮╰╯─│"
_HELD_FRAME = "╔╗╚╝═║"
# Numbered colours, because a terminal's theme may make its named white a grey, or its red a pink.
_RED = "bold color(160) on color(231)"
_BLACK = "bold color(16) on color(231)"


def _row_width(size: int) -> int:
    """Give the width of five cards in their frames, with a space between each two."""
    return HAND_SIZE * (size + 3) - 1


def draw_cards(
    terminal: Terminal, cards: Sequence[Card | None], size: int, hold: Hold = ()
) -> list[Text]:
    """Give the lines of a row of cards. None lies face down, and a held card has a double frame."""
    drawn = [_draw_card(terminal, card, size, place in hold) for place, card in enumerate(cards)]
    return [text(" ").join(pieces) for pieces in zip(*drawn, strict=True)]


def _draw_card(terminal: Terminal, card: Card | None, size: int, is_held: bool) -> list[Text]:
    if card is None:
        height = 5 if size == LARGE else 3
        rows = [terminal.art("░" * size)] * height
        ink = "blue"
    else:
        rows = _draw_face(terminal, card, size)
        ink = _RED if suit_of(card) in "dh" else _BLACK
    frame = _FRAME
    edge = ""
    if is_held:
        frame = _HELD_FRAME
        edge = "bold yellow"
    top_left, top_right, bottom_left, bottom_right, across, down = tuple(terminal.art(frame))
    lines = [text((top_left + across * size + top_right, edge))]
    for row in rows:
        lines.append(text((down, edge), (row, ink), (down, edge)))
    lines.append(text((bottom_left + across * size + bottom_right, edge)))
    return lines


def _draw_face(terminal: Terminal, card: Card, size: int) -> list[str]:
    sign = suit_sign(terminal, card)
    corner = rank_text(card) + sign
    picture = _FACES[card[0]] if size == LARGE else ("",)
    middle = [row.replace("*", sign).center(size) for row in picture]
    return [corner.ljust(size), *middle, corner.rjust(size)]


def _caption_line(captions: Sequence[Text], size: int) -> Text:
    """Give a line with one caption centred under each card."""
    centred = [caption.copy() for caption in captions]
    for caption in centred:
        caption.align("center", size + 2)
    return text(" ").join(centred)


def _card_on_each_line(
    terminal: Terminal, cards: Sequence[Card | None], captions: Sequence[Text]
) -> list[Text]:
    """Give the cards that lie face up by name, for a window that is too narrow to draw them."""
    lines = []
    for caption, card in zip(captions, cards, strict=False):
        if card:
            gap = " " * (_CAPTION_WIDTH - len(caption))
            lines.append(text(caption, gap, card_list(terminal, (card,))))
    return lines

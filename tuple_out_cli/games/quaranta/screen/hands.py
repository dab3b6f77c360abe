"""The course of a game as everybody sees it: each deal, the moves, the scores and the winner."""

from collections.abc import Sequence
from typing import Any

from tuple_out_cli.core.match import NOBODY
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.quaranta.contracts import ALL_DOWN, contract
from tuple_out_cli.games.quaranta.engine import Dealt, Event, HandEnded, Step
from tuple_out_cli.games.quaranta.moves import Move
from tuple_out_cli.games.quaranta.pack import by_rank
from tuple_out_cli.games.quaranta.rules import TURNS_EACH, Rules
from tuple_out_cli.games.quaranta.screen.cards import label, labels
from tuple_out_cli.games.quaranta.screen.sheet import show_sheet
from tuple_out_cli.games.quaranta.screen.story import Story
from tuple_out_cli.games.quaranta.state import Phase, Sheet, State, View
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.screen import GameScreen, Stage
from tuple_out_cli.ui.terminal import Part, show_table

_NOBODY_OUT = {
    "stock": "The stock is empty and cannot be refilled, so everyone scores.",
    "turns": f"Nobody is out after {TURNS_EACH} turns each, so everyone scores.",
}


class HandsScreen(GameScreen[Rules, Any, Move, Event]):
    def __init__(self, stage: Stage[Rules]) -> None:
        super().__init__(stage)
        self.story = self._new_story()
        self._contracts: tuple[int, ...] = ()  # as the latest hand left them

    def _new_story(self) -> Story:
        return Story(self.terminal, self.name, self.stage.live)

    def catch_up(self, steps: Sequence[Step], view: View) -> None:
        state = (
            steps[-1].after if steps else self.game.engine(self.rules, len(self.players)).start()
        )
        for step in steps:
            if step.before.phase is Phase.DEAL:
                self.story = self._new_story()
            self.story.add(step)
        self.story.end_line()
        self.story.untold()
        self._contracts = state.contracts
        if state.sheet:
            self.show_scores(state.sheet, state.contracts)
        if state.phase not in (Phase.DEAL, Phase.OVER):
            self._show_title(state)
            people = [seat for seat, player in enumerate(self.players) if player.is_person]
            for line in self.story.since_turn_of(
                state.actor if state.actor in people else people[0]
            ):
                self.say(line)

    def show(self, step: Step) -> None:
        last = step.events[-1]
        if isinstance(last, Dealt):
            self.story = self._new_story()
            self._show_deal(last, step.after)
            return
        self.story.add(step)
        if isinstance(last, HandEnded):
            self.tell_all()
            self._show_ending(last, step.after)
        elif self._tell_untold() and not (
            self.stage.live and self.players[step.before.turn].is_person
        ):
            self.pause()

    def _tell_untold(self) -> bool:
        lines = self.story.untold()
        for line in lines:
            self.say(line)
        return bool(lines)

    def tell_all(self) -> None:
        """Bring the story up to date, even in the middle of somebody's turn."""
        self.story.end_line()
        self._tell_untold()

    def hand_note(self, sheet: Sheet) -> str:
        return f"hand {len(sheet) + 1} of {'at most ' if self.rules.race else ''}{self.rules.hands}"

    def _show_title(self, state: State) -> None:
        name = "" if len(set(state.contracts)) > 1 else f": {contract(state.contracts[0]).name}"
        self.terminal.heading(self.hand_note(state.sheet).capitalize() + name)

    def _show_deal(self, dealt: Dealt, state: State) -> None:
        terminal = self.terminal
        self._show_title(state)
        if len(set(state.contracts)) > 1:
            for seat, number in enumerate(state.contracts):
                self.say(self.name(seat), f" needs {contract(number).name}.")
        else:
            self.say(f"Open with {contract(state.contracts[0]).demand}.")
        upcard = label(terminal, dealt.deal.upcard)
        self.say(self.name(dealt.dealer), " deals and turns up ", upcard, ".")
        if not self.stage.live:
            for seat, hand in enumerate(dealt.deal.hands):
                self.say(self.name(seat), " is dealt ", labels(terminal, hand), ".")

    def _show_ending(self, ended: HandEnded, state: State) -> None:
        terminal, result = self.terminal, ended.result
        self._contracts = state.contracts
        if not terminal.plain:
            terminal.heading(f"End of hand {len(state.sheet)}")
        if result.out is None:
            self.say(_NOBODY_OUT[ended.ending])
        else:
            self.say(self.name(result.out), (" is out!", "bold green"))
        left = [
            (self.name(seat), result.points[seat], labels(terminal, by_rank(hand)))
            for seat, hand in enumerate(state.hands)
            if hand
        ]
        if terminal.plain:
            for name, points, cards in left:
                self.say(name, f" scores {points} for ", cards, ".")
        else:
            rows: list[list[Part]] = [[name, f"+{points}", cards] for name, points, cards in left]
            show_table(terminal, ["", "", ""], rows, left=(0, 2))
        self.show_scores(state.sheet, state.contracts)
        if state.actor != NOBODY:
            self._hold_screen("the next hand")

    def show_scores(self, sheet: Sheet, contracts: tuple[int, ...]) -> None:
        show_sheet(self.terminal, self.name, sheet, contracts if self.rules.race else ())

    def introduce(self) -> None:
        super().introduce()
        self._hold_screen("your cards")

    def _hold_screen(self, what_follows: str) -> None:
        """Wait for Enter, unless pauses are off or the moves are piped."""
        if not (self.stage.live and self.stage.station.pace and self.prompter.is_live):
            self.pause(3)
            return
        self.terminal.line()
        prompt = (f"Enter for {what_follows}, or q to save and quit> ", "bold")
        self.prompter.ask_aside(prompt, lambda _: True, self.explain_rules)

    def announce(self, header: RecordHeader) -> None:
        if not self.rules.race:
            super().announce(header)
            return
        furthest, winners = max(self._contracts), header.winners
        if furthest > ALL_DOWN.number:
            self.banner(f"{winners[0]} goes All Down and wins the race!")
            return
        points = next(entry.score for entry in header.players if entry.result != "loss")
        verb = "tie" if winners[1:] else "wins"
        self.banner(
            f"{listed(winners)} {verb}, on {contract(furthest).name} "
            f"with {counted(points, 'point')}!"
        )

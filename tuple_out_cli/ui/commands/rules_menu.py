"""A game that is started from the menu shows its rules in a line, which can be changed there."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.players import read_players
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import listed
from tuple_out_cli.core.variant import choose_variant
from tuple_out_cli.table.offers import Company
from tuple_out_cli.table.run import players_flag
from tuple_out_cli.ui.prompts import Prompter, show_choices
from tuple_out_cli.ui.terminal import show_table

AnyCompany = Company[Any]
Change = Callable[[AnyCompany], AnyCompany]

is_from_menu: ContextVar[bool] = ContextVar("is_from_menu", default=False)

_FEW_PRESETS = 3


class RulesMenu:
    """This offers what every game has. A game may add changes of its own."""

    def __init__(self, prompter: Prompter, is_shared: bool) -> None:
        self.prompter = prompter
        self.terminal = prompter.terminal
        self._is_shared = is_shared

    def first_offer(self, company: AnyCompany) -> tuple[AnyCompany, str]:
        """Give what Enter is to start, with the reason if that is not what was asked for."""
        return company, ""

    def changes(self, company: AnyCompany) -> dict[str, tuple[str, Change]]:
        """Give what can be changed, by the key that picks it."""
        others = [name for name in self._presets(company) if name != company.variant.name]
        words = "other rules"
        if len(others) <= _FEW_PRESETS:
            words += f": {listed(others, 'or')}"
        changes: dict[str, tuple[str, Change]] = {"r": (words, self._pick_rules)}
        if any(each.agent in company.variant.game.computers.values() for each in company.players):
            changes["b"] = ("how well the computer plays", self._pick_computer)
        return changes

    def ask(self, company: AnyCompany) -> AnyCompany:
        company, why = self.first_offer(company)
        while True:
            self._show(company, why)
            change = self._ask_change(company)
            if change is None:
                return company
            changed = change(company)
            if changed.variant is not company.variant:
                why = ""
            company = changed

    def pick(self, prompt: str, words: list[str]) -> str:
        """Ask for one of some words, or for its number. Enter gives an empty word."""
        how = f"Type a number from 1 to {len(words)}, or just Enter to change nothing."

        def read(typed: str) -> str:
            for number, word in enumerate(words, 1):
                if typed.lower() in (str(number), word.lower()):
                    return word
            if typed:
                raise UnreadableMoveError(how)
            return ""

        return self.prompter.ask_setup(prompt, read, how)

    def pick_in_a_line(self, prompt: str, words: list[str]) -> str:
        choices = [(str(number), word) for number, word in enumerate(words, 1)]
        show_choices(self.terminal, choices, [("Enter", "no change")], link="for")
        return self.pick(prompt, words)

    def with_preset(self, company: AnyCompany, name: str) -> AnyCompany:
        """Change the rules. Head starts go, since they were checked against the old ones."""
        variant = choose_variant(company.variant.game, name, {})
        return replace(company, variant=variant, head_starts=(), is_again=False)

    def _show(self, company: AnyCompany, why: str) -> None:
        variant = company.variant
        summary = variant.game.summarize(variant.rules)
        names = listed(player.name for player in company.players)
        rules = summary if variant.label == summary else f"{variant.label} ({summary})"
        self.terminal.gap()
        self.terminal.say((f"{names}: {rules}.", "bold"))
        if why:
            self.terminal.say_indented(why)
        self.terminal.line(" " * self.terminal.indent, (self._command(company), "dim"))

    def _command(self, company: AnyCompany) -> str:
        words = ["--again"]
        if not company.is_again:
            words = [*players_flag(company.players), *company.variant.flags]
        for name in company.coach_for:
            words += ["--coach-for", name]
        for head_start in company.head_starts:
            words += ["--head-start", head_start]
        if self._is_shared:
            words.append("--share")
        return command_line(company.variant.game.command, *words)

    def _ask_change(self, company: AnyCompany) -> Change | None:
        changes = self.changes(company)
        choices = [("Enter", "start"), *((key, words) for key, (words, _) in changes.items())]
        show_choices(self.terminal, choices, [("q", "leave")], link="for")
        how = f"Press Enter to start, or type {listed([*changes, 'q'], 'or')}."

        def read(typed: str) -> str:
            if typed and typed.lower() not in changes:
                raise UnreadableMoveError(how)
            return typed.lower()

        key = self.prompter.ask_setup("Start> ", read, how)
        return changes[key][1] if key else None

    def _presets(self, company: AnyCompany) -> dict[str, str]:
        """Give the description of each of the game's presets. The user's own come first."""
        from tuple_out_cli.ui.variants import list_presets

        presets = [each for each in list_presets() if each["game"] == company.variant.game.name]
        presets.sort(key=lambda preset: preset["built_in"])
        return {preset["name"]: preset["description"] for preset in presets}

    def _pick_rules(self, company: AnyCompany) -> AnyCompany:
        presets = self._presets(company)
        numbered = enumerate(presets.items(), 1)
        rows = [[str(number), name, words] for number, (name, words) in numbered]
        show_table(self.terminal, ["", "", ""], rows, left=(1, 2))
        name = self.pick("Rules> ", list(presets))
        return self.with_preset(company, name) if name else company

    def _pick_computer(self, company: AnyCompany) -> AnyCompany:
        computers = company.variant.game.computers
        word = self.pick_in_a_line("Computer> ", list(computers))
        if not word:
            return company
        seats = [
            computers[word] if player.agent in computers.values() else player.seat_text
            for player in company.players
        ]
        return replace(company, players=read_players(seats), head_starts=(), is_again=False)

"""From the menu, a table can also make its own rules, and give somebody the coach or a start."""

from dataclasses import replace

from tuple_out_cli.core.text import whole_number
from tuple_out_cli.games.tuple_out.head_starts import check_starts, read_head_starts
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.ui.commands.rules_menu import AnyCompany, Change, RulesMenu

_WHY_FAIR = (
    "In classic the first of so many seats wins far too often, so the last round is played out."
)
_HOW_MANY = "Type the points to begin with, such as 10."


class TupleOutMenu(RulesMenu):
    def first_offer(self, company: AnyCompany) -> tuple[AnyCompany, str]:
        if len(company.players) > 2 and not company.is_again and company.variant.rules == Rules():
            return self.with_preset(company, "fair"), _WHY_FAIR
        return company, ""

    def changes(self, company: AnyCompany) -> dict[str, tuple[str, Change]]:
        changes = super().changes(company)
        rules = company.variant.rules
        changes["m"] = ("make your own", self._make_rules)
        if turn_is_solvable(rules):
            changes["c"] = ("a coach", self._pick_pupil)
        if len(company.players) > 1 and not rules.lowest_wins:
            changes["s"] = ("a head start", self._pick_head_start)
        return changes

    def _make_rules(self, company: AnyCompany) -> AnyCompany:
        from tuple_out_cli.games.tuple_out.command.new_variant import make_by_asking

        return self.with_preset(company, make_by_asking(self.prompter))

    def _pick_pupil(self, company: AnyCompany) -> AnyCompany:
        """Give somebody the coach, or take it away again."""
        people = [player.name for player in company.players if player.is_person]
        name = people[0] if len(people) == 1 else self.pick_in_a_line("Coach for> ", people)
        pupils = [each for each in people if (each in company.coach_for) != (each == name)]
        return replace(company, coach_for=tuple(pupils))

    def _pick_head_start(self, company: AnyCompany) -> AnyCompany:
        names = [player.name for player in company.players]
        rules = company.variant.rules
        name = self.pick_in_a_line("Head start for> ", names)
        if not name:
            return company

        def read(typed: str) -> tuple[str, ...]:
            wish = f"{name}={typed or 0}"
            starts = read_head_starts([wish], names, rules, lambda _: "A head start")
            check_starts(starts.by_player, rules)
            return (wish,) if whole_number(typed) else ()

        wishes = self.prompter.ask_setup(f"Points for {name}> ", read, _HOW_MANY)
        others = [each for each in company.head_starts if not each.startswith(f"{name}=")]
        return replace(company, head_starts=(*others, *wishes))

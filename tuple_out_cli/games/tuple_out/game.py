"""Tuple Out, as the shared presets, saves, records and statistics see it."""

from collections.abc import Sequence

from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import MoveError, UsageError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.game import Audit, Game, Json, Report
from tuple_out_cli.core.match import Chance
from tuple_out_cli.core.seats import Seat
from tuple_out_cli.games.tuple_out import bots, dice, history, moves, preset, wording
from tuple_out_cli.games.tuple_out.engine import Engine, Event, State
from tuple_out_cli.games.tuple_out.limits import require_solvable_turn, turn_is_solvable
from tuple_out_cli.games.tuple_out.rules import Dice, Move, Rules


class TupleOut(Game[Rules]):
    name = "tuple-out"
    title = "Tuple Out"
    command = "play"
    default_variant = "classic"
    figures = history.TurnFigures

    def read_rules(self, fields: Fields) -> Rules:
        return preset.read_rules(fields)

    def write_rules(self, rules: Rules) -> Json:
        return preset.write_rules(rules)

    def preset_keys(self, rules: Rules) -> Json:
        sides = {"faces": len(rules.faces)} if preset.is_plain_die(rules.faces) else {}
        return self.write_rules(rules) | sides

    def doubts(self, rules: Rules) -> list[str]:
        return [
            f"The bonus for {wording.name_bonus(bonus)} never changes a score under these rules."
            for bonus in preset.idle_bonuses(rules)
        ]

    def explain(self, rules: Rules) -> list[str]:
        return wording.explain(rules)

    def summarize(self, rules: Rules) -> str:
        return wording.summarize(rules)

    def engine(self, rules: Rules, players: int) -> Engine:
        return Engine(rules, players)

    def seeded_chance(self, rules: Rules, seed: int, number: int, setup: Json) -> Chance:
        return dice.seeded_dice(rules, seed, number)

    def check_script(self, rules: Rules, script: Script) -> None:
        try:
            dice.check_faces(script.values, rules)
        except MoveError as error:
            raise UsageError(f"--rolls: {error}") from error

    def scripted_chance(self, rules: Rules, script: Script, ask: Chance | None) -> Chance:
        return dice.scripted_dice(rules, script, ask)

    def bot(self, agent: str, rules: Rules, players: int) -> Seat:
        return bots.make_bot(agent, rules, players)

    def read_move(self, text: str, view: State, rules: Rules) -> Move:
        return moves.read_move(text, view.hand, rules)

    def write_move(self, move: Move) -> str:
        return moves.write_move(move)

    def check_analyzable(self, rules: Rules) -> None:
        require_solvable_turn(rules)

    def analyze(self, rules: Rules, report: Report) -> Json:
        from tuple_out_cli.games.tuple_out.analysis import analyze

        return analyze(rules, report)

    def audit(self, rules: Rules, players: int, report: Report) -> Audit | None:
        if players != 2 or not turn_is_solvable(rules):
            return None
        from tuple_out_cli.games.tuple_out.advisor import advisor_for
        from tuple_out_cli.games.tuple_out.audit import MistakeAudit

        advisor = advisor_for(rules, players)
        advisor.outlook.solve(report)
        return MistakeAudit(advisor) if advisor.outlook.exact else None

    def history(self, events: Sequence[Event]) -> Json:
        return {"turns": history.turns_of(events)}

    def retrace(self, line: bytes, rules: Rules) -> tuple[list[Dice], list[str]]:
        return history.retrace(line, rules)


GAME = TupleOut()

"""This describes Tuple Out to the shared presets, saves, records and statistics."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import MoveError, Spelling, UsageError
from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.game import Game, Row
from tuple_out_cli.core.match import AnyStep, Seat
from tuple_out_cli.core.rule_keys import newest_version
from tuple_out_cli.games.tuple_out import bots, dice, examples, notation, preset, record, wording
from tuple_out_cli.games.tuple_out.bonuses import CONDITIONS, EFFECTS
from tuple_out_cli.games.tuple_out.coaching import export
from tuple_out_cli.games.tuple_out.engine import Engine, Event, State
from tuple_out_cli.games.tuple_out.head_starts import check_starts, even_starts
from tuple_out_cli.games.tuple_out.rules import Dice, Move, Rules, can_tie, format_version, merit
from tuple_out_cli.games.tuple_out.solver.limits import require_solvable_turn
from tuple_out_cli.games.tuple_out.turn_figures import TurnFigures

if TYPE_CHECKING:
    from tuple_out_cli.core.programs.program import Program
    from tuple_out_cli.games.tuple_out.analysis.figures import Analysis
    from tuple_out_cli.games.tuple_out.coaching.review import Review
    from tuple_out_cli.games.tuple_out.coaching.skill import Skills
    from tuple_out_cli.records.stats.selection import Selection


class TupleOut(Game[Rules, State, State, Move, Dice, Event]):
    """Each method only hands its question to the module that decides it."""

    name = "tuple-out"
    title = "Tuple Out"
    rules_type = Rules
    takes_own_bots = True
    bot_names = bots.bot_names("12")
    computers: ClassVar = {"easy": "bot:easy", "good": "bot:greedy", "perfect": "bot:optimal"}
    stand_in = "bot:greedy"
    figures = TurnFigures
    has_analysis = True
    export_columns = export.COLUMNS

    def read_rules(self, fields: Fields) -> Rules:
        return preset.read_rules(fields)

    def write_rules(self, rules: Rules) -> Json:
        return preset.write_rules(rules)

    def format_version(self, rules: Rules) -> int:
        return format_version(rules)

    @property
    def newest_version(self) -> int:
        conditions = [condition.since for condition in CONDITIONS.values()]
        effects = [effect.since for effect in EFFECTS.values()]
        return max(newest_version(Rules), *conditions, *effects)

    def merit(self, rules: Rules, score: int) -> int:
        return int(merit(score, rules))

    def apply_flags(self, fields: Fields, flags: Mapping[str, object], spell: Spelling) -> None:
        preset.apply_flags(fields, flags, spell)

    def preset_keys(self, rules: Rules) -> Json:
        keys = self.write_rules(rules)
        if preset.is_plain_die(rules.faces):
            keys["faces"] = len(rules.faces)
        return keys

    def example_keys(self) -> dict[str, str]:
        return examples.KEYS

    def example_table(self) -> list[str]:
        return examples.bonus_lines()

    def doubts(self, rules: Rules) -> list[str]:
        doubts = [
            f"The bonus for {bonus.words} never changes a score under these rules."
            for bonus in preset.idle_bonuses(rules)
        ]
        if rules.tie_break and not can_tie(rules):
            doubts.append("tie_break changes nothing here, since a race has only one winner.")
        return doubts

    def clashes(self, rules: Rules) -> list[str]:
        return wording.clashes(rules)

    def explain(self, rules: Rules) -> list[str]:
        return wording.explain(rules)

    def summarize(self, rules: Rules) -> str:
        return wording.summarize(rules)

    def how_won(self, last_step: AnyStep) -> str:
        from tuple_out_cli.games.tuple_out.commentary import how_won

        return how_won(last_step)

    def engine(self, rules: Rules, seat_count: int) -> Engine:
        return Engine(rules, [0] * seat_count)

    def engine_from(self, rules: Rules, starts: Sequence[int]) -> Engine:
        check_starts(starts, rules)
        return Engine(rules, starts)

    def even_starts(self, rules: Rules, seat_count: int) -> tuple[int, ...]:
        return even_starts(rules, seat_count)

    def seeded_chance(self, rules: Rules, seed: int, number: int, setup: Json) -> dice.Roller:
        return dice.seeded_dice(rules, seed, number)

    def check_script(self, rules: Rules, script: Script) -> None:
        try:
            notation.check_faces(script.values, rules)
        except MoveError as error:
            raise UsageError(f"--rolls: {error}") from error

    def scripted_chance(self, rules: Rules, script: Script, ask: dice.Roller | None) -> dice.Roller:
        return dice.scripted_dice(rules, script, ask)

    def bot(self, agent: str, rules: Rules, seat_count: int) -> bots.Bot:
        return bots.make_bot(agent, rules, seat_count)

    def own_bot(self, agent: str, program: "Program", rules: Rules) -> Seat[State, Move]:
        from tuple_out_cli.games.tuple_out.own_bots import OwnBot

        return OwnBot(agent, program, rules)

    def read_move(self, text: str, view: State, rules: Rules) -> Move:
        return notation.read_move(text, view.hand, rules)

    def write_move(self, move: Move) -> str:
        return notation.write_move(move)

    def check_analyzable(self, rules: Rules) -> None:
        require_solvable_turn(rules)

    def analyze(self, rules: Rules, starts: Sequence[int] = (0, 0)) -> "Analysis":
        from tuple_out_cli.games.tuple_out.analysis.figures import analyze

        return analyze(rules, starts)

    def review(self, rules: Rules, steps: Sequence[AnyStep], names: Sequence[str]) -> "Review":
        from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
        from tuple_out_cli.games.tuple_out.coaching.review import review_game

        return review_game(advisor_for(rules, len(names), steps[0].before.position), steps, names)

    def target(self, rules: Rules) -> int | None:
        if rules.lowest_wins:
            return None  # Nobody is in a hurry to reach it.
        return rules.target

    def has_high_scores(self, rules: Rules, seats: int) -> bool:
        return seats > 1 or rules.turns is not None

    def history(self, events: Sequence[Event]) -> Json:
        return record.history(events)

    def retrace(self, line: bytes, rules: Rules) -> tuple[list[Dice], list[str]]:
        return record.retrace(line, rules)

    def export_rows(self, kind: str, line: bytes, rules: Rules) -> Iterable[tuple[int, Row]]:
        if kind == "turn":
            return export.turn_rows(line, rules)
        return export.move_rows(line, rules)

    def skills(self, selection: "Selection", names: Sequence[str], quickly: bool) -> "Skills":
        from tuple_out_cli.games.tuple_out.coaching.skill import skills

        return skills(selection, names, quickly)


GAME = TupleOut()

"""`tuple-out advise` ranks the moves for one roll."""

from typing import Annotated

import typer

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.results import as_json
from tuple_out_cli.core.text import plain_typing, quote, whole_number
from tuple_out_cli.games.tuple_out.coaching.questions import read_position, read_roll, seat_names
from tuple_out_cli.games.tuple_out.command.options import RuleFlags
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.solver.limits import require_solvable_turn
from tuple_out_cli.games.tuple_out.wording import what_stopping_does
from tuple_out_cli.ui.commands.options import (
    FormatOption,
    PlainOption,
    VariantOption,
    new_app,
    warn_of_doubts,
    warn_of_unused,
    with_option_groups,
)
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.terminal import Terminal

_RARE = "Under rules between players"

app = new_app()


@app.command(epilog="Example: tuple-out advise 5,5,2 --scores 37,44")
@with_option_groups
def advise(
    *,
    roll: Annotated[list[str], typer.Argument(metavar="DICE", help="What you hold, as in 1,3,6.")],
    scores: Annotated[
        str | None, typer.Option(metavar="LIST", help="Everybody's score, in order of play.")
    ] = None,
    seat: Annotated[int, typer.Option(metavar="N", help="Who holds the dice, from 1.")] = 1,
    round_number: Annotated[
        int, typer.Option("--round", metavar="N", help="The round, which matters with --turns.")
    ] = 1,
    rolls_made: Annotated[
        int, typer.Option(metavar="N", help="This turn's rolls, which matter with --max-rolls.")
    ] = 1,
    extra_turn: Annotated[
        bool, typer.Option("--extra-turn", help="This turn is an extra one.", rich_help_panel=_RARE)
    ] = False,
    missing: Annotated[
        list[int] | None,
        typer.Option(metavar="SEAT", help="Who is to miss a turn.", rich_help_panel=_RARE),
    ] = None,
    variant: VariantOption = None,
    flags: RuleFlags,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Rank every move for a roll, and say why."""
    chosen = flags.variant(variant)
    rules = chosen.rules
    require_solvable_turn(rules)
    warn_of_doubts(GAME, rules)
    hand = read_roll(" ".join(roll), rules, rolls_made)
    known_scores = None
    if scores is not None:
        known_scores = _read_scores(scores)
    position = read_position(rules, known_scores, seat, round_number, extra_turn, missing or ())
    if scores is None:
        warn_of_unused(
            "it needs --scores",
            seat=seat != 1,
            round=round_number != 1,
            extra_turn=extra_turn,
            missing=missing,
        )

    # These are imported late, because they need NumPy, which help and refusals do not.
    from tuple_out_cli.games.tuple_out.coaching.advice import advice
    from tuple_out_cli.games.tuple_out.screen.coach import Coach

    terminal = Terminal(plain=plain or None)
    coach = Coach(terminal, rules, seat_names(known_scores), position)
    if output is not Format.TEXT:
        result = advice(coach.advisor, position, hand, coach.names)
        rows = [as_json(move) | {"exact": result.exact} for move in result.moves]
        settings = {
            "dice": hand.dice,
            "scores": known_scores,
            "seat": seat,
            "round": round_number,
            "rolls_made": rolls_made,
            "extra_turn": extra_turn,
            "missing": missing or [],
        }
        write_data(result, output, rows, settings=settings | chosen.settings)
        return
    own_score = position.scores[position.seat]
    if hand.tupled_out:
        effect = what_stopping_does(own_score, hand, rules)
        terminal.say(f"That is a tuple out, so the turn is over. It {effect}.")
    else:
        coach.advise(position, hand)
    if known_scores is None and not rules.simply_adds:
        terminal.say_indented((f"Without --scores, you are taken to have {own_score:,}.", "dim"))
    if known_scores is None and rules.between_players:
        terminal.say_indented(("Without --scores, rules between players count for nothing.", "dim"))
    if known_scores is None and not hand.wins and "wins" in rules.effects:
        terminal.say_indented(("Without --scores, an outright win counts only its points.", "dim"))


def _read_scores(text: str) -> list[int]:
    words = plain_typing(text).replace(",", " ").split()
    scores = []
    for word in words:
        score = whole_number(word)
        if score is not None:
            scores.append(score)
    if not words or len(scores) < len(words):
        raise UsageError(f"--scores takes a score for each player, as in 38,44, not {quote(text)}.")
    return scores

"""`tuple-out simulate`."""

from typing import Annotated

import typer

from tuple_out_cli.cli.batch import Batch, seated_bots
from tuple_out_cli.cli.options import FormatOption, PlainOption, new_app, with_option_groups
from tuple_out_cli.cli.rule_flags import RuleFlags, VariantOption
from tuple_out_cli.cli.table_options import (
    BatchOptions,
    BotTimeoutOption,
    SeedOption,
    check_timeout,
)
from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.core.game import Json
from tuple_out_cli.core.run import BOT_TIMEOUT, Run
from tuple_out_cli.core.seats import read_players
from tuple_out_cli.games import preset_for
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.records.simulation import quickest_method, require_bots, summary
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.standings import verdict
from tuple_out_cli.screens.terminal import Terminal

USUAL_GAMES = 10_000
app = new_app()


@app.command(epilog="Example: tuple-out simulate --players bot:optimal,bot:greedy --games 1000000")
@with_option_groups
def simulate(
    *,
    players: Annotated[
        list[str],
        typer.Option(metavar="BOTS", help="The bots that play, as in bot:greedy,py:mine.py."),
    ],
    seed: SeedOption = None,
    batch: BatchOptions,
    bot_timeout: BotTimeoutOption = BOT_TIMEOUT,
    variant: VariantOption = None,
    flags: RuleFlags,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Play many games between bots, keep none, and say who is better."""
    preset = flags.apply(preset_for(GAME, variant))
    run = Run(
        GAME,
        preset.name,
        GAME.read_rules(preset.fields),
        read_players(players),
        choose_seed(seed),
        batch.numbers(USUAL_GAMES),
        not batch.no_rotate,
        rule_flags=flags.as_typed(variant),
        bot_timeout=check_timeout(bot_timeout),
        jobs=batch.jobs,
    )
    require_bots(run.players)
    with seated_bots(run) as bots:
        results = Batch(run, audited=True)
        exact = not any(bot.caveat for bot in bots.values())

        def sum_up() -> None:
            if output is Format.TEXT:
                results.show(Terminal(plain=plain or None))
            else:
                data: Json = _as_json(results) | {"exact": exact}
                write_data(data, output, data["players"])

        method = quickest_method(run, keep_lines=bool(results.audits))
        results.play(list(bots.values()), method, sum_up)


def _as_json(results: Batch) -> Json:
    run, standings = results.run, results.standings
    data = summary(run, standings)
    for player in data["players"]:
        if audit := results.audits.get(player["name"]):
            player["mistakes"] = audit.costliest()
    return data | {"verdict": verdict(run, standings) if run.players[1:] else None}

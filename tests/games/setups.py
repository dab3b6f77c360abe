"""Runs and stages for tests, each made in one call."""

from tuple_out_cli.core.match import HINDSIGHT
from tuple_out_cli.core.players import read_players
from tuple_out_cli.core.variant import Variant
from tuple_out_cli.table.run import Deals, Lineup, Roster, Run
from tuple_out_cli.ui.lines import StandardInput
from tuple_out_cli.ui.screen import Stage, Station


def run_between(game, rules, players, seed, numbers=range(1, 2), rotate=True):
    roster = Roster(read_players(players), rotate)
    return Run(Variant(game, "test", rules), roster, Deals(seed, numbers))


def stage_on(terminal, game, rules, players, viewer=HINDSIGHT):
    station = Station(terminal, StandardInput(), viewer)
    lineup = Lineup(players, [0] * len(players))
    return Stage(station, Variant(game, game.default_variant, rules), lineup)

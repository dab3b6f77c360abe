"""This gives everybody's results, and the best games under each set of rules."""

import math
from collections.abc import Callable, Iterable, Mapping
from operator import neg
from pathlib import Path
from typing import NamedTuple

import msgspec

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.listings import game_names
from tuple_out_cli.core.players import name_key, shown_name
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.standings import Counts, Tally
from tuple_out_cli.core.text import counted, visible
from tuple_out_cli.records.block_summary import FEATS_KEPT, Context, Feat, PlayerResults
from tuple_out_cli.records.corrections import renamed_seats, renames_of
from tuple_out_cli.records.parsing import RuleSet
from tuple_out_cli.records.reader import LogReader
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.records.stats.scores import ScoreKeeper, Scores
from tuple_out_cli.records.stats.selection import Selection

# These are a game's time, its part and its row there, and a seat. Going by time first gives the
# same order in every log, however its games were merged.
_When = tuple[float, int, int, int]


class _Career:
    """These are a player's results, under the spelling of their name that came first."""

    def __init__(self, player: PlayerResults, first: _When) -> None:
        self.name = player.name
        self.first = first
        self.keeper = ScoreKeeper()
        self.tally = Tally()
        self.is_person = False

    def add(self, player: PlayerResults, when: _When, rule_set: RuleSet) -> None:
        if when < self.first:
            self.name = player.name
            self.first = when
        self.keeper.add(rule_set.low_score_wins, player.tally, player.best)
        self.tally.merge(player.tally)
        self.is_person |= player.is_person

    def scores(self, is_one_game: bool) -> Scores:
        return self.keeper.scores() if is_one_game else Scores()

    def rank(self, is_one_game: bool) -> tuple[bool, int, float, tuple[int, ...], _When]:
        """Put people before bots, and then the most wins first."""
        by_best = self.scores(is_one_game).rank
        win_rate = self.tally.win_rate or 0
        return not self.is_person, -self.tally.wins, -win_rate, by_best, self.first


class Standing(Published):
    inlined = ("counts", "scores")

    name: str
    counts: Counts
    scores: Scores
    person: bool
    as_person: Counts
    as_bot: Counts

    @property
    def shown_name(self) -> str:
        return shown_name(self.name, self.person)


class HighScore(msgspec.Struct):
    name: str
    score: int
    id: str
    variant: str
    rules: Json
    person: bool
    game: str


class QuickWin(msgspec.Struct):
    name: str
    turns: int
    id: str
    variant: str
    rules: Json
    person: bool
    game: str


class _RankedFeat(NamedTuple):
    order: int  # The best feat has the lowest order.
    when: _When  # Of equal feats, the earlier one ranks first.
    feat: Feat
    variant: str
    is_person: bool


class Feats:
    """These are the best games under one set of rules. People's and bots' are kept apart."""

    def __init__(self, rule_set: RuleSet) -> None:
        self.rule_set = rule_set
        self.first = math.inf  # This is the time of the first game.
        self.games = 0
        self._keys = rule_set.game.write_rules(rule_set.rules)
        # The key says whether people made these feats.
        self._scores: dict[bool, list[_RankedFeat]] = {True: [], False: []}
        self._wins: dict[bool, list[_RankedFeat]] = {True: [], False: []}
        self._solo_races: dict[bool, list[_RankedFeat]] = {True: [], False: []}

    def enter(self, part: int, context: Context, player: PlayerResults) -> None:
        def keep(best: list[_RankedFeat], feat: Feat, order: int) -> None:
            if len(best) < FEATS_KEPT or order <= best[-1].order:
                when = (feat.time, part, feat.row, feat.seat)
                best.append(_RankedFeat(order, when, feat, context.variant, player.is_person))
                best.sort()
                del best[FEATS_KEPT:]

        for feat in player.high_scores:
            keep(self._scores[player.is_person], feat, -self.rule_set.merit(feat.figure))
        for feat in player.quickest_wins:
            keep(self._wins[player.is_person], feat, feat.figure)
        for feat in player.solo_races:
            keep(self._solo_races[player.is_person], feat, feat.figure)

    def high_scores(self, *of_people: bool) -> list[HighScore]:
        return [HighScore(*row) for row in self._best(self._scores, of_people)]

    def quickest_wins(self, *of_people: bool) -> list[QuickWin]:
        return [QuickWin(*row) for row in self._best(self._wins, of_people)]

    def solo_races(self, *of_people: bool) -> list[QuickWin]:
        return [QuickWin(*row) for row in self._best(self._solo_races, of_people)]

    def _best(
        self, feats: Mapping[bool, list[_RankedFeat]], of_people: Iterable[bool]
    ) -> list[tuple[str, int, str, str, Json, bool, str]]:
        ranked = sorted(each for is_person in of_people for each in feats[is_person])
        return [
            (
                feat.name,
                feat.figure,
                feat.id,
                variant,
                self._keys,
                is_person,
                self.rule_set.game.name,
            )
            for _, _, feat, variant, is_person in ranked[:FEATS_KEPT]
        ]


class Leaderboard(Published):
    unpublished = ("apart", "by_rules", "by_game")

    games: int
    skipped_lines: int
    players: list[Standing]  # People come before bots, and then the most wins first.
    high_scores: list[HighScore]
    people_high_scores: list[HighScore]
    quickest_wins: list[QuickWin]
    apart: list[Standing]  # Here a bot that played under a person's name has a row of its own.
    by_rules: list[Feats]  # The rules that were played most come first.
    by_game: "dict[str, Leaderboard]"  # A board of every game has each one's own too.


def leaderboard(selection: Selection) -> Leaderboard:
    # A name has a career as a person (True), as a bot (False) and as either (None).
    careers: dict[tuple[str, bool | None], _Career] = {}
    feats: dict[RuleSet, Feats] = {}
    for number, part in enumerate(selection.reader.each_part()):
        for context in selection.contexts(part):
            rule_set = selection.rule_set(context)
            if rule_set not in feats:
                feats[rule_set] = Feats(rule_set)
            feats[rule_set].games += context.games
            for player in context.players:
                if selection.humans and not player.is_person:
                    continue
                feats[rule_set].enter(number, context, player)
                moment, row, seat = player.first
                when = (moment, number, row, seat)
                feats[rule_set].first = min(feats[rule_set].first, moment)
                for kind in (player.is_person, None):
                    if (player.key, kind) not in careers:
                        careers[player.key, kind] = _Career(player, when)
                    careers[player.key, kind].add(player, when, rule_set)

    def counts(key: str, kind: bool) -> Counts:
        if (key, kind) in careers:
            return careers[key, kind].tally.counts()
        return Tally().counts()

    board = Leaderboard(0, selection.reader.skipped_lines, [], [], [], [], [], [], {})
    is_one_game = selection.game is not None  # Different games' scores are not compared or added.
    for (key, kind), career in sorted(careers.items(), key=lambda item: item[1].rank(is_one_game)):
        standing = Standing(
            name=career.name,
            counts=career.tally.counts(),
            scores=career.scores(is_one_game),
            person=career.is_person,
            as_person=counts(key, True),
            as_bot=counts(key, False),
        )
        if kind is None:
            board.players.append(standing)
        else:
            board.apart.append(standing)
    board.by_rules = sorted(feats.values(), key=lambda each: (-each.games, each.first))
    for each in board.by_rules:
        board.games += each.games
        board.high_scores += each.high_scores(True, False)
        board.people_high_scores += each.high_scores(True)
        board.quickest_wins += each.quickest_wins(True) + each.quickest_wins(False)
    if not is_one_game:
        played = {rule_set.game.name for rule_set in feats}
        for game in game_names():
            if game in played:
                board.by_game[game] = leaderboard(selection.only(game))
    return board


def new_bests(log: Path, game: AnyGame, rules: object, finished: RecordHeader) -> list[str]:
    """Announce people's new bests. Bots' scores are left out, or a batch would end all hope."""
    rule_set = RuleSet(game, rules)
    merit = rule_set.merit
    seats = len(finished.players)
    people = [entry for entry in finished.players if entry.is_person]
    people = [each for each in people if game.is_worth_announcing(rules, each.score)]
    if not people or all(entry.result == "loss" for entry in finished.players):
        return []
    if not finished.is_unaided:
        return []
    written = [entry.name for entry in finished.players]
    on_record = dict(zip(written, renamed_seats(written, renames_of(log)), strict=True))
    if rule_set.is_solo_race(seats) and game.target(rules):
        bests = _personal_bests(log, rule_set, finished.id, lambda person: person.solo_races, neg)
        name = people[0].name
        return _news_of_solo_race(name, len(finished.turns), bests, name_key(on_record[name]))
    if not rule_set.ranks_scores(seats, finished.outright):
        return []
    if not rule_set.low_score_wins and not any(entry.score for entry in people):
        return []
    bests = _personal_bests(log, rule_set, finished.id, lambda person: person.high_scores, merit)
    record = max(bests.values(), key=lambda feat: (merit(feat.figure), -feat.time), default=None)
    top_merit = max(merit(entry.score) for entry in finished.players)
    news = []
    for entry in people:
        own_best = bests.get(name_key(on_record[entry.name]))
        is_top = merit(entry.score) == top_merit
        if is_top and record is None and entry.result != "loss":
            news.append(f"New record: {entry.name} sets the score to beat, {entry.score:,}.")
        elif is_top and record is not None and top_merit > merit(record.figure):
            news.append(
                f"New record! {entry.name} scored {entry.score:,}, beating "
                f"{record.figure:,} by {visible(record.name)}."
            )
        elif own_best is not None and merit(entry.score) > merit(own_best.figure):
            before = own_best.figure
            news.append(f"Personal best for {entry.name}: {entry.score:,} (it was {before:,}).")
    return news


def _news_of_solo_race(name: str, turns: int, bests: dict[str, Feat], key: str) -> list[str]:
    took = counted(turns, "turn")
    record = min(bests.values(), key=lambda feat: (feat.figure, feat.time), default=None)
    if record is None:
        return [f"New record: {name} sets the pace to beat, {took}."]
    if turns < record.figure:
        return [
            f"New record! {name} took {took}, beating {record.figure:,} by {visible(record.name)}."
        ]
    if key in bests and turns < bests[key].figure:
        return [f"Personal best for {name}: {took} (it was {bests[key].figure:,})."]
    return []


def _personal_bests(
    log: Path,
    rule_set: RuleSet,
    except_id: str,
    feats_of: Callable[[PlayerResults], list[Feat]],
    merit: Callable[[int], int],
) -> dict[str, Feat]:
    """Give each person's best feat under some rules, by name key. One game is left out."""
    selection = Selection(LogReader(log), rule_set.game.name, humans=True, uncounted_too=True)
    people: list[PlayerResults] = []
    for part in selection.reader.each_part():
        for context in selection.contexts(part):
            if selection.rule_set(context).rules == rule_set.rules:
                people += [player for player in context.players if player.is_person]
    bests: dict[str, Feat] = {}
    for person in people:
        for feat in feats_of(person):
            if feat.id == except_id:
                continue
            best = bests.setdefault(person.key, feat)
            if merit(feat.figure) > merit(best.figure):
                bests[person.key] = feat
    return bests

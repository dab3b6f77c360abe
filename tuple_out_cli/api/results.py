"""These describe the API's dicts to editors and type checkers. The manual says what keys mean."""

from typing import Literal, NotRequired, TypedDict

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.match import Result
from tuple_out_cli.games.tuple_out.own_bots import RuleKeys

# Records


class Entry(TypedDict):
    name: str
    agent: str
    score: int
    result: Result
    head_start: NotRequired[int]


class Turn(TypedDict):
    player: int
    rolls: list[list[int]]
    rerolled: list[list[int]]
    points: int
    penalty: NotRequired[int]
    stolen: NotRequired[int]
    stolen_from: NotRequired[int]


class SeriesMark(TypedDict):
    id: str
    best_of: int


class GameListing(TypedDict):
    id: str
    time: str
    game: str
    variant: str
    seed: int | None
    number: int
    players: list[Entry]
    winners: list[str]


class GameRecord(GameListing):
    """This is a game of Tuple Out. Another game has its own rules, and its own history."""

    v: int
    rules: RuleKeys
    turns: list[Turn]
    play_off: NotRequired[list[Turn]]
    undos: NotRequired[int]
    daily: NotRequired[str]
    practice: NotRequired[bool]
    outright: NotRequired[bool]
    match: NotRequired[SeriesMark]


# The solver's answers


class MoveAdvice(TypedDict):
    reroll: list[int]
    expected_points: float
    tuple_out_chance: float
    win_chance: float | None
    turns_left: NotRequired[float]
    final_score: NotRequired[float]


class Advice(TypedDict):
    exact: bool
    moves: list[MoveAdvice]
    why: str


class TurnScore(TypedDict):
    points: int
    chance: float


class Analysis(TypedDict):
    name: str
    expected_points: float
    tuple_out_chance: float
    first_player_win_chance: float
    tie_chance: float
    expected_turns: float
    skill: float
    decisions_per_turn: float
    exact: bool
    turn_scores: list[TurnScore]
    summary: str
    rules: RuleKeys
    status: Literal["ok", "unplayable"]
    seat_chances: list[float]
    seat_intervals: list[list[float]] | None
    games_played: int | None
    head_starts: list[int]


class SweepRow(TypedDict):
    name: str
    expected_points: float | None
    tuple_out_chance: float | None
    first_player_win_chance: float | None
    tie_chance: float | None
    expected_turns: float | None
    skill: float | None
    decisions_per_turn: float | None
    exact: bool
    flags: str
    error: str | None
    status: Literal["ok", "unplayable", "too large"]
    rules: NotRequired[RuleKeys]
    seat_chances: list[float] | None
    seat_intervals: list[list[float]] | None
    games_played: int | None
    rank: int | None


class Slip(TypedDict):
    seat: int
    round: int
    scores: list[int]
    dice: list[int]
    played: list[int]
    better: list[int]
    cost: float
    play_off: NotRequired[int]


class Mistake(Slip):
    name: str
    why: str


class PlayerReview(TypedDict):
    name: str
    start_chance: float | None
    luck: float
    errors: float
    others: float


class Review(TypedDict):
    exact: bool
    unit: Literal["chance", "turns", "points"]
    players: list[PlayerReview]
    mistakes: list[Mistake]
    after_turns: list[list[float]]


# Contests between bots


class Outcomes(TypedDict):
    games: int
    wins: int
    ties: int
    losses: int


class Counts(Outcomes):
    win_rate: float | None


class Habit(TypedDict):
    kind: str
    count: int
    cost_per_game: float
    worst: Slip
    example: str


class SimulatedPlayer(Counts):
    name: str
    interval: list[float] | None
    average: float | None
    mistakes: NotRequired[list[Habit]]
    score: NotRequired[float]
    score_interval: NotRequired[list[float]]
    gives_away: NotRequired[float]
    judged_games: NotRequired[int]


class Simulation(TypedDict):
    games: int
    seed: int
    first_player_win_rate: float | None
    players: list[SimulatedPlayer]
    verdict: str | None
    exact: bool
    better: str | None


class RankedBot(Outcomes):
    name: str
    forfeits: int
    score: float
    interval: list[float] | None
    gives_away: float | None
    rank: int
    too_close_to_next: bool
    withdrawn: str | None
    failure: str | None
    again: str | None
    agent: str
    mistakes: list[Habit]
    out_of_time: bool
    plays_like: list[str]
    notes: list[str]


class Pairing(TypedDict):
    a: str
    b: str
    games: int
    score: float
    interval: list[float]
    better: str | None
    stalled: int
    luck_free: bool


class PassedOver(TypedDict):
    name: str
    why: str


class Tournament(TypedDict):
    players: list[RankedBot]
    pairs: list[Pairing]
    games: int
    seed: int
    exact: bool
    against: str | None
    passed_over: list[PassedOver]


# Statistics


class PlayerTotals(Counts):
    name: str
    best: int | None
    average: float | None
    lowest_wins: bool | None
    games_left_out: int
    as_person: Counts
    as_bot: Counts


class Standing(PlayerTotals):
    person: bool


class Feat(TypedDict):
    name: str
    id: str
    variant: str
    rules: Json
    person: bool
    game: str


class HighScore(Feat):
    score: int


class QuickWin(Feat):
    turns: int


class Leaderboard(TypedDict):
    games: int
    skipped_lines: int
    players: list[Standing]
    high_scores: list[HighScore]
    people_high_scores: list[HighScore]
    quickest_wins: list[QuickWin]


class Rivalry(Counts):
    name: str


class VariantResults(Counts):
    variant: str
    average: float | None
    game: str


class Streak(TypedDict):
    result: Result
    length: int


class RecentGame(TypedDict):
    result: Result
    score: int


class SeriesResults(TypedDict):
    played: int
    won: int


class FaceCount(TypedDict):
    face: int
    rolled: int
    expected: float


class CostlyHabit(TypedDict):
    habit: str
    count: int
    cost_per_game: float


class Skill(TypedDict):
    name: str
    games: int
    errors_per_game: float
    interval: list[float] | None
    best_move_rate: float | None
    wins: int
    par_wins: float
    exact: bool
    estimated_games: int
    trend: Literal["improving", "slipping", "steady"] | None
    habits: list[CostlyHabit]


class Profile(PlayerTotals):
    """The keys that are not required are those of Tuple Out. Other games have their own."""

    interval: list[float] | None
    longest_win_streak: int
    longest_losing_streak: int
    current_streak: Streak | None
    recent: list[RecentGame]
    head_to_head: list[Rivalry]
    variants: list[VariantResults]
    skipped_lines: int
    starting: Counts
    not_starting: Counts
    series: SeriesResults
    fewest_turns: int | None
    daily_streak: int
    skill: Skill | None
    turns: NotRequired[int]
    best_turn: NotRequired[int | None]
    tuple_outs: NotRequired[int]
    tuple_out_rate: NotRequired[float | None]
    faces: NotRequired[list[FaceCount]]

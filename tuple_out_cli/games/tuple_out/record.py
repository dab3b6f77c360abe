"""A game's record lists its turns. This module writes them, and reads them back with checks.

What is read serves replays, the statistics of a player's turns, and the rows of an export.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Annotated

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import FigureCounts, Figures, Row
from tuple_out_cli.games.tuple_out.engine import (
    Event,
    PlayOff,
    Position,
    Rerolled,
    Rolled,
    Step,
    TurnEnded,
    starting_on,
    verdict_on,
)
from tuple_out_cli.games.tuple_out.notation import check_faces, write_move
from tuple_out_cli.games.tuple_out.rules import (
    MAX_POINTS,
    STOP,
    Dice,
    Hand,
    Move,
    Rules,
    kept_dice,
    merit,
    spaced,
)
from tuple_out_cli.games.tuple_out.scoring import judge_roll, score_turn, simply_adds
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable

# Writing turns


class Turn(msgspec.Struct, gc=False):
    """This is one turn, just as a record spells it."""

    player: int
    rolls: Annotated[tuple[Dice, ...], msgspec.Meta(min_length=1)]
    rerolled: tuple[Dice, ...]
    points: Annotated[int, msgspec.Meta(ge=0, le=MAX_POINTS)]
    penalty: int | UnsetType = UNSET


def history(events: Sequence[Event]) -> Json:
    """Gather a finished game's events into the turns that its record lists, and any play-off's."""
    turns: list[Turn] = []
    keys: Json = {"turns": turns}
    rolls: list[Dice] = []
    rerolled: list[Dice] = []
    for event in events:
        if isinstance(event, Rolled):
            rolls.append(event.hand.dice)
            if event.play_off is not None:
                turns = keys.setdefault("play_off", [])
        elif isinstance(event, Rerolled):
            rerolled.append(event.dice)
        else:
            taken = UNSET if event.taken is None else event.taken
            turns.append(Turn(event.seat, tuple(rolls), tuple(rerolled), event.added, taken))
            rolls = []
            rerolled = []
            if event.hand.wins and "play_off" not in keys:
                keys["outright"] = True
    return keys


def score_history(steps: Sequence[Step]) -> list[tuple[int, ...]]:
    """List everybody's scores at the start, and after each turn but a play-off's."""
    history = [steps[0].before.scores]
    for step in steps:
        if isinstance(step.events[-1], TurnEnded) and step.before.play_off is None:
            history.append(step.after.scores)
    return history


# Reading turns


class PlayedTurn(msgspec.Struct, gc=False):
    """This is one turn with its place in the game, and with each of its rolls judged."""

    seat: int
    round: int
    scores: tuple[int, ...]  # These are the scores as the turn began.
    throws: Sequence[Dice]  # Each throw is a roll's dice without those that were kept.
    hands: Sequence[Hand]
    rerolled: Sequence[Move]
    added: int = 0
    taken: int = 0
    play_off: PlayOff | None = None  # A turn of a play-off adds its points to no score.

    @property
    def position(self) -> Position:
        return Position(self.seat, self.round, self.scores, self.play_off)

    @property
    def decisions(self) -> list[tuple[Hand, Move]]:
        """List each roll that offered a choice, with the move that followed it."""
        made = zip(self.hands, (*self.rerolled, STOP), strict=False)
        return [(hand, move) for hand, move in made if hand.free]


class _RecordedPlayer(msgspec.Struct, gc=False):
    head_start: int = 0


class _RecordedGame(msgspec.Struct):
    turns: list[Turn]
    players: list[_RecordedPlayer]
    play_off: list[Turn] = []


RollCheck = Callable[[Dice, Move, Dice, int], tuple[Dice, Hand]]
_DECODER = msgspec.json.Decoder(_RecordedGame)


def turns_from_record(line: bytes, rules: Rules) -> list[PlayedTurn]:
    """Read a record's turns, or raise `ValueError` if they could not have happened."""
    game = _DECODER.decode(line)
    check_roll = _roll_checker(rules)
    scores = [player.head_start for player in game.players]
    played = []
    for earlier_turns, turn in enumerate(game.turns):
        earlier_rounds, seat = divmod(earlier_turns, len(scores))
        throws, hands = _checked_rolls(turn, seat, check_roll)
        taken, added = score_turn(scores[seat], hands[-1].points, hands[-1].penalty, rules)
        _check_points(turn, added, taken)
        played.append(
            PlayedTurn(
                seat, earlier_rounds + 1, tuple(scores), throws, hands, turn.rerolled, added, taken
            )
        )
        scores[seat] += added - taken
    if game.play_off:
        played += _play_off_turns(game.play_off, played, tuple(scores), rules)
    return played


def _play_off_turns(
    turns: Sequence[Turn], earlier: Sequence[PlayedTurn], scores: tuple[int, ...], rules: Rules
) -> Iterator[PlayedTurn]:
    verdict = verdict_on(range(len(scores)), scores, rules)
    for turn in turns:
        if not (earlier and isinstance(verdict, PlayOff)):
            raise ValueError("It has a turn of a play-off, with no tie to settle")
        seat = verdict.mover
        throws, hands = _checked_rolls(turn, seat, _roll_checker(verdict.rules))
        points = hands[-1].points
        _check_points(turn, points, taken=0)
        last_round = earlier[-1].round
        yield PlayedTurn(seat, last_round, scores, throws, hands, turn.rerolled, points, 0, verdict)
        verdict = verdict.after(hands[-1])


def _checked_rolls(turn: Turn, seat: int, check_roll: RollCheck) -> tuple[list[Dice], list[Hand]]:
    """Give what was thrown in each roll of a turn, and the hand that it made."""
    if turn.player != seat or len(turn.rerolled) != len(turn.rolls) - 1:
        raise ValueError("A turn is out of order, or its rolls and re-rolls do not match")
    thrown, hand = check_roll((), STOP, turn.rolls[0], 1)
    throws = [thrown]
    hands = [hand]
    for move in turn.rerolled:
        thrown, hand = check_roll(hand.dice, move, turn.rolls[len(hands)], hand.roll + 1)
        throws.append(thrown)
        hands.append(hand)
    return throws, hands


def _check_points(turn: Turn, added: int, taken: int) -> None:
    if turn.points != added or (turn.penalty or 0) != taken:
        raise ValueError("A turn's points disagree with its dice")


@lru_cache(16)
def _roll_checker(rules: Rules) -> RollCheck:
    """Make a check that remembers its answers, because the same rolls come in game after game."""

    @lru_cache(20_000)
    def check_roll(earlier: Dice, move: Move, dice: Dice, roll: int) -> tuple[Dice, Hand]:
        """Give what was thrown to turn the earlier dice into these, and the hand that they make."""
        try:
            kept: Dice = ()
            if earlier:
                kept = kept_dice(judge_roll(earlier, rules, roll - 1), move, rules)
            fresh = Counter(dice) - Counter(kept)
            thrown = tuple(sorted(fresh.elements()))
            if len(dice) != rules.dice or not thrown or len(kept) + len(thrown) != rules.dice:
                raise ValueError("A roll does not follow from the one before it")
            check_faces(thrown, rules)
        except MoveError as error:
            raise ValueError(f"A turn breaks the rules. {error}") from error
        return thrown, judge_roll(tuple(sorted(dice)), rules, roll)

    return check_roll


def turns_from_events(events: Sequence[Event], starts: Sequence[int]) -> list[PlayedTurn]:
    """Give a game's turns from its events. A turn that was broken off has only its moves made."""
    scores = list(starts)
    played: list[PlayedTurn] = []
    throws: list[Dice] = []
    hands: list[Hand] = []
    moves: list[Move] = []
    play_off: PlayOff | None = None

    def this_turn(added: int, taken: int) -> PlayedTurn:
        earlier_rounds, seat = divmod(len(played), len(scores))
        round_number = earlier_rounds + 1
        if play_off is not None:
            seat = play_off.mover
            round_number = played[-1].round
        before = tuple(scores)
        return PlayedTurn(seat, round_number, before, throws, hands, moves, added, taken, play_off)

    for event in events:
        if isinstance(event, Rolled):
            throws.append(event.thrown)
            hands.append(event.hand)
            play_off = event.play_off
        elif isinstance(event, Rerolled):
            moves.append(event.dice)
        else:
            turn = this_turn(event.added, event.taken or 0)
            played.append(turn)
            if play_off is None:
                scores[turn.seat] += turn.added - turn.taken
            throws = []
            hands = []
            moves = []
    if hands:
        del throws[len(moves) :]
        del hands[len(moves) :]
        played.append(this_turn(0, 0))
    return played


def retrace(line: bytes, rules: Rules) -> tuple[list[Dice], list[str]]:
    """Give the dice thrown and the moves made in a recorded game, each in order."""
    throws: list[Dice] = []
    moves = []
    for turn in turns_from_record(line, rules):
        throws += turn.throws
        for _, move in turn.decisions:
            moves.append(write_move(move))
    return throws, moves


# Statistics


class FaceCount(msgspec.Struct):
    face: int
    rolled: int
    expected: float


class TurnStatistics(msgspec.Struct):
    turns: int
    best_turn: int | None
    tuple_outs: int
    tuple_out_rate: float | None
    faces: list[FaceCount]


# Bests must be above 0 to be joined, so a turn is kept as its merit plus this.
_MERIT_OFFSET = MAX_POINTS + 1
_MOST_TEXT_REMEMBERED = 20 * 2**20  # Turns with so much text take about 70 MB.


class _BeforeTurns(msgspec.Struct, gc=False):
    """This is what stands before the turns in a usual record, where they come last."""

    players: list[_RecordedPlayer]
    turns: msgspec.Raw = msgspec.Raw()
    play_off: msgspec.Raw = msgspec.Raw()


class _TurnSummary(msgspec.Struct, gc=False):
    """This is what the statistics need of a turn."""

    seat: int
    faces: Dice  # These are all the dice that were thrown in it.
    tupled_out: bool
    added: int


_read_turn = msgspec.json.Decoder(Turn).decode
_read_before_turns = msgspec.json.Decoder(_BeforeTurns).decode


class _SoundTurns(dict[bytes, _TurnSummary]):
    """This knows turns by their text, under rules where a turn simply adds its points.

    The same turns come in game after game, so they are cut out of a line without being decoded,
    and each is checked only once. In the core benchmark, that takes about half the time of
    `turns_from_record`, which is left to read unusual lines and to word any fault.
    """

    def __init__(self, rules: Rules) -> None:
        self._check_roll = _roll_checker(rules)
        self._text_held = 0

    def __missing__(self, text: bytes) -> _TurnSummary:
        if self._text_held > _MOST_TEXT_REMEMBERED:
            self.clear()
            self._text_held = 0
        self._text_held += len(text)
        turn = _read_turn(b"{%b}" % text)
        throws, hands = _checked_rolls(turn, turn.player, self._check_roll)
        _check_points(turn, hands[-1].points, taken=0)
        faces = tuple(chain(*throws))
        summary = _TurnSummary(turn.player, faces, hands[-1].tupled_out, turn.points)
        self[text] = summary
        return summary

    def of_seat(self, line: bytes, seat: int) -> list[_TurnSummary] | None:
        """Give a seat's turns, or None if the line has any fault or is not laid out as usual."""
        before, _, rest = line.rstrip().partition(b',"turns":[{')
        if not rest.endswith(b"}]}"):
            return None
        try:
            start = _read_before_turns(before + b"}")
            turns = list(map(self.__getitem__, rest[:-3].split(b"},{")))
        except (msgspec.DecodeError, ValueError, RecursionError):
            return None
        seats = len(start.players)
        is_in_order = [turn.seat for turn in turns] == _order_of_play(seats, len(turns))
        if start.turns or start.play_off or not is_in_order:
            return None
        return turns[seat::seats]


_sound_turns = lru_cache(2)(_SoundTurns)


@lru_cache(256)
def _order_of_play(seats: int, turns: int) -> list[int]:
    return [turn % seats for turn in range(turns)]


class TurnFigures(Figures[Rules]):
    """This gathers one player's best turn and tuple outs, and the faces that they rolled.

    Among the sums, "face 6" counts the 6s, and "die 1 2 3" counts the throws of such a die.
    As with scores, games where the lowest wins give the best turn only if there are no others.
    """

    def __init__(self) -> None:
        super().__init__()
        # Games in a row mostly have the same rules, so their turns are counted together.
        self._rules: Rules | None = None
        self._sound_turns: _SoundTurns | None = None
        self._games: list[list[_TurnSummary]] = []

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        if rules is not self._rules:
            self._count_games()
            self._rules = rules
            self._sound_turns = _sound_turns(rules) if simply_adds(rules) else None
        own = None
        if self._sound_turns is not None:
            own = self._sound_turns.of_seat(line, seat)
        if own is None:
            own = []
            for turn in turns_from_record(line, rules):
                if turn.seat == seat:
                    faces = tuple(chain(*turn.throws))
                    own.append(_TurnSummary(seat, faces, turn.hands[-1].tupled_out, turn.added))
        self._games.append(own)

    def counts(self) -> FigureCounts:
        self._count_games()
        return super().counts()

    def _count_games(self) -> None:
        rules = self._rules
        if rules is None or not self._games:
            return
        turns = list(chain.from_iterable(self._games))
        faces = Counter(chain.from_iterable([turn.faces for turn in turns]))
        for face, times in faces.items():
            self.sums[f"face {face}"] += times
        if faces:
            self.sums[f"die {spaced(rules.faces)}"] += faces.total()
        self.sums["turns"] += len(turns)
        self.sums["tuple outs"] += sum([turn.tupled_out for turn in turns])
        kind = "lowest" if rules.lowest_wins else "highest"
        self.sums[f"{kind} games"] += len(self._games)
        for added in {turn.added for turn in turns}:
            self.bests[kind] = max(self.bests[kind], merit(added, rules) + _MERIT_OFFSET)
        self._games = []

    def result(self) -> TurnStatistics:
        sums = Counter(self.counts().sums)
        turns = sums["turns"]
        statistics = TurnStatistics(turns, None, sums["tuple outs"], None, _face_counts(sums))
        kind = "highest" if sums["highest games"] else "lowest"
        if self.bests[kind]:
            statistics.best_turn = abs(self.bests[kind] - _MERIT_OFFSET)
        if turns:
            statistics.tuple_out_rate = statistics.tuple_outs / turns
        return statistics


def _face_counts(sums: Counter[str]) -> list[FaceCount]:
    """Set how often each face was rolled beside what fair dice would give."""
    expected: defaultdict[int, float] = defaultdict(float)
    for key, throws in sums.items():
        kind, *faces = key.split()
        if kind == "die":
            for face in faces:
                expected[int(face)] += throws / len(faces)
    return [FaceCount(face, sums[f"face {face}"], expected[face]) for face in sorted(expected)]


# Exported rows

_TURN_START = ("round", "score_before")
EXPORT_COLUMNS = {
    "turn": (
        *_TURN_START,
        "dice",
        "rolls",
        "points",
        "penalty",
        "tupled_out",
        "score_after",
        "play_off",
    ),
    "move": (*_TURN_START, "roll", "dice", "move", "best_move", "cost", "exact", "play_off"),
}


def turn_rows(line: bytes, rules: Rules) -> Iterator[tuple[int, Row]]:
    """Give a row for each turn, with the seat that played it."""
    for turn in turns_from_record(line, rules):
        last = turn.hands[-1]
        before = turn.scores[turn.seat]
        after = before if turn.play_off else before - turn.taken + turn.added
        rolled = (turn.round, before, last.dice, len(turn.hands))
        yield (
            turn.seat,
            (*rolled, turn.added, turn.taken, last.tupled_out, after, _play_off_round(turn)),
        )


def move_rows(line: bytes, rules: Rules, starts: Sequence[int]) -> Iterator[tuple[int, Row]]:
    """Give a row for each choice, with the best move and its own cost where those are known."""
    from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for

    turns = turns_from_record(line, rules)
    advisor = None
    if turn_is_solvable(rules):
        advisor = advisor_for(rules, len(starts), starting_on(starts))
        advisor.plan_ahead(turn.position for turn in turns)
    for turn in turns:
        position = turn.position
        for roll, (hand, move) in enumerate(turn.decisions, 1):
            made = (turn.round, turn.scores[turn.seat], roll, hand.dice, write_move(move))
            judged: Row = (None, None, False)
            if advisor:
                best = write_move(advisor.best_move(position, hand))
                judged = (best, advisor.cost(position, hand, move), advisor.valuation.exact)
            yield turn.seat, (*made, *judged, _play_off_round(turn))


def _play_off_round(turn: PlayedTurn) -> int | None:
    return turn.play_off.rules.play_off_round if turn.play_off else None

"""An adventure as its record keeps it, and the figures that statistics draw from it."""

from collections.abc import Sequence

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import Figures
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.challenges.base import AnyChallenge, Kind
from tuple_out_cli.games.fort_boyard.engine import Answered, Arrival, Dealt, Event, Fallen
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.team import Team


class Attempt(msgspec.Struct):
    """A record lists one of these for each challenge that was played."""

    challenge: str
    player: int
    deal: Json
    answers: list[str]
    won: bool


class _History(msgspec.Struct):
    team: Team
    challenges: list[Attempt]


_DECODER = msgspec.json.Decoder(_History)


def history_of(events: Sequence[Event]) -> Json:
    """Give the game's own keys in a record. The first event is always the team."""
    attempts = []
    for event in events:
        if isinstance(event, Dealt):
            fields = msgspec.to_builtins(event.deal)
            deal = {key: value for key, value in fields.items() if value is not None}
            attempts.append(Attempt(event.deal.name, event.seat, deal, answers=[], won=False))
        elif isinstance(event, Answered):
            attempts[-1].answers = list(event.view.board.answers)
            attempts[-1].won = bool(event.view.board.won)
    return {"team": events[0], "challenges": attempts}


def retrace(line: bytes, rules: Rules) -> tuple[list[Fallen], list[str]]:
    """Give the team and the deals of a recorded adventure, and its moves."""
    history = _DECODER.decode(line)
    is_alone = len(history.team.professions) == 1
    fallen: list[Fallen] = [Arrival(history.team)]
    moves: list[str] = []
    for attempt in history.challenges:
        deal = _checked_deal(attempt)
        fallen.append(deal)
        ends_adventure = deal.kind is Kind.FINAL and not rules.is_practice
        if not (rules.is_practice or ends_adventure):
            moves.append(deal.kind.value)
        if not (is_alone or ends_adventure):
            moves.append(str(attempt.player + 1))
        elif attempt.player != history.team.leader:
            raise TupleOutError("A challenge is given to the wrong player.")
        moves += attempt.answers
    return fallen, moves


def _checked_deal(attempt: Attempt) -> AnyChallenge:
    """Give an attempt's deal, after checking that its answers lead to its result."""
    if attempt.challenge not in CHALLENGES:
        raise TupleOutError(f"There is no challenge {quote(attempt.challenge)}.")
    deal: AnyChallenge = msgspec.convert(attempt.deal, CHALLENGES[attempt.challenge])
    board = deal.board(())
    for answer in attempt.answers:
        if board.won is None:
            board = deal.board((*board.answers, deal.read(answer, board)))
    if board.won != attempt.won or len(board.answers) != len(attempt.answers):
        raise TupleOutError("A challenge's answers do not lead to its result.")
    return deal


class ChallengeCount(msgspec.Struct):
    challenge: str
    attempted: int
    won: int


class ChallengeStatistics(msgspec.Struct):
    adventures_led: int
    challenges_attempted: int
    challenges_won: int
    challenge_win_rate: float | None
    challenges: list[ChallengeCount]


class ChallengeFigures(Figures[Rules]):
    """This counts how one player has done at each challenge."""

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        history = _DECODER.decode(line)
        self.sums["led"] += history.team.leader == seat
        for attempt in history.challenges:
            if attempt.player == seat and attempt.challenge in CHALLENGES:
                self.sums[f"attempted {attempt.challenge}"] += 1
                self.sums[f"won {attempt.challenge}"] += attempt.won

    def result(self) -> ChallengeStatistics:
        counts = [
            ChallengeCount(name, self.sums[f"attempted {name}"], self.sums[f"won {name}"])
            for name in CHALLENGES
            if self.sums[f"attempted {name}"]
        ]
        attempted = sum(count.attempted for count in counts)
        won = sum(count.won for count in counts)
        win_rate = won / attempted if attempted else None
        return ChallengeStatistics(self.sums["led"], attempted, won, win_rate, counts)

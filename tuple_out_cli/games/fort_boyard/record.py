"""An adventure as its record keeps it, and the figures that statistics draw from it."""

from collections.abc import Sequence

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import Figures
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.fort_boyard.challenge import AnyChallenge, Kind
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.engine import Answered, Began, Event, Fallen, Landing
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.team import Team


class Attempt(msgspec.Struct):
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
    attempts = []
    for event in events:
        if isinstance(event, Began):
            fields = msgspec.to_builtins(event.deal)
            deal = {key: value for key, value in fields.items() if value is not None}
            attempts.append(Attempt(event.deal.name, event.view.seat, deal, [], False))
        elif isinstance(event, Answered):
            attempts[-1].answers = list(event.view.board.answers)
            attempts[-1].won = bool(event.view.board.won)
    return {"team": events[0], "challenges": attempts}


def retrace(line: bytes, rules: Rules) -> tuple[list[Fallen], list[str]]:
    """The team and the deals of a recorded adventure, and its moves."""
    history = _DECODER.decode(line)
    fallen: list[Fallen] = [Landing(history.team)]
    moves: list[str] = []
    is_practice = rules.challenge is not None
    for attempt in history.challenges:
        fallen.append(deal := _checked_deal(attempt))
        if not is_practice and deal.kind is not Kind.FINAL:
            moves.append(deal.kind.value)
        if len(history.team.professions) > 1 and (is_practice or deal.kind is not Kind.FINAL):
            moves.append(str(attempt.player + 1))
        elif attempt.player != history.team.leader:
            raise TupleOutError("A challenge is given to the wrong player.")
        moves += attempt.answers
    return fallen, moves


def _checked_deal(attempt: Attempt) -> AnyChallenge:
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
    """How one player has done at each challenge."""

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
        attempted, won = (
            sum(self.sums[f"{what} {name}"] for name in CHALLENGES) for what in ("attempted", "won")
        )
        return ChallengeStatistics(
            self.sums["led"], attempted, won, won / attempted if attempted else None, counts
        )

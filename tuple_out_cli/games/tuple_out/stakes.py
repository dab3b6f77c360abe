"""This says what hangs on a turn, for the screens, the coach and the users' bots."""

from typing import Literal

from tuple_out_cli.games.tuple_out.flow import Position, after_turn, turns_ahead
from tuple_out_cli.games.tuple_out.rules import Hand, PlayOffRules, Rules, merit

Fate = Literal["win", "play-off", "tie", "loss"]


def is_last_turn(position: Position, rules: Rules) -> bool:
    """Say whether the player to move is to have no other turn, a play-off aside."""
    has_reached_target = rules.target is not None and max(position.scores) >= rules.target
    return has_reached_target or position.round == rules.turns


def finished_seats(position: Position, rules: Rules) -> list[int]:
    """List the rivals who will not play again, once the player to move has had a last turn."""
    to_play = {position.seat, *(turn.seat for turn in turns_ahead(position, rules))}
    return [seat for seat in range(len(position.scores)) if seat not in to_play]


def fate_of_stopping(position: Position, hand: Hand, rules: Rules) -> Fate | None:
    """Say what stopping with this hand makes certain for its player, if anything."""
    if hand.wins:
        return "win"
    if len(position.scores) == 1:
        return None
    after = after_turn(position, hand.ending, rules)
    if after.is_over:
        leaders = after.leaders(rules)
        if not leaders[position.seat]:
            return "loss"
        if sum(leaders) == 1:
            return "win"
        return "play-off" if rules.tie_break else "tie"
    if rules.between_players or not is_last_turn(position, rules):
        return None
    merits = [merit(score, rules) for score in after.position.scores]
    if any(merits[rival] > merits[position.seat] for rival in finished_seats(position, rules)):
        return "loss"
    return None


def points_to_beat(position: Position, rules: Rules) -> int | None:
    """Give the points with which a player's last turn would draw level with the best rival.

    Where the lowest wins, only rivals who have finished set a mark. Nobody does before a last turn.
    """
    if not is_last_turn(position, rules):
        return None
    rivals = [seat for seat in range(len(position.scores)) if seat != position.seat]
    if isinstance(rules, PlayOffRules) or rules.lowest_wins:
        rivals = finished_seats(position, rules)
    if not rivals:
        return None
    best = max((position.scores[seat] for seat in rivals), key=lambda score: merit(score, rules))
    return best - position.own_score

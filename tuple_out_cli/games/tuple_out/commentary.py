"""These are the words beside the dice and the scores, on a terminal and on a page alike."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tuple_out_cli.core.match import NOBODY
from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.tuple_out.bonuses import Ending
from tuple_out_cli.games.tuple_out.engine import State, Step, TurnEnded
from tuple_out_cli.games.tuple_out.flow import PlayOff, Position, after_turn
from tuple_out_cli.games.tuple_out.rules import Hand, Rules, merit, rolls_left, spaced
from tuple_out_cli.games.tuple_out.scoring import (
    can_finish_from,
    can_reach,
    score_dice,
    tuple_out_total,
)
from tuple_out_cli.games.tuple_out.stakes import (
    fate_of_stopping,
    finished_seats,
    is_last_turn,
    points_to_beat,
)
from tuple_out_cli.games.tuple_out.wording import (
    bonus_note,
    stands_alone,
    what_stopping_does,
    why_nothing_counts,
)


class Note(NamedTuple):
    words: str
    tone: Literal["plain", "aside", "rule", "good", "bad", "caution"]


_FATES = {
    "win": Note("Stopping wins the game!", "good"),
    "play-off": Note("Stopping ties, and you play off!", "caution"),
    "tie": Note("Stopping ties the game!", "bad"),
    "loss": Note("Stopping loses the game!", "bad"),
}


# Words beside the dice


def round_note(state: State, rules: Rules) -> str:
    if state.play_off is not None:
        return f"play-off round {state.play_off.rules.play_off_round}"
    note = f"round {state.position.round}"
    if rules.turns:
        note += f" of {rules.turns}"
    if state.position.is_extra:
        note += ", extra turn"
    return note


def bonus_notes(hand: Hand) -> list[str]:
    """Say what a hand's simple bonuses do, in words that can follow "with"."""
    return [bonus_note(bonus) for bonus in hand.bonuses if not stands_alone(bonus)]


def rule_notes(hand: Hand) -> list[str]:
    """Give a sentence for each named rule or house rule that applies to a hand."""
    return [f"{bonus_note(bonus)}." for bonus in hand.bonuses if stands_alone(bonus)]


def turn_effect(state: State, hand: Hand, rules: Rules) -> str:
    """Say what it does to end this turn with this hand, in words that follow its player's name."""
    played, played_rules = state.in_play(rules)
    return what_stopping_does(played.own_score, hand, played_rules)


def aftermath(ended: TurnEnded, names: Sequence[str]) -> list[str]:
    """Say what a turn has done to the other players, and to the order of play."""
    after = ended.after
    mover = names[ended.position.seat]
    sentences = []
    if after.stolen:
        sentences.append(f"{mover} steals {after.stolen:,} from {names[after.stolen_from]}.")
    if after.position.is_extra and not after.is_over:
        sentences.append(f"{mover} goes again!")
    if ended.hand.ending.miss_turn and after.position.is_missing(ended.position.seat):
        sentences.append(f"{mover} will miss a turn.")
    for step in range(1, len(names) + 1):
        seat = (ended.position.seat + step) % len(names)
        if after.passed >> seat & 1:
            sentences.append(f"{names[seat]} misses this turn.")
    return sentences


def tuple_out_notes(state: State, hand: Hand, name: str, rules: Rules) -> list[Note]:
    """Say what a tuple out has cost. The state is the one from before it was rolled."""
    face = max(hand.dice, key=hand.dice.count)
    alike = f"{spelled(hand.dice.count(face)).title()} {face}s."
    named_rules = "".join(f" {rule}!" for rule in rule_names(hand))
    if rules.lowest_wins and not hand.wins:
        return [Note(f"{alike}{named_rules} That counts {hand.points:,}.", "bad")]
    if hand.wins or hand.points:
        return [Note(f"{alike}{named_rules} {name} {turn_effect(state, hand, rules)}!", "good")]
    loss = "On the first roll, too!"
    if state.hand.points:
        loss = f"{counted(state.hand.points, 'point')} gone!"
    notes = [Note(f"{alike}{named_rules or ' ' + loss}", "bad")]
    if hand.ending.penalty:  # Otherwise it scores 0, as the scoreboard is about to say.
        notes.append(Note(f"{name} {turn_effect(state, hand, rules)} this turn.", "plain"))
    return notes


def rule_names(hand: Hand) -> list[str]:
    return list(dict.fromkeys(bonus.name for bonus in hand.bonuses if bonus.name))


def worth_notes(hand: Hand, rules: Rules) -> list[Note]:
    """Say which bonuses and house rules have a part in a hand's points."""
    notes = []
    if bonuses := bonus_notes(hand):
        notes.append(Note(f"with {listed(bonuses)}", "rule" if rules.lowest_wins else "good"))
    return notes + [Note(words, "rule") for words in rule_notes(hand)]


def choice_notes(state: State, hand: Hand, rules: Rules) -> list[Note]:
    """Say what helps a person to choose: what stopping would do, and what a re-roll may bring."""
    position, rules = state.in_play(rules)
    return _stopping_notes(position, hand, rules) + _one_more_notes(position.own_score, hand, rules)


def _stopping_notes(position: Position, hand: Hand, rules: Rules) -> list[Note]:
    if fate := fate_of_stopping(position, hand, rules):
        notes = [_FATES[fate]]
        if fate != "win" and (need := _need(position, rules)):
            notes.append(Note(f"You need {need}.", "aside"))
        return notes
    if why := why_nothing_counts(position.own_score, hand, rules):
        return [Note(f"{why.capitalize()}.", "bad")]
    notes = []
    if hand.ending.extra_turn and position.is_extra:
        notes.append(Note("But an extra turn earns no other.", "aside"))
    total = after_turn(position, hand.ending, rules).position.scores[position.seat]
    if total != hand.points:
        notes.append(Note(f"Stopping makes {total:,} in all.", "aside"))
    return notes


def _one_more_notes(score: int, hand: Hand, rules: Rules) -> list[Note]:
    """Say what one more die would do, for each face that is one short of a tuple out."""
    if rules.tuple_at <= 2:  # Every face would be listed.
        return []
    faces_by_result: dict[Note, list[int]] = {}
    for face in sorted(set(hand.dice)):
        is_one_short = hand.dice.count(face) == rules.tuple_at - 1
        if is_one_short and (result := _result_of_tuple_out(face, score, hand, rules)):
            faces_by_result.setdefault(result, []).append(face)
    return [
        Note(f"Roll {_article(faces[0])} {listed(faces, 'or')} and {result.words}", result.tone)
        for result, faces in faces_by_result.items()
    ]


def _result_of_tuple_out(face: int, score: int, hand: Hand, rules: Rules) -> Note | None:
    out = (face,) * rules.tuple_at
    bonuses = [bonus for bonus in rules.bonus if bonus.applies(hand.dice, out)]
    if any(bonus.wins for bonus in bonuses):
        return Note("you win the game!", "good")
    points = score_dice(tuple_out_total(rules), bonuses)
    if rules.lowest_wins:
        return Note(f"the turn counts {points:,}.", "caution" if points > hand.points else "good")
    if points:
        return None
    loss = f"you lose this turn's {hand.points:,}"
    if taken := min(score, sum(bonus.penalty for bonus in bonuses)):
        loss += f", and {taken:,} of your score"
    if any(bonus.miss_turn for bonus in bonuses):
        loss += ", and your next turn"
    return Note(f"{loss}.", "caution")


def stop_offer(state: State, rules: Rules) -> str:
    """Say what stopping would do, in words that follow "stop and"."""
    if state.hand.wins:
        return "win the game"
    position, rules = state.in_play(rules)
    after = after_turn(position, state.hand.ending, rules)
    deeds = [f"lose {after.taken:,}"] if after.taken else []
    deeds.append(f"score {after.added:,}")
    if after.stolen:
        deeds.append(f"steal {after.stolen:,}")
    if after.position.is_extra and not after.is_over:
        deeds.append("go again")
    if state.hand.ending.miss_turn and not after.is_over:
        deeds.append("miss a turn")
    return ", then ".join(deeds)


def how_turn_ended(hand: Hand, rules: Rules) -> str:
    """Say why a turn ended without a tuple out, in words that follow its player's name."""
    if hand.free:
        return "stops"
    if any(bonus.ends_turn for bonus in hand.bonuses):
        return "must stop"
    if rolls_left(hand, rules) == 0:
        return "has no roll left"
    return "has no free die"


def _article(number: int) -> str:
    if number in (11, 18) or str(number).startswith("8"):
        return "an"
    return "a"


# Words beside the scores


def full_bar(state: State, rules: Rules) -> int:
    """Give the score that fills a bar. Where play goes on past the target, the bars still tell."""
    return max(rules.target or 1, *state.scores)


def progress_note(state: State, seat: int, rules: Rules) -> str:
    """Say how far a player is from the end of the game."""
    if state.winners == (seat,) and len(state.scores) > 1:
        return "the winner"
    if state.play_off is not None:
        return _play_off_note(state.play_off, seat)
    # Under rules between players, nobody has finished or is out of reach until the game is over.
    is_settling = state.actor != NOBODY and not rules.between_players
    if is_settling and _is_last_turn_of_many(state.position, rules):
        return _last_turn_note(state.position, seat, rules)
    parts = []
    if rules.target is not None:
        short = rules.target - state.scores[seat]
        if short <= 0:
            parts.append(f"reached {rules.target:,}")
        elif rules.lowest_wins:
            parts.append(f"{short:,} below {rules.target:,}")
        elif rules.exact_finish:
            parts.append(f"exactly {short:,} to go")
        elif state.actor != NOBODY and max(state.scores) >= rules.target:
            parts.append(f"{max(state.scores) - state.scores[seat]:,} behind")
        else:
            parts.append(f"{short:,} to go")
    if state.actor != NOBODY and rules.turns is not None:
        turns_left = rules.turns - state.position.round
        if seat >= state.seat:  # This round's turn is still to come.
            turns_left += 1
        parts.append(f"{counted(turns_left, 'turn')} left")
    if state.actor != NOBODY and state.position.is_missing(seat):
        parts.append("misses a turn")
    return ", ".join(parts)


def _play_off_note(play_off: PlayOff, seat: int) -> str:
    if seat not in play_off.seats:
        return "finished"
    index = play_off.seats.index(seat)
    if index < len(play_off.points):
        return f"{play_off.points[index]:,} in the play-off"
    return "to play off"


def _last_turn_note(position: Position, seat: int, rules: Rules) -> str:
    if seat in finished_seats(position, rules):
        return "finished"
    is_to_move = seat == position.seat
    if is_to_move or not rules.lowest_wins:  # Otherwise the others' points have yet to be added.
        own_turn = replace(position, seat=seat)
        if need := _need(own_turn, rules, is_to_move):
            return f"needs {need}"
        if _is_out_of_reach(own_turn, rules):
            return "cannot catch up"
    if rules.lowest_wins:
        return "1 turn left"
    return "in the lead"


# What is at stake


def stake_note(state: State, rules: Rules, name: str | None = None) -> str:
    """Say what hangs on a last turn or a play-off. With no name, its player is spoken to."""
    played, played_rules = state.in_play(rules)
    if state.actor == NOBODY or not _is_last_turn_of_many(played, played_rules):
        return ""
    outright = [bonus.words for bonus in rules.bonus if bonus.wins]
    other_way = f", or {listed(outright, 'or')}" if outright else ""
    mark = points_to_beat(played, played_rules)
    if state.play_off is not None:
        if mark is None:
            return "Play-off: set the score to beat."
        if not can_reach(mark + merit(1, rules), 0, played_rules):
            return f"Play-off: match {mark:,}, which cannot be beaten."
        how = " with fewer points" if rules.lowest_wins else ""
        return f"Play-off: beat {mark:,}{how}."
    if need := _need(played, rules):
        who_needs = f"{name} needs" if name else "you need"
        return f"Last turn: {who_needs} {need}{other_way}."
    if _is_out_of_reach(played, rules) and not rules.between_players:
        only_way = f", so only {listed(outright, 'or')} can win" if outright else ""
        return f"Last turn: the best score is out of reach{only_way}."
    return "Last turn."


def _is_last_turn_of_many(position: Position, rules: Rules) -> bool:
    return len(position.scores) > 1 and is_last_turn(position, rules)


def _is_out_of_reach(position: Position, rules: Rules) -> bool:
    mark = points_to_beat(position, rules)
    return mark is not None and not can_reach(mark, position.own_score, rules)


def _need(position: Position, rules: Rules, is_to_move: bool = True) -> str | None:
    """Give words such as "14 to win" for a last turn, if the dice can give them."""
    mark = points_to_beat(position, rules)
    if mark is None or mark < 0 or _is_out_of_reach(position, rules):
        return None
    if not can_reach(mark + merit(1, rules), position.own_score, rules):
        exactly = "exactly " if rules.exact_finish else ""
        return f"{exactly}{mark:,} to tie"
    if rules.lowest_wins:
        points = mark - 1
        need = f"{points:,} or fewer"
    else:
        points = least_that_counts(position.own_score, mark + 1, rules)
        need = f"{points:,}"
    if is_to_move and after_turn(position, Ending(points), rules).is_over:
        return f"{need} to win"
    return f"{need} to lead"


def least_that_counts(score: int, points: int, rules: Rules) -> int:
    """Raise some points to the fewest that a turn would really add to this score."""
    if score == 0:
        points = max(points, rules.opening)
    if rules.exact_finish and rules.target:
        while score + points < rules.target and not can_finish_from(score + points, rules):
            points += 1
    return points


def how_won(last_step: Step) -> str:
    """Give words to follow "wins", where it was not the final scores that chose the winner."""
    ended = last_step.events[-1]
    assert isinstance(ended, TurnEnded)
    if ended.hand.wins:
        return f"outright with {spaced(ended.hand.dice)}"
    play_off = last_step.before.play_off
    if play_off is None or len(last_step.after.winners) > 1:
        return ""
    points = [*play_off.points, ended.hand.points]
    best, second, *_ = sorted(points, reverse=not play_off.rules.lowest_wins)
    return f"the play-off, {best:,} to {second:,}"

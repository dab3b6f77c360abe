"""This module puts the rules into words: a whole game's, a bonus's, and what a move would do."""

from dataclasses import replace
from itertools import groupby, islice

from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.tuple_out.bonuses import CONDITIONS, EFFECTS, MAX_BONUS_POINTS, Bonus
from tuple_out_cli.games.tuple_out.preset import is_plain_die, tuple_out_may_pay
from tuple_out_cli.games.tuple_out.rules import (
    Hand,
    Move,
    Rules,
    every_roll,
    name_dice,
    rolls_left,
    spaced,
)
from tuple_out_cli.games.tuple_out.scoring import (
    judge_roll,
    score_dice,
    score_turn,
    tuple_out_total,
)

_MOST_ROLLS_SEARCHED = 10_000


# A whole game


def explain(rules: Rules) -> list[str]:
    """Give the rules in plain sentences."""
    sentences = _explain_rolling(rules)
    sentences += _explain_bonuses(rules)
    if "extra_turn" in rules.effects:
        sentences.append("An extra turn earns no further one.")
    if rules.opening:
        sentences.append(f"While your score is 0, a turn under {rules.opening:,} scores nothing.")
    if rules.exact_finish:
        sentences.append(
            f"You must land exactly on {rules.target:,}. A turn scores nothing if it would pass "
            "that, or leave a gap that no turns could fill."
        )
    sentences += _explain_ending(rules)
    if rules.tie_break:
        best = "fewest" if rules.lowest_wins else "most"
        sentences.append(f"Those who tie play off: one turn each, and the {best} points win.")
    return sentences


def _explain_rolling(rules: Rules) -> list[str]:
    dice = f"{spelled(rules.dice)} dice"
    if rules.faces != Rules().faces:
        dice += f" with the faces {name_faces(rules)}"
    which = "any you like" if rules.reroll == "any" else "all the free dice"
    sentences = [f"Roll {dice}. Stop and score their total, or re-roll {which}."]
    if rules.fix_at < rules.tuple_at:
        fixed = spelled(rules.fix_at).title()
        sentences.append(f"{fixed} alike are fixed: they cannot be re-rolled.")
    result = "the turn scores 0"
    if tuple_out_may_pay(rules):
        result = "the turn ends, and the dice count 0"
    if rules.lowest_wins:
        result = f"the turn ends, and the dice count {tuple_out_total(rules):,}"
    sentences.append(f"{spelled(rules.tuple_at).title()} alike is a tuple out: {result}.")
    if rules.max_rolls:
        sentences.append(f"A turn has {counted(rules.max_rolls, 'roll')} at most.")
    return sentences


def _explain_bonuses(rules: Rules) -> list[str]:
    """Give a sentence for each bonus. Neighbours that differ only in their face share one."""
    sentences = []
    for _, alike in groupby(rules.bonus, _all_but_face):
        first, *others = alike
        words = listed([first.words, *(f"{other.face}s" for other in others)], "or")
        is_reward = first.points >= 0 and first.multiplier >= 1 and not rules.lowest_wins
        if first.name:
            sentences.append(f"{first.name} ({words}): {bonus_effect(first)}.")
        elif is_reward and not first.is_house_rule:
            sentences.append(f"Bonus for {words}: {bonus_effect(first)}.")
        else:
            sentences.append(f"For {words}: {bonus_effect(first)}.")
    return sentences


def _all_but_face(bonus: Bonus) -> object:
    if bonus.face is None or bonus.unless:
        return object()  # This equals no other.
    return replace(bonus, face=None), bonus.name


def _explain_ending(rules: Rules) -> list[str]:
    best = "the lowest score" if rules.lowest_wins else "the top score"
    if rules.target is None:
        most = "fewest" if rules.lowest_wins else "most"
        return [f"The {most} points after {counted(rules.turns or 0, 'turn')} each wins."]
    goal = counted(rules.target, "point")
    if rules.finish_round:
        race = f"Once someone has {goal}, the round is finished and {best} wins."
    elif rules.last_turn:
        race = f"Once someone has {goal}, everybody else gets one more turn, and {best} wins."
    elif rules.lowest_wins:
        race = f"Once someone has {goal}, the game is over and {best} wins."
    else:
        race = f"The first to reach {goal} wins."
    if rules.turns is None:
        return [race]
    return [race, f"If nobody has after {counted(rules.turns, 'turn')} each, {best} wins."]


def summarize(rules: Rules) -> str:
    """Give the rules in a few words that tell variants apart, such as "3d6, to 50"."""
    if is_plain_die(rules.faces):
        parts = [f"{rules.dice}d{len(rules.faces)}"]
    else:
        parts = [f"{rules.dice} dice of {'/'.join(map(str, rules.faces))}"]
    if rules.tuple_at != min(3, rules.dice):
        parts.append(f"out at {rules.tuple_at}")
    if rules.fix_at != 2:
        parts.append(f"fixed at {rules.fix_at}")
    if rules.reroll == "all":
        parts.append("re-roll all")
    if rules.max_rolls:
        parts.append(counted(rules.max_rolls, "roll"))
    if rules.opening:
        parts.append(f"{rules.opening} to open")
    if rules.target is not None:
        exactly = "exactly " if rules.exact_finish else ""
        parts.append(f"to {exactly}{rules.target}")
        if rules.finish_round:
            parts.append("round finished")
        if rules.last_turn:
            parts.append("a last turn each")
    if rules.turns is not None:
        parts.append(counted(rules.turns, "turn"))
    if rules.lowest_wins:
        parts.append("lowest wins")
    if rules.tie_break:
        parts.append("play-off")
    return ", ".join(parts) + _summarize_bonuses(rules.bonus)


def _summarize_bonuses(bonuses: tuple[Bonus, ...]) -> str:
    if not bonuses:
        return ""
    if len(bonuses) > 1:
        if any(bonus.is_house_rule or bonus.points < 0 for bonus in bonuses):
            return f" ({len(bonuses)} house rules)"
        return f", {len(bonuses)} bonuses"
    only = bonuses[0]
    if only.is_house_rule:
        return f" ({only.words}: {bonus_effect(only)})"
    return f", {only.words} {bonus_effect(only)}"


def name_faces(rules: Rules) -> str:
    if is_plain_die(rules.faces):
        return f"1 to {len(rules.faces)}"
    return listed(rules.faces)


# A bonus


def bonus_effect(bonus: Bonus) -> str:
    """Say what a bonus does, as in "x2 then +5" or "lose 10 and the turn ends"."""
    words = {key: EFFECTS[key].words(value) for key, value in bonus.effects.items()}
    arithmetic = [words.pop(key) for key in ("multiplier", "points") if key in words]
    if bonus.multiplier == 0 and bonus.points == -MAX_BONUS_POINTS:
        arithmetic = ["nothing is scored"]
    elif bonus.is_house_rule and arithmetic == ["x0"]:
        arithmetic = ["the dice count 0"]
    elif bonus.multiplier == 1 and bonus.points < 0:
        arithmetic = [f"{counted(-bonus.points, 'point')} off"]
    return listed(filter(None, [" then ".join(arithmetic), *words.values()])) or "+0"


def stands_alone(bonus: Bonus) -> bool:
    """Say whether a bonus is told in a sentence of its own."""
    return bool(bonus.name) or bonus.is_house_rule


def bonus_note(bonus: Bonus) -> str:
    """Give the words that are shown beside dice which a bonus applies to."""
    if stands_alone(bonus):
        return f"{bonus.name or bonus.words.capitalize()}: {bonus_effect(bonus)}"
    return f"{bonus_effect(bonus)} for {bonus.words}"


# One rule that undoes another


def clashes(rules: Rules) -> list[str]:
    """Give the first roll on which each bonus fails to do what its own sentence says."""
    examples: dict[Bonus, str] = {}
    if not rules.bonus:
        return []
    for dice in islice(every_roll(rules), _MOST_ROLLS_SEARCHED):
        hand = judge_roll(dice, rules)
        for bonus in rules.bonus:
            result = bonus not in examples and _unexpected_result(bonus, hand)
            if result:
                roll = spaced(dice)
                undoer = _name_undoer(bonus, hand)
                examples[bonus] = f"With {roll}, {undoer} undoes {_name_rule(bonus)}: {result}."
    return list(examples.values())


def _unexpected_result(bonus: Bonus, hand: Hand) -> str | None:
    """Say what this hand does, if it has what the bonus names and yet escapes its effect."""
    # A tuple out turns most bonuses off, so their conditions are tested as though it were none.
    is_turned_off = hand.tupled_out and not CONDITIONS[bonus.when].of_tuple_out
    if not (bonus in hand.bonuses or (is_turned_off and bonus.applies(hand.dice, ()))):
        return None
    if hand.ending.penalty < bonus.penalty:
        return f"only {hand.ending.penalty:,} is lost" if hand.ending.penalty else "nothing is lost"
    if bonus.multiplier == 0 and bonus.points <= 0 and hand.points:
        return f"the turn scores {hand.points:,}"
    total = 0 if hand.tupled_out else sum(hand.dice)
    # Everybody knows that a tuple out scores nothing, so a reward that it takes is no surprise.
    is_reward = score_dice(total, [bonus]) > total and not is_turned_off
    if is_reward and not hand.points:
        return "the turn scores 0"
    return None


def _name_undoer(bonus: Bonus, hand: Hand) -> str:
    if bonus not in hand.bonuses:
        return "the tuple out"
    if hand.points:
        undoers = [other for other in hand.bonuses if other.points > 0]
    else:
        undoers = [other for other in hand.bonuses if other.points < 0 or other.multiplier == 0]
    return _name_rule(next(other for other in undoers if other != bonus))


def _name_rule(bonus: Bonus) -> str:
    return bonus.name or f"the rule for {bonus.words}"


# A move


def name_move(move: Move) -> str:
    if not move:
        return "stop"
    return f"re-roll {name_dice(move)}"


def what_stopping_does(before: int, hand: Hand, rules: Rules) -> str:
    """Give words such as "scores 12" or "scores nothing (too many: you need exactly 9)"."""
    if hand.wins:
        return "wins the game"
    taken, added = score_turn(before, hand.ending, rules)
    effects = []
    if taken:
        effects.append(f"loses {taken:,}")
    why = why_nothing_counts(before, hand, rules)
    if why:
        effects.append(f"scores nothing ({why})")
    elif added or not taken:
        effects.append(f"scores {added:,}")
    return listed(effects)


def why_nothing_counts(before: int, hand: Hand, rules: Rules) -> str | None:
    """Say why ending the turn with this hand would not add its points, if it would not."""
    taken, added = score_turn(before, hand.ending, rules)
    if added == hand.points:
        return None
    if before == 0 and hand.points < rules.opening:
        return f"too few: you need {rules.opening:,} to open"
    need = (rules.target or 0) - before + taken
    if hand.points > need:
        return f"too many: you need exactly {need:,}"
    return f"no turn makes the {need - hand.points:,} left: you need exactly {need:,}"


def why_turn_ends(hand: Hand, rules: Rules) -> str:
    """Say why a hand offers no choice."""
    for bonus in hand.bonuses:
        if bonus.ends_turn:
            return f"That is {bonus.name or bonus.words}"
    if rolls_left(hand, rules) == 0:
        return "That was the last roll"
    return "No die is free"

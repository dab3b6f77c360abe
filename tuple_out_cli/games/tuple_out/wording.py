"""The rules in words."""

from tuple_out_cli.core.fields import as_text
from tuple_out_cli.core.rule_keys import keys_beyond
from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.tuple_out.bonuses import CONDITIONS, EVERYTHING, Bonus
from tuple_out_cli.games.tuple_out.preset import is_plain_die
from tuple_out_cli.games.tuple_out.rules import (
    Hand,
    Move,
    Rules,
    name_dice,
    rolls_left,
    turn_effect,
)

_WORDED_KEYS = (
    *("dice", "faces", "tuple_at", "fix_at", "reroll", "max_rolls", "bonus"),
    *("target", "turns", "finish_round", "opening", "exact_finish"),
)


def explain(rules: Rules) -> list[str]:
    sides = "" if rules.faces == Rules().faces else f" with the faces {name_faces(rules)}"
    which = "any you like" if rules.reroll == "any" else "all the free dice"
    sentences = [
        f"Roll {spelled(rules.dice)} dice{sides}. Stop and score their total, or re-roll {which}."
    ]
    if rules.fix_at < rules.tuple_at:
        sentences.append(
            f"{spelled(rules.fix_at).title()} alike are fixed: they cannot be re-rolled."
        )
    may_pay = any(CONDITIONS[bonus.when].of_tuple_out and bonus.points > 0 for bonus in rules.bonus)
    result = "the turn ends, and the dice count 0" if may_pay else "the turn scores 0"
    sentences.append(f"{spelled(rules.tuple_at).title()} alike is a tuple out: {result}.")
    if rules.max_rolls:
        sentences.append(f"A turn has {counted(rules.max_rolls, 'roll')} at most.")
    sentences += map(_explain_bonus, rules.bonus)
    if rules.opening:
        sentences.append(f"While your score is 0, a turn under {rules.opening:,} scores nothing.")
    if rules.exact_finish:
        sentences.append(
            f"You must land exactly on {rules.target:,}. A turn scores nothing if it would pass "
            "that, or leave a gap that no turns could fill."
        )
    sentences += _explain_ending(rules)
    for setting in _settings_without_words(rules):
        sentences.append(f"Above all that, the preset says {setting}.")
    return sentences


def _settings_without_words(rules: Rules) -> list[str]:
    """Spell any key that this module cannot put into words, so that no rule goes untold."""
    return [f"{key} = {as_text(getattr(rules, key))}" for key in keys_beyond(rules, _WORDED_KEYS)]


def _explain_bonus(bonus: Bonus) -> str:
    if not stands_alone(bonus):
        return f"Bonus for {bonus.words}: {bonus_effect(bonus)}."
    return f"{f'{bonus.name}, for' if bonus.name else 'For'} {bonus.words}: {bonus_effect(bonus)}."


def _explain_ending(rules: Rules) -> list[str]:
    if rules.target is None:
        return [f"The most points after {counted(rules.turns or 0, 'turn')} each wins."]
    goal = counted(rules.target, "point")
    if rules.finish_round:
        race = f"Once someone has {goal}, the round is finished and the top score wins."
    else:
        race = f"The first to reach {goal} wins."
    if rules.turns is None:
        return [race]
    return [race, f"If nobody has after {counted(rules.turns, 'turn')} each, the top score wins."]


def summarize(rules: Rules) -> str:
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
        goal = f"to exactly {rules.target}" if rules.exact_finish else f"to {rules.target}"
        parts.append(goal + (", round finished" if rules.finish_round else ""))
    if rules.turns is not None:
        parts.append(counted(rules.turns, "turn"))
    if any(bonus.is_house_rule for bonus in rules.bonus):
        only, *more = rules.bonus
        told = f"{len(rules.bonus)} house rules" if more else f"{only.words}: {bonus_effect(only)}"
        parts[-1] += f" ({told})"
    elif len(rules.bonus) == 1:
        parts.append(f"{rules.bonus[0].words} {bonus_effect(rules.bonus[0])}")
    elif rules.bonus:
        parts.append(f"{len(rules.bonus)} bonuses")
    return ", ".join([*parts, *_settings_without_words(rules)])


def name_faces(rules: Rules) -> str:
    return f"1 to {len(rules.faces)}" if is_plain_die(rules.faces) else listed(rules.faces)


def bonus_effect(bonus: Bonus) -> str:
    sums = [f"x{bonus.multiplier}"] if bonus.multiplier != 1 else []
    if bonus.points or not (sums or bonus.penalty or bonus.ends_turn):
        sums.append(f"{bonus.points:+}")
    effects = [" then ".join(sums)] if sums else []
    if bonus.is_house_rule and sums == ["x0"]:
        effects = ["the dice count 0"]
    if bonus.penalty:
        everything = bonus.penalty == EVERYTHING
        effects.append("lose your whole score" if everything else f"lose {bonus.penalty:,}")
    return listed([*effects, "the turn ends"] if bonus.ends_turn else effects)


def stands_alone(bonus: Bonus) -> bool:
    """Whether a rule is told in a sentence of its own."""
    return bool(bonus.name) or bonus.is_house_rule


def bonus_note(bonus: Bonus) -> str:
    """A rule, as it is shown beside dice that it applies to."""
    if stands_alone(bonus):
        return f"{bonus.name or bonus.words.capitalize()}: {bonus_effect(bonus)}"
    return f"{bonus_effect(bonus)} for {bonus.words}"


def why_nothing_counts(before: int, hand: Hand, rules: Rules) -> str | None:
    """Why ending the turn with this hand would not add its points, if it would not."""
    taken, added = turn_effect(before, hand.points, hand.penalty, rules)
    if added == hand.points:
        return None
    if before == 0 and hand.points < rules.opening:
        return f"too few: you need {rules.opening:,} to open"
    need = (rules.target or 0) - before + taken
    if hand.points > need:
        return f"too many: you need exactly {need:,}"
    return f"no turn makes the {need - hand.points:,} left: you need exactly {need:,}"


def name_move(move: Move) -> str:
    return f"re-roll {name_dice(move)}" if move else "stop"


def what_stopping_does(before: int, hand: Hand, rules: Rules) -> str:
    """As in "scores 12" or "scores nothing (too many: you need exactly 9)"."""
    taken, added = turn_effect(before, hand.points, hand.penalty, rules)
    effects = [f"loses {taken:,}"] if taken else []
    if why := why_nothing_counts(before, hand, rules):
        effects.append(f"scores nothing ({why})")
    elif added or not taken:
        effects.append(f"scores {added:,}")
    return listed(effects)


def why_turn_ends(hand: Hand, rules: Rules) -> str:
    """Why a hand offers no choice."""
    for bonus in hand.bonuses:
        if bonus.ends_turn:
            return f"That is {bonus.name or bonus.words}"
    return "That was the last roll" if rolls_left(hand, rules) == 0 else "No die is free"

"""The rules in words."""

from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.tuple_out.conditions import Bonus
from tuple_out_cli.games.tuple_out.preset import is_plain_die
from tuple_out_cli.games.tuple_out.rules import Move, Rules, name_dice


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
    sentences.append(f"{spelled(rules.tuple_at).title()} alike is a tuple out: the turn scores 0.")
    sentences += [f"Bonus for {bonus.words}: {bonus_effect(bonus)}." for bonus in rules.bonus]
    return [*sentences, *_explain_ending(rules)]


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
    if rules.target is not None:
        parts.append(f"to {rules.target}" + (", round finished" if rules.finish_round else ""))
    if rules.turns is not None:
        parts.append(counted(rules.turns, "turn"))
    if len(rules.bonus) == 1:
        parts.append(f"{rules.bonus[0].words} {bonus_effect(rules.bonus[0])}")
    elif rules.bonus:
        parts.append(f"{len(rules.bonus)} bonuses")
    return ", ".join(parts)


def name_faces(rules: Rules) -> str:
    return f"1 to {len(rules.faces)}" if is_plain_die(rules.faces) else listed(rules.faces)


def bonus_effect(bonus: Bonus) -> str:
    effects = [f"x{bonus.multiplier}"] if bonus.multiplier != 1 else []
    if bonus.points or not effects:
        effects.append(f"{bonus.points:+}")
    return " then ".join(effects)


def name_move(move: Move) -> str:
    return f"re-roll {name_dice(move)}" if move else "stop"

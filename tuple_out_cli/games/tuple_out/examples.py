"""These are the lines that `variants edit` offers, for keys that a preset has yet to use."""

from tuple_out_cli.games.tuple_out.bonuses import CONDITIONS, EFFECTS

_EXAMPLE_NUMBER = 5

KEYS = {
    "dice": "dice = 4  # how many dice",
    "faces": "faces = 8  # the sides, or a list such as [1, 1, 2, 3]",
    "tuple_at": "tuple_at = 3  # so many alike tuple out",
    "fix_at": "fix_at = 3  # so many alike are fixed",
    "reroll": 'reroll = "all"  # a re-roll takes every free die',
    "max_rolls": "max_rolls = 3  # the most rolls in a turn",
    "target": "target = 100  # the points that end the game",
    "turns": "turns = 5  # the turns that each player gets",
    "finish_round": "finish_round = true  # play the last round out",
    "last_turn": "last_turn = true  # once the target is reached, the others get a last turn",
    "exact_finish": "exact_finish = true  # land exactly on the target",
    "opening": "opening = 14  # the least that counts from a score of 0",
    "lowest_wins": "lowest_wins = true  # the fewest points win",
    "tie_break": "tie_break = true  # those who tie play off",
}


def bonus_lines() -> list[str]:
    """Give a bonus with every condition and every effect to choose from."""
    lines = ["[[bonus]]", "# Choose one condition. With unless for when, it is turned round."]
    for name, condition in CONDITIONS.items():
        line = f'when = "{name}"'
        if detail := condition.takes:
            need = "needs" if detail.required else "may have"
            line += f"  # {need} a line such as: {detail.key} = {detail.example}"
        lines.append(line)
    lines.append("# Choose what it does.")
    for key, effect in EFFECTS.items():
        value = "true" if effect.is_switch else _EXAMPLE_NUMBER
        lines.append(f"{key} = {value}  # {effect.words(_EXAMPLE_NUMBER)}")
    return [*lines, 'name = "Lucky"  # what the table calls it']

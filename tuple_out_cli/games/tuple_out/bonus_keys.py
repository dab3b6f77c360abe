"""Between the keys of one [[bonus]] table and a `Bonus`."""

from collections.abc import Collection
from dataclasses import replace

from tuple_out_cli.core.fields import Fields, as_integer, plain_key
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.text import UNSAFE, listed, plain_typing, quote
from tuple_out_cli.games.tuple_out.conditions import CONDITIONS, EVERYTHING, Bonus

MAX_BONUS_POINTS = 1_000_000
MAX_MULTIPLIER = 1000
MAX_BONUS_NAME = 40
_COMMON_KEYS = ("when", "unless", "points", "multiplier", "penalty", "ends_turn", "name")
_DETAIL_KEYS = {row.takes.key for row in CONDITIONS.values() if row.takes}
_SYNONYMS = {"if": "when", "cost": "penalty", "lose": "penalty", "label": "name"}


def read_bonus_keys(fields: Fields, outer_keys: Collection[str]) -> Bonus:
    """`outer_keys` are the preset's own, which may have slipped below the table's header."""
    if "when" not in fields and "unless" not in fields:
        fields.allow_only([*_COMMON_KEYS, *_DETAIL_KEYS], _SYNONYMS, outer_keys)
        fields.refuse(f'"when" is missing. Set it to {listed(map(quote, CONDITIONS), "or")}.')
    if "when" in fields and "unless" in fields:
        fields.refuse('"when" and "unless" cannot stand in one rule. Remove one.')
    link = "when" if "when" in fields else "unless"
    when = fields.choice(link, list(CONDITIONS), "")
    detail = CONDITIONS[when].takes
    for key in fields.keys():  # noqa: SIM118 - Fields is no dict
        takers = [name for name, row in CONDITIONS.items() if row.takes and row.takes.key == key]
        if takers and when not in takers and key not in outer_keys:
            which = listed(map(quote, takers), "or")
            fields.refuse(f"{quote(key)} goes only with {link} = {which}. Remove it.")
    fields.allow_only([*_COMMON_KEYS, *([detail.key] if detail else [])], _SYNONYMS, outer_keys)
    if detail and detail.required and detail.key not in fields:
        example = f"{detail.key} = {detail.example}"
        fields.refuse(f'{link} = "{when}" needs {quote(detail.key)} too, as in {example}.')
    bonus = Bonus(
        when,
        points=fields.integer("points", -MAX_BONUS_POINTS, MAX_BONUS_POINTS, 0),
        multiplier=fields.integer("multiplier", 0, MAX_MULTIPLIER, 1),
        unless=link == "unless",
        penalty=_read_penalty(fields),
        ends_turn=fields.boolean("ends_turn", False),
        name=_read_name(fields),
    )
    if CONDITIONS[when].of_tuple_out:
        _refuse_senseless_tuple_out(bonus, fields)
    details: Json = {detail.key: detail.read(fields)} if detail else {}
    return replace(bonus, **details)


def write_bonus_keys(bonus: Bonus) -> Json:
    keys = {
        "unless" if bonus.unless else "when": bonus.when,
        "points": bonus.points,
        "multiplier": bonus.multiplier,
        "face": bonus.face,
        "total": bonus.total,
        "dice": None if bonus.dice is None else list(bonus.dice),
        "penalty": "all" if bonus.penalty == EVERYTHING else bonus.penalty or None,
        "ends_turn": bonus.ends_turn or None,
        "name": bonus.name or None,
    }
    return {key: value for key, value in keys.items() if value is not None}


def _read_penalty(fields: Fields) -> int:
    value = fields.raw("penalty", 0)
    if isinstance(value, str) and plain_key(plain_typing(value)) == "all":
        return EVERYTHING
    if (penalty := as_integer(value)) is None or not 0 <= penalty <= MAX_BONUS_POINTS:
        fields.refuse_value(
            "penalty", f'the points to lose, from 0 to {MAX_BONUS_POINTS:,}, or "all"'
        )
    return penalty


def _read_name(fields: Fields) -> str:
    name = " ".join(fields.text("name").split())
    if len(name) > MAX_BONUS_NAME or UNSAFE.search(name):
        fields.refuse_value("name", f"plain text of at most {MAX_BONUS_NAME} characters")
    return name


def _refuse_senseless_tuple_out(bonus: Bonus, fields: Fields) -> None:
    if bonus.unless:
        fields.refuse(f'"{bonus.when}" goes only with "when". Change "unless", or its condition.')
    if bonus.multiplier != 1:
        fields.refuse('a tuple out counts 0, which no "multiplier" changes. Use "points".')
    if bonus.ends_turn:
        fields.refuse('a tuple out always ends the turn. Remove "ends_turn".')

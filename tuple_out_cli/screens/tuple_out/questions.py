"""The few questions that make a variant."""

import re
from collections.abc import Callable
from pathlib import Path

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.presets import path_for_preset
from tuple_out_cli.games.tuple_out.preset import read_rules
from tuple_out_cli.screens.keyboard import Keyboard

_HOW = "Type an answer, or press Enter to keep the one in brackets. q leaves."
_NONE = ("none", "no", "any", "nothing", "0")


def ask_name(keyboard: Keyboard) -> Path:
    def read(typed: str) -> Path:
        try:
            return path_for_preset(typed, force=False)
        except UsageError as error:
            raise UsageError(
                str(error).replace("Add --force to replace it", "Choose another")
            ) from None

    return keyboard.ask_setup("What is it called? ", read, "Type a name, such as my-rules.")


def ask_rules(keyboard: Keyboard) -> Json:
    """Preset keys. Each answer is checked together with those before it."""
    keys: Json = {}

    def ask(question: str, usual: str, meaning: Callable[[str], Json]) -> None:
        def read(typed: str) -> Json:
            more = meaning(typed.lower() or usual)
            fields = Fields(keys | more, "")
            try:
                read_rules(fields)
            except UsageError as error:
                cause = re.sub(
                    r'^.*?: ("\w+" )?',
                    "That " if "must be" in str(error) else "",
                    str(error),
                    count=1,
                )
                raise UsageError(cause[0].upper() + cause[1:]) from None
            return more

        keys.update(keyboard.ask_setup(f"{question} [{usual}] ", read, _HOW))

    ask("How many dice?", "3", lambda answer: {"dice": answer})
    ask("How many sides has a die?", "6", lambda answer: {"faces": answer})
    ask("How many points win?", "50", lambda answer: {"target": answer})
    ask("How many rolls in a turn, at most?", "any", _most_rolls)
    ask("What does a tuple out cost: points, or all?", "nothing", _tuple_out_cost)
    ask("Does everybody get a last turn?", "no", _last_turn)
    return keys


def _most_rolls(answer: str) -> Json:
    return {} if answer in _NONE else {"max_rolls": answer}


def _tuple_out_cost(answer: str) -> Json:
    return {} if answer in _NONE else {"bonus": [{"when": "tuple_out", "penalty": answer}]}


def _last_turn(answer: str) -> Json:
    if answer not in ("y", "yes", "n", "no"):
        raise UsageError("Type y for yes or n for no.")
    return {"finish_round": True} if answer.startswith("y") else {}

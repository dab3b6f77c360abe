"""This finds out who plays: from `--players`, or by asking."""

import os
from collections.abc import Sequence
from contextlib import suppress

from tuple_out_cli.core.errors import TupleOutError, UnreadableMoveError, UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.players import Player, name_key, read_players, seat_for_file
from tuple_out_cli.core.text import nearest, quote, spelled, whole_number
from tuple_out_cli.table.last_table import last_table
from tuple_out_cli.ui.commands.playing import PlayOptions
from tuple_out_cli.ui.prompts import Prompter
from tuple_out_cli.ui.terminal import warn

_CLOSE = 0.75
_JOINING_WORDS = ("and", "&", "+")


def seat_players(
    game: AnyGame,
    rules: object,
    named: list[str] | None,
    options: PlayOptions,
    *examples: str,
    offer: str | None = None,
) -> tuple[Player, ...]:
    """Give the players of `--players`. Without it a terminal asks, and a script gets an error.

    With an `offer` to show, Enter takes it, and gives no players.
    """
    prompter = options.prompter()
    example = "  or  ".join(examples)
    checks_names = prompter.is_live and prompter.terminal.is_tty
    if named:
        players = read_named_players(named)
        if checks_names:
            return _as_meant(game, players, prompter, options)
        return players
    if not prompter.is_live:
        raise UsageError(f"Say who plays, as in: tuple-out {game.command} --players {examples[0]}")

    def read(typed: str) -> tuple[Player, ...]:
        if offer and not typed:
            return ()
        count = whole_number(typed)
        if count is not None:
            game.check_seats(count)
            players = _ask_names(game, rules, count, prompter)
        else:
            players = read_players([typed])
        if checks_names:
            players = _as_meant(game, players, prompter, options, is_counted=count is not None)
        check_typed_players(game, rules, players)
        return players

    prompter.terminal.say(f"Who is playing? Type how many, or names such as  {example}")
    if offer:
        prompter.terminal.say("Or press Enter for ", (offer, "bold"), ".")
    how = f"Type how many play, names such as  {example}  or q to leave."
    return prompter.ask_setup("Players> ", read, how)


def _ask_names(game: AnyGame, rules: object, count: int, prompter: Prompter) -> tuple[Player, ...]:
    bot = f", a bot such as {game.bot_names[0]}" if game.bot_names else ""
    how = f"Type a name{bot}, or q to leave."
    answers: list[str] = []

    def read(typed: str) -> tuple[Player, ...]:
        if not typed:
            raise UnreadableMoveError(how)
        if whole_number(typed) is not None:
            raise UnreadableMoveError(f"A number can be a name only with --players. {how}")
        players = read_players([*answers, typed])
        if len(players) > count:
            raise UnreadableMoveError(f"That makes {len(players)} players, not {count}. {how}")
        _check_bots(game, rules, players, count)
        answers.append(typed)
        return players

    seated: tuple[Player, ...] = ()
    while len(seated) < count:
        seated = prompter.ask_setup(f"Name of player {len(seated) + 1}> ", read, how)
    return seated


def check_typed_players(game: AnyGame, rules: object, players: Sequence[Player]) -> None:
    game.check_seats(len(players))
    _check_bots(game, rules, players, len(players))


def _check_bots(game: AnyGame, rules: object, players: Sequence[Player], seats: int) -> None:
    for player in players:
        if player.runs_code:
            raise UnreadableMoveError("Your own bots can be named only with --players.")
        if not player.is_person:
            game.bot(player.agent, rules, seats)


def read_named_players(named: Sequence[str]) -> tuple[Player, ...]:
    """Read `--players`, and catch a bot's file that was named as though it were a person."""
    players = read_players(named)
    for player in players:
        if player.is_person and (seat := seat_for_file(player.name)):
            advice = f"To seat it as a bot, write {quote(seat)}."
            if os.path.isfile(user_path(player.name)):  # noqa: PTH113 - never raises
                raise UsageError(f"{quote(player.name)} is a file. {advice}")
            warn(f"{quote(player.name)} is taken for a person, but looks like a file. {advice}")
    return players


def _as_meant(
    game: AnyGame,
    players: tuple[Player, ...],
    prompter: Prompter,
    options: PlayOptions,
    is_counted: bool = False,
) -> tuple[Player, ...]:
    """Ask about a new name that may be two, or a slip for a known one."""
    table = last_table()
    known = table.known if table else []

    def new_people() -> list[Player]:
        keys = set(map(name_key, known))
        return [each for each in players if each.is_person and name_key(each.name) not in keys]

    if not new_people():
        return players
    from tuple_out_cli.records.reader import reader_of
    from tuple_out_cli.records.stats.lookup import people_on_record

    with suppress(TupleOutError):  # The game itself says what is wrong with the log.
        known += people_on_record(reader_of([options.records] if options.records else []))
    words = [word for word in players[0].name.split() if word.lower() not in _JOINING_WORDS]
    is_one_new_name = len(players) == 1 and len(new_people()) == 1
    may_be_several = is_one_new_name and 1 < len(words) <= game.most_seats
    if may_be_several and not is_counted and _are_several(players[0].name, len(words), prompter):
        players = read_players(words)
    for player in new_people():
        seated = {name_key(each.name) for each in players}
        absent = [name for name in known if name_key(name) not in seated and name.isprintable()]
        for close in nearest(player.name, absent, cutoff=_CLOSE):
            if prompter.confirm(f"{player.name} is new. Did you mean {close}?", may_quit=True):
                players = tuple(Player(close) if each == player else each for each in players)
    return players


def _are_several(name: str, count: int, prompter: Prompter) -> bool:
    how = f"Type 1 or {count}."

    def read(typed: str) -> bool:
        if typed.lower() not in ("1", "one", str(count), spelled(count)):
            raise UnreadableMoveError(how)
        return typed.lower() not in ("1", "one")

    question = f"Is {quote(name)} one player or {spelled(count)}? [1/{count}] "
    return prompter.ask_setup(question, read, how)

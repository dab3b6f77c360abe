"""This finds out who plays: from `--players`, or by asking."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Generic

from tuple_out_cli.core.errors import TupleOutError, UnreadableMoveError, UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.players import Player, name_key, read_players, seat_for_file
from tuple_out_cli.core.text import listed, nearest, quote, spelled, visible, whole_number
from tuple_out_cli.core.variant import Rules, Variant
from tuple_out_cli.table.last_table import last_table
from tuple_out_cli.table.offers import Company, last_company, where_it_stands
from tuple_out_cli.table.saves import Save
from tuple_out_cli.ui.commands.playing import ON_THIS_TERMINAL, PlayOptions, Venue
from tuple_out_cli.ui.commands.rules_menu import RulesMenu, is_from_menu
from tuple_out_cli.ui.prompts import Prompter, show_choices
from tuple_out_cli.ui.terminal import warn

_CLOSE = 0.75
_JOINING_WORDS = ("and", "&", "+", "vs", "vs.", "versus", "against")
_LIKE_A_BOT = re.compile(r"((the|a) )?(computer|bot)([\s:_#-].*|\d*)", re.IGNORECASE)
_AGAIN = "again"


def choose_company(
    variant: Variant[Rules],
    named: list[str] | None,
    options: PlayOptions,
    *examples: str,
    venue: Venue = ON_THIS_TERMINAL,
    saved: Save | None = None,
    rules_menu: type[RulesMenu] = RulesMenu,
    nameless: str = "",
) -> Company[Rules]:
    """Seat `--players`, or `--again`. Without either a terminal asks, and a script gets an error.

    The question also offers the last table and, if one is given, a saved game. With neither, Enter
    seats somebody called `nameless`, if a game has a name for them.
    """
    game = variant.game
    prompter = options.prompter()
    if named and options.again:
        raise UsageError("--again and --players both say who plays. Drop one.")
    if named:
        players = _as_meant(game, read_named_players(named), prompter, options)
        return Company(players, variant)
    how_to_name = f"tuple-out {game.command} --players {examples[0]}"
    if not (prompter.is_live or options.again):
        raise UsageError(f"Say who plays, as in: {how_to_name}")
    last = last_company(variant)
    if options.again:
        if last is None:
            raise UsageError(f"There is no last table for {game.title}. Start one: {how_to_name}")
        return last

    arrivals: list[str] = []
    if venue.open_lobby:
        lines, arrivals = venue.open_lobby(game, prompter.terminal)
        prompter = Prompter(prompter.terminal, lines)
    if last is None and nameless:
        last = Company((Player(nameless),), variant)
    question = _Question(variant, options, prompter, arrivals, last, saved)
    company = question.ask("  or  ".join(examples), venue.is_elsewhere)
    if is_from_menu.get():
        company = rules_menu(prompter, venue.is_elsewhere).ask(company)
    return replace(company, players=_with_arrivals(company.players, arrivals))


def choose_person(
    variant: Variant[Rules], named: list[str] | None, options: PlayOptions, flag: str
) -> Player:
    """Seat the one person that a flag allows. A terminal offers whoever played last."""
    prompter = options.prompter()
    if not named and prompter.is_live:
        table = last_table()
        named = [ask_own_name(prompter, table.known[0] if table and table.known else "")]
    players = choose_company(variant, named, options, f"ana {flag}").players
    if len(players) > 1 or not players[0].is_person:
        raise UsageError(f"{flag} is for one person at a time, as in: --players ana {flag}")
    return players[0]


def _with_arrivals(players: Sequence[Player], arrivals: Sequence[str]) -> tuple[Player, ...]:
    """Seat those who have joined on their phones too. They come first, as they came."""
    keys = {name_key(player.name) for player in players}
    return (*(Player(name) for name in arrivals if name_key(name) not in keys), *players)


class SaveChosen(Exception):  # noqa: N818 - it is an answer, and no error
    """Those who were asked who plays would rather go on with the saved game."""


@dataclass
class _Question(Generic[Rules]):
    """This asks who plays."""

    variant: Variant[Rules]
    options: PlayOptions
    prompter: Prompter
    arrivals: list[str]  # These people have joined on their phones.
    last: Company[Rules] | None
    saved: Save | None

    def ask(self, example: str, has_phones: bool) -> Company[Rules]:
        say = self.prompter.terminal.say
        wanted = f"how many, or names such as  {example}"
        if self.variant.game.most_seats == 1:
            wanted = "your name."
        if has_phones:
            say("Who is playing? Join on phones and press Enter, or add names here.")
        else:
            say(f"Who is playing? Type {wanted}")
        if self.saved and not has_phones:
            standing = where_it_stands(self.saved)
            say("Or press Enter to go on with the saved game: ", (standing, "bold"), ".")
        if self.last:
            keys = f"type {_AGAIN}" if self.saved or has_phones else "press Enter"
            say(f"Or {keys} for ", (self.last.words, "bold"), ".")
        how = f"Type how many play, names such as  {example}  or q to leave."

        def read(typed: str) -> Company[Rules]:
            if self.saved and not (typed or has_phones):
                raise SaveChosen
            if self.last and (typed.lower() == _AGAIN or not (typed or has_phones)):
                return self.last
            if not (typed or self.arrivals):
                raise UnreadableMoveError(how)
            return Company(self._players(typed), self.variant)

        return self.prompter.ask_setup("Players> ", read, how)

    def _players(self, typed: str) -> tuple[Player, ...]:
        game = self.variant.game
        count = _as_count(typed)
        if count is not None:
            game.check_seats(count)
            players = _ask_names(game, self.variant.rules, count, self.prompter, self.arrivals)
        else:
            players = read_players([typed] if typed else [])
        is_counted = count is not None
        players = _as_meant(game, players, self.prompter, self.options, is_counted, self.arrivals)
        players = _with_arrivals(players, self.arrivals)
        game.check_seats(len(players))
        _check_bots(game, self.variant.rules, players, len(players))
        return players


def _as_count(typed: str) -> int | None:
    words = {spelled(count): count for count in range(1, 11)}
    return words.get(typed.lower(), whole_number(typed))


def _ask_names(
    game: AnyGame, rules: object, count: int, prompter: Prompter, arrivals: Sequence[str]
) -> tuple[Player, ...]:
    bot = ", computer" if game.computers else ""
    how = f"Type a name{bot}, or q to leave."
    answers = list(arrivals)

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

    seated = read_players(answers)
    while len(seated) < count:
        seated = prompter.ask_setup(f"Name of player {len(seated) + 1}> ", read, how)
    return seated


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
    arrivals: Sequence[str] = (),
) -> tuple[Player, ...]:
    """On a terminal, ask about a new name that may be two, the computer, or a slip."""
    if not (prompter.is_live and prompter.terminal.is_tty):
        return players
    table = last_table()
    known = [*arrivals, *(table.known if table else [])]

    def new_people() -> list[Player]:
        keys = {name_key(name) for name in known if not _LIKE_A_BOT.fullmatch(name)}
        return [each for each in players if each.is_person and name_key(each.name) not in keys]

    if not new_people():
        return players
    from tuple_out_cli.records.reader import reader_of
    from tuple_out_cli.records.stats.lookup import people_on_record

    with suppress(TupleOutError):  # The game itself says what is wrong with the log.
        known += people_on_record(reader_of([options.records] if options.records else []))
    if not is_counted:
        players = _split_if_several(game, players, new_people(), prompter)
    if any(_LIKE_A_BOT.fullmatch(player.name) for player in new_people()):
        players = _seat_computers(game, players, prompter, has_company=bool(arrivals))
    for player in new_people():
        seated = {name_key(each.name) for each in players}
        absent = [name for name in known if name_key(name) not in seated and name.isprintable()]
        people = [name for name in absent if not _LIKE_A_BOT.fullmatch(name)]
        for close in nearest(player.name, people, cutoff=_CLOSE):
            if prompter.confirm(f"{player.name} is new. Did you mean {close}?", may_quit=True):
                players = tuple(Player(close) if each == player else each for each in players)
    return players


def _split_if_several(
    game: AnyGame, players: tuple[Player, ...], new: Sequence[Player], prompter: Prompter
) -> tuple[Player, ...]:
    """Part each new name such as "ana and bo", if its owner says so or the computer is in it."""
    seats = []
    for player in players:
        names = _names_within(player.name, is_whole_list=len(players) == 1)
        has_room = len(players) - 1 + len(names) <= game.most_seats
        has_computer = any(_LIKE_A_BOT.fullmatch(name) for name in names)
        if player not in new or not (names and has_room) or _LIKE_A_BOT.fullmatch(player.name):
            seats.append(player.seat_text)
        elif len(names) == 1 or has_computer or _are_several(player.name, len(names), prompter):
            seats += names
        else:
            seats.append(player.seat_text)
    return read_players(seats)


def _names_within(name: str, is_whole_list: bool) -> list[str]:
    """Part a name at words such as "and". Mere spaces part it only in a list without commas."""
    names = []
    for is_joining, words in groupby(name.split(), lambda word: word.lower() in _JOINING_WORDS):
        if not is_joining:
            names.append(" ".join(words))
    if names == [name] and is_whole_list:
        names = name.split()
        if _LIKE_A_BOT.fullmatch(last_two := " ".join(names[-2:])):
            names[-2:] = [last_two]
    return names


def _seat_computers(
    game: AnyGame, players: tuple[Player, ...], prompter: Prompter, has_company: bool
) -> tuple[Player, ...]:
    """Ask what was meant by each name such as "computer", and seat that."""
    seats = []
    for player in players:
        if not (player.is_person and _LIKE_A_BOT.fullmatch(player.name)):
            seats.append(player.seat_text)
        elif game.computers and is_from_menu.get():  # The line of rules lets this be changed.
            seats.append(next(iter(game.computers.values())))
        elif game.computers:
            seats.append(_ask_which_computer(game, player.name, prompter))
        else:
            question = f"The computer takes no seat in {game.title}. Is {player.name} a person?"
            if prompter.confirm(question, may_quit=True):
                seats.append(player.name)
    if not (has_company or any(player.is_person for player in read_players(seats))):
        seats.insert(0, ask_own_name(prompter))
    return read_players(seats)


def _ask_which_computer(game: AnyGame, name: str, prompter: Prompter) -> str:
    seats = {**game.computers, "person": name}
    words = list(seats)
    how = f"Type {listed(words, 'or')}, or just Enter for {words[0]}."

    def read(typed: str) -> str:
        for number, word in enumerate(words, 1):
            if typed.lower() in ("", word, str(number), seats[word].lower()):
                return seats[word]
        raise UnreadableMoveError(how)

    prompter.terminal.say("Should the computer play? How well?")
    choices = [(str(number), word) for number, word in enumerate(game.computers, 1)]
    choices.append((str(len(words)), f"no, {name} is a person"))
    show_choices(prompter.terminal, choices, [], link="for")
    return prompter.ask_setup(f"Computer (Enter for {words[0]})> ", read, how)


def ask_own_name(prompter: Prompter, likeliest: str = "") -> str:
    how = "Type your name, or q to leave."

    def read(typed: str) -> str:
        typed = typed or likeliest
        if not typed:
            raise UnreadableMoveError(how)
        players = read_players([typed])
        if len(players) > 1 or not players[0].is_person or _LIKE_A_BOT.fullmatch(typed):
            raise UnreadableMoveError(how)
        return players[0].name

    offer = f" (Enter for {visible(likeliest)})" if likeliest else ""
    return prompter.ask_setup(f"Your name{offer}> ", read, how)


def _are_several(name: str, count: int, prompter: Prompter) -> bool:
    how = f"Type 1 or {count}."

    def read(typed: str) -> bool:
        if typed.lower() not in ("1", "one", str(count), spelled(count)):
            raise UnreadableMoveError(how)
        return typed.lower() not in ("1", "one")

    question = f"Is {quote(name)} one player or {spelled(count)}? [1/{count}] "
    return prompter.ask_setup(question, read, how)

"""The host stands between a game, the terminal and the browsers.

The game runs as it always does, and asks its displays for moves. Whenever it waits, for a line or
in a pause, the host sends the pages and serves its inbox. A tap that is a move ends the wait.
"""

import queue
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from typing import Any, Self

import msgspec

from tuple_out_cli.core.errors import InputEndedError, MoveError, UnreadableMoveError, UsageError
from tuple_out_cli.core.match import BYSTANDER
from tuple_out_cli.core.players import name_key
from tuple_out_cli.core.text import listed, plain_typing
from tuple_out_cli.share.door import Door
from tuple_out_cli.share.invitation import show_code, show_link
from tuple_out_cli.share.keyboard import Keyboard, Typed
from tuple_out_cli.share.page import AnyPage, UnclearTapError, files_of, macros_of, page_type
from tuple_out_cli.share.server import Notice, Presence, Request, Server, Sit, Tap
from tuple_out_cli.table.display import Displays, UndoAsked
from tuple_out_cli.table.saves import Save
from tuple_out_cli.ui.game_screens import open_screen
from tuple_out_cli.ui.lines import LineSource
from tuple_out_cli.ui.screen import Stage, Station
from tuple_out_cli.ui.terminal import NOTICE, Part, Terminal

_MOST_WAITING = 1024
_WAKE_SECONDS = 0.5  # Windows lets Ctrl-C in only between waits.
_BEATS_TO_READ_A_RESULT = 6
_SECONDS_UNTIL_ADVICE = 45
_NOBODY_CAME = (
    "No phone has found the table. Each must be on this machine's network, which a guest Wi-Fi is "
    "not, and a firewall here must let port {port} in."
)
_LATE = "That tap came too late: the game has moved on."


class _Tapped(Exception):  # noqa: N818 - it is an answer, and no error
    """A phone has made the move that the terminal was waiting for."""

    def __init__(self, move: object) -> None:
        self.move = move


class _SeatMoved(Exception):  # noqa: N818
    """The seat that is to move has gone to a phone, or come back to the keyboard."""


class Host(LineSource):
    """This is the terminal's source of lines, and asks the pages' moves."""

    def __init__(self, station: Station, door: Door) -> None:
        self._terminal = station.terminal
        self._station = replace(station, lines=self, wait=self._pause)
        self._door = door
        self._seats = door.kept.seats
        self._inbox: queue.Queue[object] = queue.Queue(_MOST_WAITING)
        self._keyboard = Keyboard(self._terminal, self._inbox)
        self.is_live = self._keyboard.is_live
        self._server: Server | None = None
        self._pages: dict[int, AnyPage] = {}  # These go by viewer.
        self._asked: int | None = None  # The game waits for this seat's move.
        self._is_asking_rematch = False
        self._published: object = None
        self._typed: Typed | None = None
        self._has_input_ended = False
        self._early_taps: dict[int, Request] = {}  # These came in a pause, and go by seat.
        self._tidings: list[str] = []  # The terminal is told these at its next prompt.
        self._dropped = set(self._seats)  # These places' phones are not connected.
        self._owes_code = self._terminal.is_tty and not self._terminal.plain
        self._advice_at: float | None = time.monotonic() + _SECONDS_UNTIL_ADVICE

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._server:
            self._is_asking_rematch = False
            try:
                self._publish()
            finally:
                self._server.stop()

    # Opening a game

    def open_displays(self, stage: Stage[Any], save: Save) -> Displays:
        if self._pages and not self._is_asking_rematch:
            self._pause(self._station.pace * _BEATS_TO_READ_A_RESULT)
        self._is_asking_rematch = False
        self._save = save
        self._earlier_take_backs = max(save.undos or 0, self._door.kept.take_backs)
        stage = replace(stage, station=self._station, is_shared=True)
        self._screen = open_screen(stage)
        new_page = page_type(save.game)
        self._pages = {BYSTANDER: new_page(stage, BYSTANDER, self._ask_move)}
        for seat, player in enumerate(stage.lineup.players):
            if player.is_person or stage.lineup.is_away(seat):
                self._pages[seat] = new_page(stage, seat, self._ask_move)
        self._door.write()
        if self._server is None:
            kept = self._door.kept
            server = Server(kept.token, kept.address, files_of(save.game), self._inbox)
            server.start(self._door.listener)
            self._server = server
            show_link(self._terminal, self._door)
        return Displays(self._screen, list(self._pages.values()))

    @property
    def _watchers(self) -> AnyPage:
        return self._pages[BYSTANDER]

    def _seat_pages(self) -> Iterator[AnyPage]:
        return (page for viewer, page in self._pages.items() if viewer != BYSTANDER)

    def _is_on_phone(self, seat: int) -> bool:
        return seat >= 0 and self._watchers.place_of(seat) in self._seats

    def _page_of(self, digest: str) -> AnyPage | None:
        for page in self._seat_pages():
            if self._seats.get(page.place_of(page.viewer)) == digest:
                return page
        return None

    # Waiting

    def _ask_move(self, seat: int, view: object) -> object:
        """Ask at the keyboard or wait for the phone, wherever the seat is at each moment."""
        self._asked = seat
        try:
            while True:
                with suppress(_SeatMoved):
                    if not self._is_on_phone(seat):
                        return self._screen.ask_move(view)
                    move = self._pages[seat].ready_move()
                    if move is not None:
                        return move
                    self._screen.wait_for_phone(seat, self._watchers.view)
        except _Tapped as tapped:
            return tapped.move
        finally:
            self._asked = None

    @property
    def _is_asking_phone(self) -> bool:
        return self._asked is not None and self._is_on_phone(self._asked)

    def read_line(self, prompt: Part, terminal: Terminal) -> str:
        """Give a typed line. A tap that answers the question ends this with an exception."""
        # Nothing else is asked once a game has its result.
        self._is_asking_rematch = self._watchers.result is not None
        if self._owes_code:  # Any sooner, the first turn would push it off the screen.
            self._owes_code = False
            self._invite()
        was_asking_phone = self._is_asking_phone
        try:
            while self._is_asking_phone == was_asking_phone:
                line = self._serve_at(prompt)
                if line is not None:
                    return line
            raise _SeatMoved
        finally:
            self._keyboard.withdraw_prompt()

    def _serve_at(self, prompt: Part) -> str | None:
        """Deal with one thing while a prompt is open, and give a line if that answers it."""
        self._publish()
        self._tell_tidings()
        self._keyboard.prompt(prompt)
        if self._early_taps:
            return self._act_on(self._early_taps.popitem()[1])
        if self._typed:
            return self._take_typed(self._typed)
        if not self._has_input_ended:
            self._keyboard.ask_for_line()
        elif self._asked is None:  # No phone could answer this.
            raise InputEndedError("The input ended before the game did.")
        self._serve_one(_WAKE_SECONDS)
        return None

    def _pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._publish()
            self._serve_one(min(left, _WAKE_SECONDS))

    def _serve_one(self, patience: float) -> None:
        """Take one thing from the inbox. Whatever needs an open prompt is kept for the next."""
        try:
            item = self._inbox.get(timeout=patience)
        except queue.Empty:
            return
        if isinstance(item, Typed):
            self._keyboard.is_reading = False
            self._typed = item
        elif isinstance(item, Presence):
            self._note_presence(item)
        elif isinstance(item, Request):
            try:
                self._take_request(item)
            except MoveError as refusal:
                self._reply(item, Notice(str(refusal)))

    # The keyboard

    def _take_typed(self, typed: Typed) -> str | None:
        self._typed = None
        if isinstance(typed.line, InputEndedError) and not self.is_live:
            self._has_input_ended = True
            self._tidings.append("The input has ended, so only phones can move now.")
            return None
        if not isinstance(typed.line, str):
            raise typed.line
        self._keyboard.answered(typed.line)
        verb, _, name = plain_typing(typed.line).strip().removeprefix("/").partition(" ")
        if verb.lower() == "link" and not name:
            self._invite()
        elif verb.lower() == "free":
            self._free(name.strip())
        else:
            return typed.line
        return None

    def _invite(self) -> None:
        show_code(self._terminal, self._door)
        self._terminal.line((self._door.link(), "bold"))

    def _free(self, name: str) -> None:
        names = {seat: player.name for seat, player in enumerate(self._watchers.players)}
        on_phones = [seat for seat in names if self._is_on_phone(seat)]
        named = [seat for seat in on_phones if name_key(names[seat]) == name_key(name)]
        if not on_phones:
            raise UnreadableMoveError("No seat is on a phone.")
        if not named:
            choices = listed((names[seat] for seat in on_phones), "or")
            raise UnreadableMoveError(f"Type free and the name of a seat on a phone: {choices}.")
        (seat,) = named
        del self._seats[self._watchers.place_of(seat)]
        self._door.write()
        self._terminal.say_indented((f"{names[seat]}'s seat is free.", NOTICE))

    def drop_typed_keys(self) -> None:
        # While a phone is to move, keys can only be the start of a command.
        if self.is_live and not self._is_on_phone(self._watchers.seat_in_turn):
            self._keyboard.drop_typed_keys()
            if self._typed and isinstance(self._typed.line, str):
                self._typed = None

    def unechoed(self) -> AbstractContextManager[None]:
        return self._keyboard.unechoed()

    def _tell_tidings(self) -> None:
        assert self._server is not None
        if self._advice_at is not None and time.monotonic() > self._advice_at:
            self._advice_at = None
            if not self._server.has_had_visitor:
                self._tidings.append(_NOBODY_CAME.format(port=self._door.kept.port))
        while self._tidings:
            self._keyboard.withdraw_prompt()
            self._terminal.say_indented((self._tidings.pop(0), NOTICE))

    # The browsers

    def _note_presence(self, presence: Presence) -> None:
        page = self._page_of(presence.digest)
        if page is None:
            return
        place = page.place_of(page.viewer)
        name = page.players[page.viewer].name
        if presence.is_here and place in self._dropped:
            self._dropped.remove(place)
            self._tidings.append(f"{name}'s phone is back.")
        elif not presence.is_here and place not in self._dropped:
            self._dropped.add(place)
            self._tidings.append(f"{name}'s phone has dropped out. If it is lost: free {name}")

    def _take_request(self, request: Request) -> None:
        page = self._page_of(request.digest)
        if isinstance(request.wish, Sit):
            self._seat(request.digest, request.wish.place, page)
        elif page is None:
            raise MoveError("You are only watching. Tap your name to take a seat.")
        elif page.obey(request.wish.line):
            self._published = None
        elif request.wish.step not in self._steps_open_to(page):
            raise MoveError(_LATE)
        else:
            self._keep_tap(page, request)

    def _keep_tap(self, page: AnyPage, request: Request) -> None:
        """Keep a tap for the next prompt. It replaces one that the game has left behind."""
        earlier = self._early_taps.get(page.viewer)
        if earlier:
            assert isinstance(earlier.wish, Tap)
            if earlier.wish.step in self._steps_open_to(page):
                raise MoveError("One tap at a time, please.")
            self._reply(earlier, Notice(_LATE))
        self._early_taps[page.viewer] = request

    def _seat(self, digest: str, place: int, held: AnyPage | None) -> None:
        wanted = [page for page in self._seat_pages() if page.place_of(page.viewer) == place]
        if not wanted:
            raise MoveError("There is no such seat for a person.")
        (page,) = wanted
        name = page.players[page.viewer].name
        if page is held:  # It was a double tap.
            return
        if held:
            raise MoveError("This phone has a seat already. The host can free it.")
        if place in self._seats:
            raise MoveError(f"{name}'s seat is taken. The host can type: free {name}")
        self._seats[place] = digest
        self._dropped.discard(place)
        self._door.write()
        self._tidings.append(f"{name} has joined on a phone.")

    def _steps_open_to(self, page: AnyPage) -> tuple[str, str | None]:
        """Name the step that a move would answer, and the one that an undo would take back.

        No name is used twice, and a resumed game gives the names that it would have given anyway.
        """
        mark = f"{self._save.number}.{self._earlier_take_backs + page.take_backs}"
        to_undo = page.step_to_undo()
        return f"{mark}.{len(page.steps)}", None if to_undo is None else f"{mark}.undo.{to_undo}"

    def _act_on(self, request: Request) -> str | None:
        """Act on a seat's tap, now that the game is waiting for an answer."""
        page = self._page_of(request.digest)
        tap = request.wish
        assert isinstance(tap, Tap)
        try:
            if page is None or tap.step not in self._steps_open_to(page):
                raise MoveError(_LATE)
            if tap.step == self._steps_open_to(page)[1]:
                if tap.line != "undo":
                    raise MoveError(_LATE)
                raise UndoAsked
            if self._is_asking_rematch and tap.line == "again":
                return "yes"
            if page.viewer != self._asked:
                raise MoveError("It is not your move.")
            if tap.line != "hint":
                raise _Tapped(page.read_tap(tap.line))
            if page.stage.strict:
                raise MoveError("A strict game has no hints.")
            self._reply(request, Notice(page.hint(), is_refusal=False))
        except UnclearTapError as question:
            self._reply(request, Notice(str(question), False, question.choices))
        except (MoveError, UsageError) as refusal:  # A prompt would print these for all to see.
            self._reply(request, Notice(str(refusal)))
        return None

    def _reply(self, request: Request, notice: Notice) -> None:
        assert self._server is not None
        self._server.tell(request.browser, notice)

    def _keep_take_backs(self) -> None:
        """Count take-backs in the door, because a save does not count those of real dice."""
        take_backs = self._earlier_take_backs + self._watchers.take_backs
        if take_backs != self._door.kept.take_backs:
            self._door.kept.take_backs = take_backs
            self._door.write()

    def _publish(self) -> None:
        """Send every browser its page, if anything has changed."""
        watchers = self._watchers
        if self._save.moves and not watchers.steps:  # A resumed game has yet to catch up.
            return
        self._keep_take_backs()
        standing = (
            self._steps_open_to(watchers),
            (watchers.result, watchers.tally, watchers.remark, self._is_asking_rematch),
            tuple(self._seats.items()),
        )
        if self._server is None or standing == self._published:
            return
        self._published = standing
        macros = macros_of(watchers.game.name)
        # The scores are the same for everybody, and are most of a large table's page.
        scores = macros.scores(watchers)
        seats = [(page.viewer, self._is_on_phone(page.viewer)) for page in self._seat_pages()]
        seats.sort(key=lambda seat: watchers.place_of(seat[0]))

        def message(page: AnyPage) -> str:
            step, undo_step = self._steps_open_to(page)
            html = macros.table(page, scores, seats, undo_step, self._is_asking_rematch)
            title = page.game.title
            if page.is_to_move:
                title = f"● Your turn! {title}"
            fields = {"html": str(html), "title": title, "step": step, "is_over": bool(page.result)}
            return msgspec.json.encode(fields | {"is_yours": page.is_to_move}).decode()

        pages = {}
        for page in self._seat_pages():
            if digest := self._seats.get(page.place_of(page.viewer)):
                pages[digest] = message(page)
        self._server.publish(pages, message(watchers))

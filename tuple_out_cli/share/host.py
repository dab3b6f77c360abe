"""The host stands between a game, the terminal and the browsers.

The game runs as it always does, and asks its displays for moves. Whenever it waits, for a line or
in a pause, the host sends the pages and serves its inbox. A tap that is a move ends the wait.
"""

import queue
import time
from collections import deque
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from typing import Any

from tuple_out_cli.core.errors import InputEndedError, MoveError, UnreadableMoveError, UsageError
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.match import BYSTANDER
from tuple_out_cli.core.progress import watched_by
from tuple_out_cli.core.text import plain_typing, whole_number
from tuple_out_cli.share.addresses import Listen
from tuple_out_cli.share.door import open_door
from tuple_out_cli.share.guests import Guests
from tuple_out_cli.share.invitation import show_code, show_link
from tuple_out_cli.share.page import AnyPage, UnclearTapError, page_files, page_type
from tuple_out_cli.share.prompt import Typed, prompt_for
from tuple_out_cli.share.publisher import game_pages, lobby_pages
from tuple_out_cli.share.server import Notice, Presence, Request, Server, Sit, Stand, Tap
from tuple_out_cli.table.display import Displays, HandOverAsked, UndoAsked
from tuple_out_cli.table.saves import Save
from tuple_out_cli.ui.commands.playing import Lobby
from tuple_out_cli.ui.game_screens import open_screen
from tuple_out_cli.ui.lines import LineSource
from tuple_out_cli.ui.screen import Stage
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


class Host(LineSource, ExitStack):
    """This is the terminal's source of lines, and asks the pages' moves."""

    def __init__(self, listen: Listen | None, tunnel: str | None) -> None:
        super().__init__()
        self._listen = listen
        self._tunnel = tunnel
        self._is_open = False
        self._inbox: queue.Queue[object] = queue.Queue(_MOST_WAITING)
        self._pages: dict[int, AnyPage] = {}  # These go by viewer. A lobby has none.
        self._asked: int | None = None  # The game waits for this seat's move.
        self._is_asking_rematch = False
        self._published: object = None
        self._typed: Typed | None = None
        self._has_input_ended = False
        self._taps: deque[Request] = deque()  # These wait for the game's next prompt.
        self._advice_at: float | None = time.monotonic() + _SECONDS_UNTIL_ADVICE

    # Opening and closing

    def _open(self, game: AnyGame, terminal: Terminal, saved_door: str | None) -> None:
        self._is_open = True
        self._game = game
        self._terminal = terminal
        self._door = self.enter_context(open_door(saved_door, self._listen, self._tunnel))
        self._guests = Guests(self._door, game)
        self._prompt = prompt_for(terminal, self._inbox)
        self.callback(self._prompt.close)
        self.is_live = self._prompt.is_live
        self._owes_code = terminal.is_tty and not terminal.plain
        kept = self._door.kept
        self._server = Server(kept.token, kept.address, page_files(), self._inbox)
        self._server.start(self._door.listener)
        self.callback(self._server.stop)
        self.callback(self._publish, is_closing=True)
        show_link(terminal, self._door)

    def open_lobby(self, game: AnyGame, terminal: Terminal) -> Lobby:
        self._open(game, terminal, None)
        self._pay_code()
        return Lobby(self, self._guests.lineup.joining)

    def open_displays(self, stage: Stage[Any], save: Save) -> Displays:
        if not self._is_open:
            self._open(stage.variant.game, stage.station.terminal, save.door or None)
        elif self._pages and not self._is_asking_rematch:
            self._pause(stage.station.pace * _BEATS_TO_READ_A_RESULT)
        self._is_asking_rematch = False
        self._save = save
        self._moves_at_first = len(save.moves)
        save.door = save.door or self._door.path.stem
        self._guests.next_game(stage.lineup)
        station = replace(stage.station, lines=self, wait=self._pause)
        stage = replace(stage, station=station, is_shared=True)
        self._screen = open_screen(stage)
        persons = list(filter(self._guests.is_persons, range(len(stage.lineup.players))))
        if persons and all(map(self._guests.is_on_phone, persons)):
            self._owes_code = False
        take_backs = max(save.undos or 0, self._door.kept.take_backs)
        self._pages = {
            viewer: page_type(save.game)(stage, viewer, self._ask_move, save.id, take_backs)
            for viewer in (BYSTANDER, *persons)
        }
        self._door.write()
        return Displays(self._screen, list(self._pages.values()))

    @property
    def _result(self) -> str | None:
        return self._pages[BYSTANDER].result if self._pages else None

    # Waiting

    def _ask_move(self, seat: int, view: object) -> object:
        """Ask at the keyboard or wait for the phone, wherever the seat is at each moment."""
        self._asked = seat
        try:
            while True:
                with suppress(_SeatMoved):
                    if not self._guests.is_on_phone(seat):
                        return self._screen.ask_move(view)
                    move = self._pages[seat].ready_move()
                    if move is not None:
                        return move
                    self._screen.wait_for_phone(seat, self._pages[BYSTANDER].view)
        except _Tapped as tapped:
            return tapped.move
        finally:
            self._asked = None

    @property
    def _is_asking_phone(self) -> bool:
        return self._asked is not None and self._guests.is_on_phone(self._asked)

    def read_line(self, prompt: Part, terminal: Terminal) -> str:
        """Give a typed line. A tap that answers the question ends this with an exception."""
        self._is_asking_rematch = self._result is not None  # Nothing else is asked by then.
        self._pay_code()  # Any sooner, the first turn would push it off the screen.
        was_asking_phone = self._is_asking_phone
        try:
            while self._is_asking_phone == was_asking_phone:
                line = self._serve_at(prompt)
                if line is not None:
                    return line
            self._tell_tidings()
            raise _SeatMoved
        finally:
            self._prompt.withdraw()

    def _serve_at(self, prompt: Part) -> str | None:
        """Deal with one thing while a prompt is open, and give a line if that answers it."""
        self._publish()
        self._tell_tidings()
        self._prompt.show(prompt)
        self._let_somebody_back()
        if self._taps:
            return self._act_on(self._taps.popleft())
        if self._typed:
            return self._take_typed(prompt, self._typed)
        if not self._has_input_ended:
            self._prompt.listen()
        elif self._asked is None:  # No phone could answer this.
            raise InputEndedError("The input ended before the game did.")
        self._serve_one(_WAKE_SECONDS)
        return None

    def _pause(self, seconds: float) -> None:
        """Wait for the eye's sake, which no tap has to wait for."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._publish()
            if self._pages[BYSTANDER].steps:  # Before its first step, a game cannot be changed.
                self._let_somebody_back()
            if self._taps:
                if self._is_undo(self._taps[0]):
                    self._act_on(self._taps.popleft())
                return
            self._serve_one(min(left, _WAKE_SECONDS))

    def _serve_one(self, patience: float) -> None:
        """Take one thing from the inbox. Whatever needs an open prompt is kept for the next."""
        try:
            item = self._inbox.get(timeout=patience)
        except queue.Empty:
            return
        if isinstance(item, Typed):
            self._prompt.line_taken()
            self._typed = item
        elif isinstance(item, Presence):
            self._guests.note(item)
        elif isinstance(item, Request):
            try:
                self._take_request(item)
            except (MoveError, UsageError) as refusal:
                self._server.answer(item, Notice(str(refusal)))

    def _let_somebody_back(self) -> None:
        if self._guests.coming_back and self._result is None:
            lineup = self._guests.lineup
            seat = lineup.seat_of(self._guests.coming_back.pop())
            if seat is not None and lineup.is_away(seat):
                raise HandOverAsked(seat)

    # The keyboard

    def _take_typed(self, prompt: Part, typed: Typed) -> str | None:
        self._typed = None
        if isinstance(typed.line, InputEndedError) and not self.is_live:
            self._has_input_ended = True
            self._guests.tidings.append("The input has ended, so only phones can move now.")
            return None
        if not isinstance(typed.line, str):
            raise typed.line
        self._prompt.answered(prompt, typed.line)
        verb, _, rest = plain_typing(typed.line).strip().removeprefix("/").partition(" ")
        if verb.lower() == "link":
            self._show_link(rest.strip().lower())
        elif verb.lower() == "free":
            self._guests.free(rest.strip())
        else:
            return typed.line
        return None

    def _show_link(self, which: str) -> None:
        if which == "new":
            self._door.renew()
            self._published = None
            self._terminal.say_indented(("The old link has run out. Scan this one.", NOTICE))
        number = 1 if which in ("", "new") else whole_number(which)
        if number is None or not 1 <= number <= len(self._door.addresses):
            raise UnreadableMoveError("Type link, link new, or link and the number of an address.")
        show_code(self._terminal, self._door.link(number))

    def _pay_code(self) -> None:
        if self._owes_code:
            self._owes_code = False
            show_code(self._terminal, self._door.link())

    def drop_typed_keys(self) -> None:
        # While a phone is to move, keys can only be the start of a command.
        if self.is_live and not self._guests.is_on_phone(self._pages[BYSTANDER].seat_in_turn):
            self._prompt.drop_typed_keys()
            if self._typed and isinstance(self._typed.line, str):
                self._typed = None

    def unechoed(self) -> AbstractContextManager[None]:
        return self._prompt.unechoed()

    def _tell_tidings(self) -> None:
        tidings = self._guests.tidings
        if self._advice_at is not None and time.monotonic() > self._advice_at:
            self._advice_at = None
            if not self._server.has_had_visitor:
                tidings.append(_NOBODY_CAME.format(port=self._door.kept.port))
        while tidings:
            self._prompt.withdraw()
            self._terminal.say_indented((tidings.pop(0), NOTICE))

    # The browsers

    def _take_request(self, request: Request) -> None:
        wish = request.wish
        notice = None
        if isinstance(wish, Sit):
            notice = self._guests.sit(request.digest, wish, page_type(self._game.name).has_secrets)
        elif isinstance(wish, Stand):
            self._guests.stand(request.digest)
        elif self._page_of(request).obey(wish.line):
            self._published = None
        else:
            self._check(request)
            self._taps.append(request)
            return
        self._server.answer(request, notice)

    def _page_of(self, request: Request) -> AnyPage:
        seat = self._guests.seat_of(request.digest)
        if seat is None:
            raise MoveError("You are only watching. Tap your name to take a seat.")
        return self._pages[seat]

    def _is_undo(self, request: Request) -> bool:
        return isinstance(request.wish, Tap) and ".undo." in request.wish.step

    def _check(self, request: Request) -> tuple[AnyPage, str]:
        """Give a tap's page and its line, or refuse a tap that its page does not offer now."""
        page = self._page_of(request)
        tap = request.wish
        assert isinstance(tap, Tap)
        if tap.step == page.undo_step and tap.line == "undo":
            return page, tap.line
        if tap.step != page.step:
            raise MoveError(_LATE)
        if not (page.is_to_move or (self._is_asking_rematch and tap.line == "again")):
            raise MoveError("It is not your move.")
        return page, tap.line

    def _act_on(self, request: Request) -> str | None:
        """Act on a seat's tap, now that the game can take it."""
        notice = None
        try:
            page, line = self._check(request)
            if self._is_undo(request):
                raise UndoAsked
            if not page.is_to_move:
                return "yes"
            if page.viewer != self._asked:
                raise MoveError("It is not your move.")
            if line != "hint":
                raise _Tapped(page.read_tap(line))
            if page.stage.strict:
                raise MoveError("A strict game has no hints.")
            with watched_by(None):  # A progress bar would tear the prompt.
                words, picks = page.hint()
            notice = Notice(words, is_refusal=False, picks=tuple(picks))
        except UnclearTapError as question:
            choices = tuple((name, {"line": line}) for name, line in question.choices)
            notice = Notice(str(question), False, choices)
        except (MoveError, UsageError) as refusal:  # A prompt would print these for all to see.
            notice = Notice(str(refusal))
        finally:
            self._server.answer(request, notice)
        return None

    def _keep_door(self, watchers: AnyPage) -> None:
        if len(self._save.moves) != self._moves_at_first:  # Until then, another table may go on.
            self._save.door = self._door.path.stem
        # Take-backs are counted in the door, because a save does not count those of real dice.
        if watchers.take_backs != self._door.kept.take_backs:
            self._door.kept.take_backs = watchers.take_backs
            self._door.write()

    def _publish(self, is_closing: bool = False) -> None:
        """Send every browser its page, if anything has changed."""
        guests = self._guests
        offers_rematch = self._is_asking_rematch and not is_closing
        standing: list[object] = [
            offers_rematch,
            is_closing,
            dict(guests.people),
            set(guests.dropped),
        ]
        standing.append(list(guests.lineup.joining))
        if watchers := self._pages.get(BYSTANDER):
            if self._save.moves and not watchers.steps:  # A resumed game has yet to catch up.
                return
            self._keep_door(watchers)
            standing += [watchers.step, watchers.result, watchers.remark, list(watchers.players)]
        if standing == self._published:
            return
        self._published = standing
        if watchers:
            pages, watchers_page = game_pages(self._pages, guests, offers_rematch)
        else:
            pages, watchers_page = lobby_pages(self._game, guests)
        for page in (watchers_page, *pages.values()):
            page["is_closed"] = is_closing
        self._server.publish(pages, watchers_page, self._door.kept.token)

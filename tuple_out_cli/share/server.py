"""The server carries pages to browsers and their taps back. It knows nothing of any game.

It runs on a thread of its own. Whatever a browser asks for goes to the host's inbox, and the host
answers through `publish` and `tell`, so the two threads share nothing else.
"""

import asyncio
import hashlib
import hmac
import logging
import queue
import socket
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, NamedTuple
from urllib.parse import unquote, urlsplit

import msgspec
from aiohttp import WSCloseCode, WSMessage, WSMsgType, web

from tuple_out_cli.share.addresses import origin_of

MOST_CONNECTIONS = 128
MOST_MESSAGE_BYTES = 4096
MOST_MESSAGES_A_SECOND = 30
# A message over the limit is answered in words. One that is far over it only closes the socket.
_MOST_BYTES_READ = 16 * MOST_MESSAGE_BYTES
_MOST_BYTES_UNSENT = 2**16
_SECONDS_TO_BECOME_A_SOCKET = 10
_HEARTBEAT_SECONDS = 15
_SECONDS_FOR_A_RELOAD = 3
_SECONDS_TO_SAY_GOODBYE = 1
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_FULL = (
    b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Type: text/plain\r\n\r\n"
    b"This table is full: it takes %d connections.\n" % MOST_CONNECTIONS
)
_HEARTBEAT = "{}"


# What a page sends


class _Message(msgspec.Struct, tag=str.lower, forbid_unknown_fields=True):
    """Each message is JSON, and its "type" is one of these classes' names in small letters."""


class Hello(_Message):
    """A browser makes its own key, and says it first. A seat that it takes is bound to that key."""

    key: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{32}\Z")]


class Beat(_Message):
    """A page asks whether its socket is still alive."""


class Sit(_Message):
    place: int


class Tap(_Message):
    line: str  # This is what would have been typed.
    step: str  # The tap answers this step of the game, and no other.


_DECODER = msgspec.json.Decoder(Hello | Beat | Sit | Tap)


class Notice(msgspec.Struct, frozen=True):
    """These words go to one page only. Each choice is a button's name, and the line for it."""

    notice: str
    is_refusal: bool = True
    choices: tuple[tuple[str, str], ...] = ()


class Browser:
    """This is one open page. It holds only the latest of each message, so no backlog grows."""

    def __init__(self) -> None:
        self.digest: str | None = None  # This stands for the browser's key, once that is known.
        self.notice: Notice | None = None
        self.owes_heartbeat = False
        self.has_news = asyncio.Event()
        self._allowance = float(MOST_MESSAGES_A_SECOND)
        self._counted_at = time.monotonic()

    def tell(self, notice: Notice) -> None:
        self.notice = notice
        self.has_news.set()

    def count_message(self) -> float:
        """Count a message, and say how many more may follow it at once."""
        now = time.monotonic()
        earned = (now - self._counted_at) * MOST_MESSAGES_A_SECOND
        self._allowance = min(self._allowance + earned, MOST_MESSAGES_A_SECOND) - 1
        self._counted_at = now
        return self._allowance


# What the host is told


class Request(NamedTuple):
    browser: Browser
    digest: str
    wish: Sit | Tap


class Presence(NamedTuple):
    digest: str
    is_here: bool


class Server:
    def __init__(
        self,
        token: str,
        address: str,
        files: Mapping[str, tuple[str, bytes]],
        inbox: "queue.Queue[object]",
    ) -> None:
        """`files` has each file's type and contents by its name, which is empty for the page."""
        self._token = token.encode()
        self._origin = origin_of(address)
        self._prefix = unquote(urlsplit(address).path)
        self._files = files
        self._inbox = inbox
        self._pages: Mapping[str, str] = {}
        self._watchers_page: str | None = None
        self._browsers: dict[asyncio.BaseTransport | None, Browser] = {}
        self._senders: set[asyncio.Task[None]] = set()
        self._is_closing = False
        self._loop = asyncio.new_event_loop()
        self._must_stop = asyncio.Event()
        self.has_had_visitor = False

    # The host calls these from its own thread.

    def start(self, listener: socket.socket) -> None:
        def run() -> None:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._serve(listener))

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    def publish(self, pages: Mapping[str, str], watchers_page: str) -> None:
        """Send each browser its page, which goes by its key's digest, or else the watchers'."""
        self._loop.call_soon_threadsafe(self._hand_out, pages, watchers_page)

    def tell(self, browser: Browser, notice: Notice) -> None:
        self._loop.call_soon_threadsafe(browser.tell, notice)

    def stop(self) -> None:
        """Send what is still unsent to those who will take it at once, and close."""
        self._loop.call_soon_threadsafe(self._must_stop.set)
        self._thread.join(3 * _SECONDS_TO_SAY_GOODBYE)

    # The rest runs on the server's thread.

    def _hand_out(self, pages: Mapping[str, str], watchers_page: str) -> None:
        self._pages = pages
        self._watchers_page = watchers_page
        for browser in self._browsers.values():
            browser.has_news.set()

    async def _serve(self, listener: socket.socket) -> None:
        # Aiohttp would log a bad request's path, which may hold the token.
        silent = logging.Logger("share")
        silent.disabled = True
        http = web.Server(self._answer, access_log=None, logger=silent)
        server = await self._loop.create_server(lambda: _Gate(http, self._browsers), sock=listener)
        await self._must_stop.wait()
        server.close()
        self._is_closing = True
        self._hand_out(self._pages, self._watchers_page or _HEARTBEAT)
        if self._senders:
            await asyncio.wait(self._senders, timeout=_SECONDS_TO_SAY_GOODBYE)
        for connection in http.connections:
            if connection.transport:
                connection.transport.abort()

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        folder, _, name = request.path.rpartition("/")
        if self._is_token(name):  # The link has lost its last slash.
            return _response(308, b"", Location=f"{name}/")
        prefix, _, token = folder.rpartition("/")
        # A proxy may pass its own path on, or take it off.
        if not self._is_token(token) or prefix not in ("", self._prefix):
            return _response(404, b"There is no table here. Ask for the link again.\n")
        self.has_had_visitor = True
        if name == "socket":
            return await self._keep_socket(request)
        if name not in self._files:
            return _response(404, b"The table has no such page.\n")
        if request.method not in ("GET", "HEAD"):
            return _response(405, b"This can only be read.\n", Allow="GET, HEAD")
        kind, contents = self._files[name]
        return _response(200, contents, kind)

    def _is_token(self, text: str) -> bool:
        return hmac.compare_digest(text.encode(errors="replace"), self._token)

    async def _keep_socket(self, request: web.BaseRequest) -> web.StreamResponse:
        own_origins = (self._origin, f"http://{request.host}".lower())
        # Every browser names its origin, so a request without one comes from no other site.
        if request.headers.get("Origin", self._origin).lower() not in own_origins:
            return _response(403, b"Only the table's own page may join it.\n")
        websocket = web.WebSocketResponse(
            timeout=_SECONDS_TO_SAY_GOODBYE,
            heartbeat=_HEARTBEAT_SECONDS,
            compress=False,
            max_msg_size=_MOST_BYTES_READ,
            writer_limit=_MOST_BYTES_UNSENT,
        )
        transport = request.transport
        if not websocket.can_prepare(request):
            return _response(400, b"This is the page's WebSocket.\n")
        await websocket.prepare(request)
        browser = Browser()
        self._browsers[transport] = browser
        sender = asyncio.create_task(self._keep_sending(websocket, browser))
        self._senders.add(sender)
        try:
            async for message in websocket:
                allowance = browser.count_message()
                if allowance < -MOST_MESSAGES_A_SECOND:
                    await websocket.close(code=WSCloseCode.POLICY_VIOLATION, message=b"Too fast")
                elif allowance < 0:
                    browser.tell(
                        Notice(f"Too fast: {MOST_MESSAGES_A_SECOND} taps a second at most.")
                    )
                elif refusal := self._take(message, browser):
                    browser.tell(Notice(refusal))
        finally:
            sender.cancel()
            self._senders.discard(sender)
            del self._browsers[transport]
            self._loop.call_later(_SECONDS_FOR_A_RELOAD, self._report_if_gone, browser.digest)
        return websocket

    def _take(self, message: WSMessage, browser: Browser) -> str | None:
        """Take in a message, or say why it is refused."""
        if message.type is not WSMsgType.TEXT:
            return "A message must be text."
        if len(message.data.encode()) > MOST_MESSAGE_BYTES:
            return f"A message may be {MOST_MESSAGE_BYTES:,} bytes at most."
        try:
            wish = _DECODER.decode(message.data)
        except (msgspec.DecodeError, RecursionError):
            return "That message cannot be read. Reload the page."
        try:
            if isinstance(wish, Beat):
                browser.owes_heartbeat = True
                browser.has_news.set()
            elif isinstance(wish, Hello) != (browser.digest is None):
                return "A page says hello first, and only once. Reload it."
            elif isinstance(wish, Hello):
                # Keys are compared by their digests, so the time taken tells nothing of them.
                browser.digest = hashlib.sha256(wish.key.encode()).hexdigest()
                browser.has_news.set()
                self._inbox.put_nowait(Presence(browser.digest, is_here=True))
            else:
                self._inbox.put_nowait(Request(browser, browser.digest or "", wish))
        except queue.Full:
            return "The table is busy. Try again in a moment."
        return None

    def _report_if_gone(self, digest: str | None) -> None:
        if digest and all(browser.digest != digest for browser in self._browsers.values()):
            with suppress(queue.Full):
                self._inbox.put_nowait(Presence(digest, is_here=False))

    async def _keep_sending(self, websocket: web.WebSocketResponse, browser: Browser) -> None:
        """Send a browser its news. While it does not read, only this task waits for it."""
        page_sent = None
        with suppress(ConnectionError):
            while True:
                await browser.has_news.wait()
                browser.has_news.clear()
                is_last = self._is_closing
                page = self._pages.get(browser.digest or "", self._watchers_page)
                if browser.digest and page and page != page_sent:
                    page_sent = page
                    await websocket.send_str(page)
                if notice := browser.notice:
                    browser.notice = None
                    await websocket.send_str(msgspec.json.encode(notice).decode())
                if browser.owes_heartbeat:
                    browser.owes_heartbeat = False
                    await websocket.send_str(_HEARTBEAT)
                if is_last:
                    await websocket.close(code=WSCloseCode.GOING_AWAY)
                    return


class _Gate(asyncio.Protocol):
    """This meets each new connection, and hands it to aiohttp unless there are too many."""

    def __init__(
        self, http: web.Server, browsers: Mapping[asyncio.BaseTransport | None, Browser]
    ) -> None:
        self._http = http
        self._browsers = browsers

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        loop = asyncio.get_running_loop()
        if sum(each.transport is not None for each in self._http.connections) >= MOST_CONNECTIONS:
            # Closing with the request unread would reset the connection, and lose these words.
            transport.write(_FULL)
            with suppress(OSError):  # The visitor may have gone already.
                transport.write_eof()
            loop.call_later(_SECONDS_TO_SAY_GOODBYE, transport.abort)
            return
        handler = self._http()
        transport.set_protocol(handler)
        handler.connection_made(transport)
        loop.call_later(_SECONDS_TO_BECOME_A_SOCKET, self._drop_if_idle, transport)

    def _drop_if_idle(self, transport: asyncio.Transport) -> None:
        if transport not in self._browsers:
            transport.abort()


def _response(status: int, body: bytes, kind: str = "text/plain", **headers: str) -> web.Response:
    response = web.Response(
        status=status, body=body, content_type=kind, charset="utf-8", headers=_HEADERS | headers
    )
    response.force_close()  # A connection that lingered would count against the limit.
    return response

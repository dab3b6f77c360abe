"""The page in a real browser, which is tapped as a phone would be."""

import os
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.harness import PATIENCE, logged, run, timeless, wait_until
from tests.share.tables import CHROMIUM, SharedTable, chromium, open_page

if not CHROMIUM and not os.environ.get("TUPLE_OUT_NEEDS_BROWSER"):
    pytest.skip("There is no chromium, so no page was tried in a browser.", allow_module_level=True)

pytestmark = pytest.mark.slow
expect.set_options(timeout=PATIENCE * 1000 / 4)

SMALLEST_PHONE = (320, 568)
DOUBLE_TAP_MS = 400
DICE = "play --players ana,bo --rolls 1,3,6,2,4,5,1,2,4,3,5,6,1,2,3"
CARDS = "arcade quaranta --players ana,bo,cy --seed 70 --hands 1 --first-hand 2 --play-on-opening"
EVERY_KIND_OF_MOVE = """
    ana: draw, lay Jc Jd / Kc Kd, undo, lay Jc Jd / Kc Kd, discard Td
    bo: draw
    cy: pass
    bo: lay 5d 5h / Qh Qs, lay *=9c 9d 9h 9s / *=Tc Td Ts, discard 8s
    cy: take, lay 8d 8s / Ah As, add Jh 1, add 5s 3, add Ks 2, discard 6c
    ana: take, swap 9c 5, lay 5c *=5d 5s / 6c 6d 6s, add Ad 8, discard 9s
    bo: draw
    cy: pass
    bo: discard 3h
    cy: draw
    ana: pass
    cy: discard 3d
    ana: draw
    bo: buy
    ana: add 5c 3, discard 4d
    bo: draw
    cy: pass
    bo: lay Ad 2d 3d, discard Js
"""
ANSWERS_ABOUT_JOKERS = {
    "lay *=9c 9d 9h 9s / *=Tc Td Ts": "joker as 10♣",
    "lay 5c *=5d 5s / 6c 6d 6s": "joker as 5♦",
}
TOO_SMALL_TO_TOUCH = """() => [...document.querySelectorAll("button, summary")]
    .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map((each) => each.outerHTML)"""


@pytest.fixture(scope="module")
def shared_browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def browser(shared_browser):
    yield shared_browser
    for context in shared_browser.contexts:
        # A breach of the content security policy is reported on the console.
        words = [message.text for page in context.pages for message in page.console_messages()]
        errors = [error for page in context.pages for error in page.page_errors()]
        context.close()
        assert not errors
        assert not [each for each in words if "Content Security Policy" in each]


def button(page, name):
    return page.get_by_role("button", name=re.compile(rf"^{name}\b"))


@contextmanager
def moving_on(page):
    """Wait afterwards until the dice or the cards have changed."""
    table = page.locator("#play")
    before = table.inner_html()
    yield
    wait_until(lambda: table.inner_html() != before)


def open_with_clock_stopped(browser, link, name):
    """Give a seat's page, whose timers wait for the test, and both ends of its socket."""
    viewport = {"width": SMALLEST_PHONE[0], "height": SMALLEST_PHONE[1]}
    page = browser.new_page(viewport=viewport, has_touch=True, reduced_motion="reduce")
    ends = []
    page.route_web_socket("**/socket", lambda own: ends.extend([own, own.connect_to_server()]))
    page.clock.install(time=0)
    page.clock.pause_at(PATIENCE)
    page.goto(link)
    button(page, name).tap()
    expect(page.locator("header")).to_contain_text(f"You are {name}")
    return page, *ends


def seat_three(browser, link):
    return {name: open_with_clock_stopped(browser, link, name)[0] for name in ("ana", "bo", "cy")}


def scores(page):
    return page.locator(".standings b")


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert page.evaluate(TOO_SMALL_TO_TOUCH) == []


def assert_same_record_at_keyboard(command, lines):
    assert run(command, typed="\n".join(lines) + "\n").code == 0
    tapped, typed = logged()
    assert timeless(tapped) == timeless(typed)


def test_a_game_of_tuple_out_on_three_pages_gives_the_keyboards_record(browser):
    command = "play --players ana,bo,cy --seed 5 --target 25"
    lines = []
    with SharedTable(command) as table:
        pages = seat_three(browser, table.link)
        watcher = open_page(browser, table.link)
        expect(watcher.locator("h1")).to_have_text("ana\u2019s turn")
        while turn := re.fullmatch("(.*)\u2019s turn", watcher.locator("h1").text_content()):
            page = pages[turn[1]]
            expect(button(page, "Stop")).to_be_enabled()
            expect(page).to_have_title("● Your turn! Tuple Out")
            for other in {watcher, *pages.values()} - {page}:
                expect(other).to_have_title("Tuple Out")
                expect(button(other, "Stop")).to_have_count(0)
            line = ("r", "s", "pick", "s", "s")[len(lines) % 5]
            if line == "pick":
                die = button(page, "Die showing").first
                die.tap()
                line = f"r {die.get_attribute('aria-label').split()[-1]}"
            with moving_on(page), moving_on(watcher):
                button(page, "Stop" if line == "s" else "Re-roll").tap()
            page.clock.run_for(DOUBLE_TAP_MS)
            lines.append(line)
        for page in pages.values():
            expect(page.locator("h1")).to_contain_text(" wins ")
        assert table.finish() == 0
    assert {"r", "s"} < set(lines)
    assert_same_record_at_keyboard(command, lines)


def test_a_page_says_that_a_hint_is_on_its_way(browser):
    with SharedTable(DICE) as table:
        page, _, server = open_with_clock_stopped(browser, table.link, "ana")
        expect(button(page, "Hint")).to_be_enabled()
        server.on_message(lambda message: None)  # The answer is held back, as by a long solve.
        button(page, "Hint").tap()
        expect(page.get_by_role("status")).to_have_text("Thinking…")


def tap_cards(page, line):
    """Make a move of Quaranta, which is written as it would be typed."""
    verb, *words = line.split()
    if verb in ("lay", "add", "discard"):
        for card in re.findall(r"\*(?==)|(?<= )[2-9TJQKA][cdhs]", line):
            page.locator(f'[data-word="{card}"][aria-pressed="false"]').first.tap()
    name = f"Add to meld {words[-1]}" if verb == "add" else verb.capitalize()
    if line in ANSWERS_ABOUT_JOKERS:
        button(page, name).tap()
        expect(page.get_by_role("status")).to_contain_text("Which do you mean?")
        name = f"Lay .*{ANSWERS_ABOUT_JOKERS[line]}.*"
        assert_fits(page)
        page.clock.run_for(DOUBLE_TAP_MS)
    with moving_on(page):
        button(page, name).tap()
    page.clock.run_for(DOUBLE_TAP_MS)


def test_a_hand_of_quaranta_with_every_kind_of_move_gives_the_keyboards_record(browser):
    lines = []
    with SharedTable(CARDS) as table:
        pages = seat_three(browser, table.link)
        for row in EVERY_KIND_OF_MOVE.strip().splitlines():
            name, moves = row.strip().split(": ")
            expect(pages[name].locator("h1")).to_have_text("Your turn!")
            for line in moves.split(", "):
                tap_cards(pages[name], line)
                assert_fits(pages[name])
                lines.append(line)
        for page in pages.values():
            expect(page.locator("h1")).to_contain_text("bo wins")
        expect(pages["cy"].locator("#story")).to_contain_text("lays A♦ 2♦ 3♦ and discards J♠.")
        assert table.finish() == 0
    assert_same_record_at_keyboard(CARDS, lines)


def test_a_refused_move_names_its_rule_and_keeps_the_selection(browser):
    with SharedTable(CARDS) as table:
        page = open_page(browser, table.link, "ana")
        with moving_on(page):
            button(page, "Draw").tap()
        button(page, "jack of clubs").tap()
        button(page, "Discard").tap()
        expect(page.get_by_role("status")).to_contain_text("J, Q, K or A")
        expect(page.get_by_role("button", pressed=True)).to_have_accessible_name("jack of clubs")
        button(page, "Sort by suit").tap()
        expect(button(page, "Sort by rank")).to_be_visible()
        expect(page.get_by_role("button", pressed=True)).to_have_accessible_name("jack of clubs")


def test_a_seat_outlasts_a_reload_a_second_tab_and_its_host(browser):
    with SharedTable(DICE) as table:
        page = open_page(browser, table.link, "ana")
        page.reload()
        second_tab = page.context.new_page()
        second_tab.goto(table.link)
        expect(button(page, "Stop")).to_be_enabled()
        button(second_tab, "Re-roll").tap()
        expect(button(page, "Stop")).to_contain_text("score 11")
    expect(page.get_by_role("alert")).to_contain_text("Trying again")
    expect(button(page, "Stop")).to_be_disabled()
    with SharedTable("play --resume") as resumed:
        assert resumed.link == table.link
        expect(page.get_by_role("alert", include_hidden=True)).to_be_empty()
        button(page, "Stop").tap()
        expect(scores(second_tab)).to_have_text(["11", "0"])


@pytest.mark.parametrize("waking", ["visibilitychange", "pageshow"])
def test_a_socket_that_died_in_silence_is_found_on_waking(browser, waking):
    with SharedTable(DICE) as table:
        page, _, from_table = open_with_clock_stopped(browser, table.link, "bo")
        from_table.on_message(lambda message: None)
        table.type("s")
        table.wait_for("scores 10")
        page.dispatch_event("body", waking)
        expect(scores(page)).to_have_text(["0", "0"])
        page.clock.run_for(4000)  # The heartbeat would not have come so soon.
        expect(scores(page)).to_have_text(["10", "0"])
        expect(button(page, "Stop")).to_be_enabled()


@pytest.mark.parametrize("lost", ["tap", "answer"])
def test_a_tap_counts_once_whichever_way_the_socket_died(browser, lost):
    with SharedTable(DICE) as table:
        page, from_page, from_table = open_with_clock_stopped(browser, table.link, "ana")
        dead_end = from_page if lost == "tap" else from_table
        dropped = []
        dead_end.on_message(lambda message: dropped.append(message))
        button(page, "Re-roll").tap()
        wait_until(lambda: page.title() and dropped)  # Playwright listens only during its calls.
        page.clock.run_for(4000)
        expect(button(page, "Stop")).to_contain_text("score 11")
        button(page, "Stop").tap()
        expect(scores(page)).to_have_text(["11", "0"])


def test_a_double_tap_counts_once_even_when_the_table_has_answered_the_first(browser):
    with SharedTable(DICE) as table:
        page, *_ = open_with_clock_stopped(browser, table.link, "ana")
        box = button(page, "Re-roll").bounding_box()
        for _ in range(2):
            page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
            expect(button(page, "Stop")).to_contain_text("score 11")
        page.clock.run_for(DOUBLE_TAP_MS)
        stop = button(page, "Stop").bounding_box()
        button(page, "Stop").tap()
        expect(scores(page)).to_have_text(["11", "0"])
        assert button(page, "Undo").bounding_box()["x"] > stop["x"] + stop["width"]


def test_a_turn_is_played_by_keyboard_alone(browser):
    def press(name):
        wanted = button(page, name)
        expect(wanted).to_be_enabled()
        for _ in range(12):
            if wanted.evaluate("(button) => button === document.activeElement"):
                break
            page.keyboard.press("Tab")
        expect(wanted).to_be_focused()
        page.keyboard.press("Enter")

    with SharedTable(DICE) as table:
        page = open_page(browser, table.link)
        for name in ("ana", "Die showing 1", "Re-roll"):
            press(name)
        expect(button(page, "Stop")).to_contain_text("score 11")
        expect(button(page, "Re-roll")).to_be_focused()
        press("Stop")
        expect(scores(page)).to_have_text(["11", "0"])


def test_dice_tumble_unless_motion_is_reduced(browser):
    with SharedTable(DICE) as table:
        page = open_page(browser, table.link, "ana")
        expect(page.locator(".die").first).to_have_css("animation-name", "tumble")
        page.emulate_media(reduced_motion="reduce")
        expect(page.locator(".die").first).to_have_css("animation-name", "none")
        assert page.evaluate("document.getAnimations().length") == 0


def test_a_crowded_page_fits_keeps_names_as_text_and_asks_only_its_table(browser):
    markup = "<img src=x onerror=alert(1)>"
    names = ["W" * 40, markup, *(f"pupil{number}" for number in range(30))]
    command = "play --dice 10 --faces 100 --tuple-at 10 --target 9000 --seed 1"
    with SharedTable(command, "--players", ",".join(names)) as table:
        page = open_page(browser, table.link, size=SMALLEST_PHONE)
        expect(page.locator("#seats button")).to_have_count(32)
        assert_fits(page)
        page.get_by_role("button", name=markup).tap()
        expect(page.locator("header")).to_contain_text(f"You are {markup}")
        page.locator("#rules").scroll_into_view_if_needed()
        table.type("s")
        expect(page.locator("h1")).to_have_text("Your turn!")
        expect(page.locator(".dice")).to_be_in_viewport(ratio=1)
        assert_fits(page)
        button(page, "Stop").tap()
        expect(page.locator("#story")).to_contain_text(f"{markup} stops")
        expect(page.locator("img")).to_have_count(0)
        assert {request.url.startswith(table.link) for request in page.requests()} == {True}


@pytest.mark.parametrize("command", [DICE, CARDS], ids=["dice", "cards"])
def test_a_page_weighs_under_60_kb(browser, command):
    with SharedTable(command) as table:
        page = open_page(browser, table.link, "ana")
        files = [request.response().body() for request in page.requests()]
        assert len(files) >= 3
        assert sum(map(len, files)) + len(page.content().encode()) < 60_000

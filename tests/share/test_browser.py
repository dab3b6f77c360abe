"""The page in a real browser, which is tapped as a phone would be."""

import json
import os
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.harness import PATIENCE, wait_until
from tests.share.tables import (
    CHROMIUM,
    Phone,
    QuickTable,
    SharedTable,
    TerminalTable,
    chromium,
    keyboards_records,
    open_page,
    post,
    records,
)

if not CHROMIUM and not os.environ.get("TUPLE_OUT_NEEDS_BROWSER"):
    pytest.skip("There is no chromium, so no page was tried in a browser.", allow_module_level=True)

pytestmark = pytest.mark.slow
expect.set_options(timeout=PATIENCE * 1000 / 4)

SMALLEST_PHONE = (320, 568)
USUAL_PHONE = (390, 844)
REST_MS = 400
NAMES = ("ana", "bo", "cy")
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
    .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map((each) => each.outerHTML)"""
COUNT_CHIMES = """() => {
    window.chimes = 0;
    OscillatorNode.prototype.start = () => chimes++;
    OscillatorNode.prototype.stop = () => {};
}"""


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
def moving_on(*pages):
    """Wait afterwards until the dice, the cards or the words of each page have changed."""
    before = {page: page.evaluate(SHOWN) for page in pages}
    yield
    wait_until(lambda: all(page.evaluate(SHOWN) != before[page] for page in pages))


def open_with_clock_stopped(browser, link, name, size=SMALLEST_PHONE):
    """Give a seat's page, whose timers wait for the test."""
    viewport = {"width": size[0], "height": size[1]}
    page = browser.new_page(viewport=viewport, has_touch=True, reduced_motion="reduce")
    page.clock.install(time=0)
    page.clock.pause_at(PATIENCE)
    page.goto(link)
    if name:
        tap(page, page.locator("#seats button", has=page.get_by_text(name, exact=True)))
        page.locator("[data-sure], [data-stand]").wait_for()
        if page.locator("[data-sure]").count():
            tap(page, button(page, "Yes"))
        expect(page.locator("header")).to_contain_text(f"You are {name}")
    return page


def tap(page, wanted):
    """Tap a button on a page whose clock is stopped, once it has had its rest."""
    expect(wanted).to_be_visible()
    page.clock.run_for(REST_MS)
    wanted.tap()


def seat_three(browser, link, size=SMALLEST_PHONE):
    return {name: open_with_clock_stopped(browser, link, name, size) for name in NAMES}


def is_of(kind, route):
    return route.request.post_data_json["type"] == kind


def scores(page):
    return page.locator(".standings b")


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert page.evaluate(TOO_SMALL_TO_TOUCH) == []


# Playwright hands text over far faster than it does objects.
CONTROLS = """() => JSON.stringify(Object.fromEntries(
    [...document.querySelectorAll("button, summary, input")]
    .filter((each) => each.checkVisibility())
    .map((each) => [
        each.dataset.pick ?? each.dataset.name ?? each.getAttribute("aria-label")
            ?? `${each.className} ${each.dataset.line ?? each.textContent}`,
        [each.getBoundingClientRect(), each.disabled || "pick" in each.dataset],
    ])))"""
SHOWN = """() => document.querySelector("#play").innerHTML.replaceAll(' disabled=""', "")
    + document.body.innerText"""


@contextmanager
def holding_still(pages):
    """Check that no control of these pages moves, and that any new one rests or merely picks."""
    for page in pages:
        page.clock.run_for(REST_MS)
    before = [json.loads(page.evaluate(CONTROLS)) for page in pages]
    yield
    for page, earlier in zip(pages, before, strict=True):
        for name, (box, is_harmless) in json.loads(page.evaluate(CONTROLS)).items():
            assert box == earlier[name][0] if name in earlier else is_harmless, name


def play_dice(terminal, pages, watcher):
    """Tap through a game of Tuple Out, and give the lines that a keyboard would have needed."""
    lines = []
    expect(watcher.locator("h1")).to_contain_text("s turn")
    while turn := re.fullmatch("(.*)\u2019s turn", watcher.locator("h1").text_content()):
        page = pages[turn[1]]
        others = list({watcher, *pages.values()} - {page})
        expect(page).to_have_title("● Your turn! Tuple Out")
        for other in others:
            expect(button(other, "Stop")).to_have_count(0)
        line = ("r", "s", "pick", "s", "s")[len(lines) % 5]
        if line == "pick":
            die = button(page, "Die showing").first
            die.tap()
            line = f"r {die.get_attribute('aria-label').split()[-1]}"
        with holding_still(others), moving_on(page, *others):
            tap(page, button(page, "Stop" if line == "s" else "Re-roll"))
        lines.append(line)
        terminal.catch_up()
    return lines


def play_cards(pages):
    lines = []
    for row in EVERY_KIND_OF_MOVE.strip().splitlines():
        name, moves = row.strip().split(": ")
        others = [page for each, page in pages.items() if each != name]
        for line in moves.split(", "):
            expect(pages[name]).to_have_title("● Your turn! Quaranta")
            with holding_still(others), moving_on(*others):
                tap_cards(pages[name], line)
            assert_fits(pages[name])
            lines.append(line)
    return lines


@pytest.mark.parametrize("size", [SMALLEST_PHONE, USUAL_PHONE])
def test_a_whole_evening_on_one_scan_gives_the_keyboards_records(browser, size):
    """Three phones play, take in a fourth, and go on to cards. No control moves under a finger."""
    dice = "play --variant party --seed 5 --target 20"
    terminal = TerminalTable(dice, "Players>")
    pages = {}
    for name in (*NAMES, "watcher", "di"):
        pages[name] = open_with_clock_stopped(browser, terminal.link, None, size)
        expect(pages[name].locator("header")).to_contain_text("Who is playing?")
    watcher = pages.pop("watcher")
    latecomer = pages.pop("di")

    def join(page, name, others):
        with holding_still(others), moving_on(page, *others):
            page.get_by_label("Your name").fill(name)
            button(page, "Join").tap()

    for name, page in pages.items():
        join(page, name, [watcher])
    terminal.child.sendline("")
    lines = play_dice(terminal, pages, watcher)
    join(latecomer, "di", [watcher, *pages.values()])
    tap(pages["ana"], button(pages["ana"], "Play again"))
    more_lines = play_dice(terminal, pages | {"di": latecomer}, watcher)
    terminal.answer("[y/n]", "n")
    assert terminal.finish() == 0
    expect(latecomer.get_by_role("alert")).to_contain_text("The table has closed")
    expect(latecomer.locator("h1")).to_contain_text(" wins ")

    with QuickTable(CARDS) as table:
        for page in (latecomer, *pages.values()):
            wait_until(lambda page=page: page.clock.run_for(1000) or "Quaranta" in page.title())
            expect(page.locator(".card").first).to_have_css("position", "relative")
        expect(latecomer.locator(".hand")).to_have_count(0)
        card_lines = play_cards(pages)
        for page in pages.values():
            expect(page.locator("h1")).to_contain_text("bo wins")
        assert table.finish() == 0

    assert records() == [
        *keyboards_records(f"{dice} --players ana,bo,cy", lines),
        *keyboards_records(f"{dice} --players ana,bo,cy,di --first-game 2", more_lines),
        *keyboards_records(CARDS, card_lines),
    ]


@pytest.mark.parametrize("size", [SMALLEST_PHONE, USUAL_PHONE])
@pytest.mark.parametrize("command", [DICE, CARDS], ids=["dice", "cards"])
def test_no_control_moves_when_somebody_sits(browser, command, size):
    with QuickTable(command) as table:
        pages = [open_with_clock_stopped(browser, table.link, name, size) for name in ("ana", None)]
        with holding_still(pages), moving_on(*pages[1:]):
            Phone(table.link).sit("bo")
        with holding_still(pages), moving_on(*pages):
            Phone(table.link).sit("kit")


def test_a_hint_is_announced_and_then_picks_its_dice(browser):
    with QuickTable(DICE) as table:
        page = open_with_clock_stopped(browser, table.link, "ana")
        held = []
        page.route(
            "**/table",
            lambda route: held.append(route) if is_of("tap", route) else route.continue_(),
        )
        tap(page, button(page, "Hint"))
        expect(page.get_by_role("status")).to_have_text("Thinking…")
        wait_until(lambda: page.title() and held)
        held[0].continue_()
        expect(page.locator(".dice").get_by_role("button", pressed=True)).to_have_accessible_name(
            "Die showing 1"
        )


def tap_cards(page, line):
    """Make a move of Quaranta, which is written as it would be typed."""
    verb, *words = line.split()
    if verb in ("lay", "add", "discard"):
        for card in re.findall(r"\*(?==)|(?<= )[2-9TJQKA][cdhs]", line):
            page.locator(f'[data-word="{card}"][aria-pressed="false"]').first.tap()
    name = f"Add to meld {words[-1]}" if verb == "add" else verb.capitalize()
    if line in ANSWERS_ABOUT_JOKERS:
        tap(page, button(page, name))
        expect(page.get_by_role("status")).to_contain_text("Which do you mean?")
        name = f"Lay .*{ANSWERS_ABOUT_JOKERS[line]}.*"
        assert_fits(page)
    wanted = button(page, name)
    if verb == "pass":
        wanted = page.get_by_role("button", name="Pass", exact=True)
    if verb in ("draw", "take"):
        wanted = page.locator(f'.pile[data-line="{verb}"]')
    with moving_on(page):
        tap(page, wanted)


def test_a_refused_move_names_its_rule_and_keeps_the_selection(browser):
    with QuickTable(CARDS) as table:
        page = open_page(browser, table.link, "ana")
        with moving_on(page):
            button(page, "Draw").tap()
        picked = page.locator(".hand").get_by_role("button", pressed=True)
        button(page, "jack of clubs").tap()
        button(page, "Discard").tap()
        expect(page.get_by_role("status")).to_contain_text("J, Q, K or A")
        expect(picked).to_have_accessible_name("jack of clubs, cannot be discarded")
        button(page, "Sort by suit").tap()
        expect(button(page, "Sort by rank")).to_be_visible()
        expect(picked).to_have_accessible_name("jack of clubs, cannot be discarded")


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


@pytest.mark.parametrize("waking", ["visibilitychange", "online"])
def test_a_request_that_died_in_silence_is_found_on_waking(browser, waking):
    with QuickTable(DICE) as table:
        page = open_with_clock_stopped(browser, table.link, "bo")
        dropped = []
        page.route("**/table", lambda route: dropped.append(route), times=1)
        table.type("r")
        wait_until(lambda: page.title() and dropped)  # Playwright listens only during its calls.
        table.type("s")
        table.wait_for("scores 11")
        expect(scores(page)).to_have_text(["0", "0"])
        page.dispatch_event("body", waking)
        expect(scores(page)).to_have_text(["11", "0"])


@pytest.mark.parametrize("lost", ["tap", "answer"])
def test_a_tap_counts_once_whichever_way_its_request_died(browser, lost):
    with QuickTable(DICE) as table:
        page = open_with_clock_stopped(browser, table.link, "ana")
        died = []

        def die(route):
            if died or not is_of("tap", route):
                return route.continue_()
            died.append(route)
            if lost == "answer":
                post(table.link, route.request.post_data)
            return route.abort()

        page.route("**/table", die)
        tap(page, button(page, "Re-roll"))
        wait_until(
            lambda: page.clock.run_for(500) or "score 11" in button(page, "Stop").inner_text()
        )
        page.clock.run_for(2000)
        tap(page, button(page, "Stop"))
        expect(scores(page)).to_have_text(["11", "0"])


def test_a_double_tap_counts_once_even_when_the_table_has_answered_the_first(browser):
    with QuickTable(DICE) as table:
        page = open_with_clock_stopped(browser, table.link, "ana")
        page.clock.run_for(REST_MS)
        box = button(page, "Re-roll").bounding_box()
        hint = button(page, "Hint").bounding_box()
        for _ in range(2):
            page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
            expect(button(page, "Stop")).to_contain_text("score 11")
        assert button(page, "Hint").bounding_box() == hint
        tap(page, button(page, "Stop"))
        expect(scores(page)).to_have_text(["11", "0"])
        assert button(page, "Undo").bounding_box()["x"] > hint["x"] + hint["width"]


def test_a_turn_chimes_unless_it_is_muted(browser):
    with QuickTable("play --players ana,bo --seed 1") as table:
        page = open_page(browser, table.link, "bo")
        page.evaluate(COUNT_CHIMES)
        for _ in range(2):
            table.type("s")
            expect(page.locator("h1")).to_have_text("Your turn!")
            assert page.evaluate("chimes") == 1
            page.get_by_text("Rules", exact=True).tap()
            button(page, ".*A chime").tap()
            with moving_on(page):
                button(page, "Stop").tap()


def test_a_page_whose_link_is_replaced_says_so(browser):
    with QuickTable(DICE) as table:
        page = open_page(browser, table.link, "ana")
        table.type("link new")
        expect(page.get_by_role("alert")).to_contain_text("This link has run out")
        page.reload()
        expect(page.locator("h1")).to_have_text("This link has run out")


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

    with QuickTable(DICE) as table:
        page = open_page(browser, table.link)
        for name in ("ana", "Die showing 1", "Re-roll"):
            press(name)
        expect(button(page, "Stop")).to_contain_text("score 11")
        expect(button(page, "Re-roll")).to_be_focused()
        press("Stop")
        expect(scores(page)).to_have_text(["11", "0"])


def test_dice_tumble_unless_motion_is_reduced(browser):
    with QuickTable(DICE) as table:
        page = open_page(browser, table.link, "ana")
        expect(page.locator(".die").first).to_have_css("animation-name", "tumble")
        page.emulate_media(reduced_motion="reduce")
        expect(page.locator(".die").first).to_have_css("animation-name", "none")
        assert page.evaluate("document.getAnimations().length") == 0


def test_a_crowded_page_fits_keeps_names_as_text_and_asks_only_its_table(browser):
    markup = "<img src=x onerror=alert(1)>"
    names = ["W" * 40, markup, *(f"pupil{number}" for number in range(30))]
    command = "play --dice 10 --faces 100 --tuple-at 10 --target 9000 --seed 1"
    with QuickTable(command, "--players", ",".join(names)) as table:
        page = open_page(browser, table.link, size=SMALLEST_PHONE)
        expect(page.locator("#seats button")).to_have_count(32)
        assert_fits(page)
        page.get_by_role("button", name=markup).tap()
        expect(page.locator("header")).to_contain_text(f"You are {markup}")
        page.locator(".standings li").last.scroll_into_view_if_needed()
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
    with QuickTable(command) as table:
        page = open_page(browser, table.link, "ana")
        files = [each.response().body() for each in page.requests() if each.method == "GET"]
        assert len(files) >= 3
        assert sum(map(len, files)) + len(page.content().encode()) < 60_000

"""Draw docs/phones.png from real pages in a browser: `python -m docs.make_phones`."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser

from tests.harness import new_home
from tests.share.tables import SharedTable, chromium, open_page

WIDTH, HEIGHT, GAP = 360, 600, 16
DICE = "play --players ana,bo,gran --rolls 3,5,6,2,4,5,4,5,6,1,2,6"
CARDS = "arcade quaranta --players ana,bo,gran --seed 70 --first-hand 2 --play-on-opening"
MOVES_OF_CARDS = (
    "draw, lay Jc Jd / Kc Kd, discard Td, draw, pass, lay 5d 5h / Qh Qs, "
    "lay *=9c 9d 9h 9s / *=Tc Td Ts, discard 8s, take, lay 8d 8s / Ah As"
)


def picture(
    browser: Browser, command: str, moves: str, name: str, picks: list[str], scheme: str
) -> Image.Image:
    """Type the moves, and then take a seat on a phone and pick some dice or cards."""
    with new_home(), SharedTable(command) as table:
        for count, move in enumerate(moves.split(", "), start=1):
            table.type(move)
            table.wait_for("> ", times=count + 1)
        size = (WIDTH, HEIGHT)
        page = open_page(
            browser, table.link, name, size, color_scheme=scheme, reduced_motion="reduce"
        )
        for pick in picks:
            page.get_by_role("button", name=pick).tap()
        page.wait_for_selector("button:disabled", state="detached")  # New buttons rest at first.
        return Image.open(io.BytesIO(page.screenshot()))


def main() -> None:
    with chromium() as browser:
        dice = picture(browser, DICE, "s, s, s", "ana", ["showing 1", "showing 2"], "light")
        cards = picture(browser, CARDS, MOVES_OF_CARDS, "gran", ["jack of hearts"], "dark")
    both = Image.new("RGB", (2 * WIDTH + 3 * GAP, HEIGHT + 2 * GAP), "#8b93a1")
    both.paste(dice, (GAP, GAP))
    both.paste(cards, (WIDTH + 2 * GAP, GAP))
    both.save(Path(__file__).with_name("phones.png"), optimize=True)


if __name__ == "__main__":
    main()

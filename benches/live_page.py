"""Opens the live page in headless Chromium, for its tests and its benchmark."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator

from playwright.sync_api import Browser, Page, sync_playwright

PHONE = (390, 720)
PROJECTOR = (1920, 1080)
# They keep the browser off the network. Playwright adds --headless and a new, empty profile.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def find_chromium() -> str | None:
    names = [os.environ.get("CHROME", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # Chromium's sandbox refuses to start as root.
        yield playwright.chromium.launch(
            executable_path=find_chromium(), args=FLAGS, chromium_sandbox=os.geteuid() != 0
        )


def control_link(output: str) -> str | None:
    """The link that page_node has printed, if it has yet."""
    found = re.search(r"To control the robots.*: (http\S+)\n", output)
    return found[1] if found else None


def open_page(browser: Browser, link: str, screen: tuple[int, int]) -> Page:
    page = browser.new_page(viewport={"width": screen[0], "height": screen[1]})
    page.set_default_timeout(60_000)
    page.goto(link)
    return page


def hold(page: Page, button: str) -> None:
    """Presses a button that needs holding, such as Abort, until it is armed, and lets go."""
    page.wait_for_selector(f"{button}:enabled:not([aria-busy=true])")
    page.hover(button)
    page.mouse.down()
    page.wait_for_selector(f"{button}.armed")
    page.mouse.up()


def tap_out(page: Page, game: str, rows: str) -> None:
    """Taps a board or a world into the form, over whatever is there."""
    names = {"R": "red", "G": "green", "B": "blue"}
    if game != "hot_spot":
        names = {"P": "pit", "W": "wumpus", "G": "gold"}
    page.select_option("#kind", game)
    if not page.is_visible("#editor"):
        page.click("#own summary")
    for y, row in enumerate(reversed(rows.split("/"))):
        for x, letter in enumerate(row):
            tile, wanted = page.locator(f"#tile-{x}-{y}"), (names.get(letter, "empty"), "start")
            while not (tile.get_attribute("aria-label") or "").endswith(wanted):
                tile.click()

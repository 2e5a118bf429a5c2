"""Drives the arena view in a browser."""

import contextlib
import math

from playwright.async_api import expect

from content.bundles.bundle import bundle_of
from ops.cli.browser_tools import add_tools
from ops.serving.server import Server
from ops.settings import Settings
from support.serving import arena, arena_bundle, http_to, until

SCALE = 0.44  # the camera's own, until it is zoomed

# Counted in pictures as well as in time, since a page that gets no CPU looks still too.
_SETTLED = """(marker) => new Promise((done) => {
  let [place, since, pictures] = ["", 0, 0];
  requestAnimationFrame(function look(now) {
    const { x, y, width, height } = marker.getBoundingClientRect();
    const middle = [x + width / 2, y + height / 2];
    if (String(middle) !== place) [place, since, pictures] = [String(middle), now, 0];
    if (++pictures > 8 && now - since > 350) done(middle);
    else requestAnimationFrame(look);
  });
})"""


@contextlib.asynccontextmanager
async def server_with_pages(loaded=None, port=0, **settings):
    """Serve the API and the pages on the test's own loop, so that the test can read matches."""
    pack, bundle = (loaded.pack, bundle_of(loaded)) if loaded else (arena(), arena_bundle())
    settings = Settings(port=port, max_load=100, transfer_timeout_s=60, **settings)
    server = Server(pack, settings, bundle, add_tools)
    url = await server.start()
    try:
        async with http_to(url, server.lobby, settings.api_key) as http:
            yield http
    finally:
        await server.stop()


class Arena:
    def __init__(self, page):
        self.page = page
        self.hero = page.get_by_role("region", name="Your hero")
        self.log = page.get_by_role("log", name="Events")
        self.refusal = page.get_by_role("alert")
        self.state = page.get_by_role("status", name="Match state")

    async def play(self, level, hero, name="Ann", bots=False):
        """Start a match from the match list, and return its id."""
        form = self.page.get_by_role("region", name="New match")
        await form.get_by_role("radio", name=level, exact=True).check()
        await form.get_by_role("radio", name=hero, exact=True).check()
        await form.get_by_label("Your name").fill(name)
        await form.get_by_label("Bots play").set_checked(bots)
        await form.get_by_role("button", name="Play").click()
        await expect(self.hero).to_be_visible()
        return self.page.url.rpartition("/")[2]

    def unit(self, id):
        return self.page.locator(f"[data-unit='{id}']")

    def skill(self, slot):
        return self.hero.locator(f"[data-slot='{slot}']")

    async def pixel(self, id, right=0, up=0):
        """Return the pixel at an offset in centimetres from a unit, once the camera is still."""
        x, y = await self.unit(id).evaluate(_SETTLED)
        return x + right * SCALE, y - up * SCALE


async def arrives(http, match, unit, at):
    """Wait until the server has the unit at the point, to within a few pixels."""
    units = http.lobby.rooms[match].match.roster.by_id
    await until(lambda: math.dist((units[unit].x, units[unit].y), at) < 15)

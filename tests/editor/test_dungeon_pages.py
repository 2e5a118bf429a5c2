"""Two browsers finish the example dungeon, with a real server and the example's own backend."""

import asyncio
import contextlib
import math
import random
import re
from urllib.parse import parse_qs

import pytest
from playwright.async_api import expect

from net import Client
from ops.bench.store_process import free_port
from support.arena_view import SCALE, Arena
from support.dungeon import DUNGEON, backend_process
from support.serving import ServerProcess, http_to, until

SECRETS = {"TICKWOOD_API_KEY": "a-key-for-the-backend", "TICKWOOD_RESULT_SECRET": "a-secret"}
MENDER_STATUE, CAMP_EXIT = (175, 800), (800, 1050)
DOORSTEP, LAIR = (2330, 1000), (2800, 1000)
# Between the hall's pillars, in line with both the store and the door.
CROSSING = (1750, 1000)
# Small, since two pages are drawn with no GPU.
VIEWPORT = {"width": 900, "height": 560}
PATIENCE_S = 300


class Player:
    """Plays by keys and mouse alone. A spectator's view stands in for the player's eyes."""

    def __init__(self, page, unit, view):
        self.page, self.unit, self.view = page, unit, view
        self.arena = Arena(page)
        self.down = set()
        self.random = random.Random(unit)
        self.stood_at, self.stood_since = None, 0

    @property
    def hero(self):
        return self.view.entities[self.unit]

    def offset_to(self, point):
        x, y = self.view.position(self.hero)
        return point[0] - x, point[1] - y

    async def hold(self, keys):
        for key in self.down - keys:
            await self.page.keyboard.up(key)
        for key in keys - self.down:
            await self.page.keyboard.down(key)
        self.down = keys

    async def step_towards(self, point):
        east, north = self.offset_to(point)
        ways = {"d": east, "a": -east, "w": north, "s": -north}
        keys = {key for key, gap in ways.items() if gap > 45}
        if not keys or self.stood_at != self.view.position(self.hero):
            self.stood_at, self.stood_since = self.view.position(self.hero), self.view.tick
        # Steering finds no way round a body or a pillar.
        is_stuck = self.view.tick - self.stood_since > 30
        sideways = "ws" if abs(east) > abs(north) else "ad"
        await self.hold({self.random.choice(sideways)} if is_stuck else keys)
        if is_stuck:
            await asyncio.sleep(0.2)
            await self.hold(set())
        elif math.hypot(east, north) < 250:
            # Only a tap, or a slow page would overshoot.
            await asyncio.sleep(0.08)
            await self.hold(set())
        await asyncio.sleep(0.05)

    async def walk(self, point, is_done):
        self.stood_at = None  # a pause between two walks is no reason to step aside
        while not is_done():
            await self.step_towards(point)
        await self.hold(set())

    async def aim_at(self, point):
        east, north = self.offset_to(point)
        scale = min(SCALE, 100 / max(1, math.hypot(east, north)))
        x, y = VIEWPORT["width"] / 2, VIEWPORT["height"] / 2
        await self.page.mouse.move(x + east * scale, y - north * scale)

    def monsters(self):
        return [unit for unit in self.view.units() if unit.team == 2 and unit.alive]

    async def fight(self, post, is_done):
        """Keep to a post with the left button down, and aim at the nearest monster."""
        await self.aim_at(post)
        await self.page.mouse.down()
        while not is_done():
            if places := [self.view.position(unit) for unit in self.monsters()]:
                await self.aim_at(min(places, key=lambda at: math.hypot(*self.offset_to(at))))
            if math.hypot(*self.offset_to(post)) > 250:
                await self.step_towards(post)
            else:
                await self.hold(set())
                await asyncio.sleep(0.1)
        await self.hold(set())
        await self.page.mouse.up()


async def finish_together(ada, bo, shoot):
    view = ada.view

    def has_key(player):
        return "forge_key" in player.hero.items

    def is_open():
        return view.keys["phase"] > 0

    def is_over():
        return view.keys["rooms_cleared"] == 3

    await ada.walk(MENDER_STATUE, lambda: ada.hero.kind == "mender")
    await expect(ada.arena.hero.get_by_role("button", name="Icicle")).to_be_visible()
    await shoot("dungeon-camp")
    # East first, clear of the other statues.
    await ada.walk((500, 800), lambda: view.position(ada.hero)[0] > 400)

    def is_drawing():
        return any(each.buff == "drawing" for each in bo.hero.buffs.values())

    await bo.aim_at(CAMP_EXIT)
    await bo.page.mouse.down(button="right")
    await until(is_drawing)
    await bo.page.mouse.up(button="right")
    await until(lambda: not is_drawing())
    await asyncio.gather(
        *(each.walk(CAMP_EXIT, lambda: view.position(ada.hero)[0] > 1100) for each in (ada, bo))
    )

    await shoot("dungeon-hall")
    posts = {ada: (1700, 1080), bo: (1820, 950)}
    await asyncio.gather(
        *(each.fight(at, lambda: view.keys["rooms_cleared"] == 2) for each, at in posts.items())
    )
    await expect(ada.page.get_by_role("group", name="Level keys")).to_contain_text("Rooms cleared2")
    await shoot("dungeon-key")

    # A hero who takes the key beside the door uses it at once.
    while not (has_key(ada) or has_key(bo) or is_open()):
        for key in [each for each in view.entities.values() if each.kind == "forge_key"]:
            await bo.step_towards(view.position(key))
        await asyncio.sleep(0.01)
    carrier, other = (ada, bo) if has_key(ada) else (bo, ada)
    await bo.hold(set())

    # The backend's gift has come on top of Ada's one potion, in her second slot.
    await until(lambda: ada.hero.items.count("potion") >= 2)
    await ada.page.keyboard.press("2")
    await expect(ada.page.get_by_role("group", name="Hero keys")).to_contain_text("Potions drunk1")

    await carrier.walk(CROSSING, lambda: is_open() or abs(carrier.offset_to(CROSSING)[1]) < 120)
    await asyncio.gather(
        carrier.walk(DOORSTEP, is_open),
        other.walk((2100, 1000), is_open),
    )

    await asyncio.gather(*(each.fight(LAIR, lambda: view.keys["phase"] == 3) for each in (ada, bo)))
    await shoot("dungeon-golem")
    await asyncio.gather(ada.fight(LAIR, is_over), bo.fight(LAIR, is_over))


@pytest.mark.slow
async def test_two_browsers_finish_and_the_backend_gets_each_players_figures(page, browser, shoot):
    port = free_port()
    flags = ("--pack", str(DUNGEON), "--result-url", f"http://127.0.0.1:{port}/")
    easy = ("--difficulty", "0.06", "--waves", "1")
    async with contextlib.AsyncExitStack() as stack, asyncio.timeout(PATIENCE_S):
        server = stack.enter_context(ServerProcess(*flags, **SECRETS))
        backend = await stack.enter_async_context(
            backend_process(server.url, port, "Ada", "Bo", *easy, **SECRETS)
        )
        lines = [(await backend.stdout.readline()).decode().strip() for _ in range(2)]
        links = dict(line.split(": ") for line in lines)
        match = parse_qs(links["Ada"].partition("?")[2])["url"][0].rpartition("/")[2]
        key = SECRETS["TICKWOOD_API_KEY"]
        eyes = await Client.join(
            server.url, match=match, spectator=True, cues="server", api_key=key
        )
        await stack.enter_async_context(eyes)

        second = await stack.enter_async_context(await browser.new_context(viewport=VIEWPORT))
        ada, bo = Player(page, 1, eyes.view), Player(await second.new_page(), 2, eyes.view)
        await page.set_viewport_size(VIEWPORT)
        await page.goto(links["Ada"])
        await expect(ada.arena.state).to_have_text("Waiting for the players")
        await bo.page.goto(links["Bo"])
        await expect(ada.arena.hero.get_by_role("listitem", name="Whetstone")).to_be_visible()
        await expect(bo.arena.hero.get_by_role("listitem", name="Ember Charm")).to_be_visible()

        await finish_together(ada, bo, shoot)

        for each in (ada, bo):
            await expect(each.page.get_by_role("region", name="Victory")).to_be_visible()
        await shoot("dungeon-victory")
        gift, outcome, *figures = (await backend.stdout.read()).decode().splitlines()
        assert await backend.wait() == 0
        async with http_to(server.url, key=key) as http:
            _, ended = await http.call("GET", f"/v1/matches/{match}")

    assert gift == "The hall is cleared. Sent everyone a potion."
    assert re.fullmatch(r"victory after \d+ s, with 3 of 3 rooms cleared", outcome)
    slain = [each.hero.keys["slain"] for each in (ada, bo)]
    damage = [seat["damage_dealt"] for seat in ended["seats"][:2]]
    deaths = [seat["deaths"] for seat in ended["seats"][:2]]
    # On a slow machine a player may brush another statue on the way out.
    kinds = [each.hero.kind for each in (ada, bo)]
    assert sum(slain) >= 6
    assert min(damage) > 0
    assert figures == [
        f"Ada the {kinds[0]}: slain {slain[0]:g}, damage {damage[0]:.0f}, potions drunk 1,"
        f" deaths {deaths[0]}",
        f"Bo the {kinds[1]}: slain {slain[1]:g}, damage {damage[1]:.0f}, potions drunk 0,"
        f" deaths {deaths[1]}",
    ]

"""A browser plays the dungeon over a bad network, and is stunned, knocked back and refused."""

import json
import re

import pytest
from playwright.async_api import expect

from content.loading.loader import load
from sim import Command
from support.arena_view import Arena, server_with_pages
from support.dungeon import DUNGEON
from support.serving import until

# No monster of the dungeon stuns or knocks.
MISHAPS = """
- {kind: buff, id: dazed, duration_ms: 900, effects: [{type: bind_state, state: stunned}]}
- {kind: tree, id: stun, tree: {type: add_buff, target: players(), buff: dazed}}
- kind: tree
  id: knock
  tree: {type: knock, target: players(), away_from: [-3000, 600], distance: 900, ms: 600}
"""

# Notes, for each picture, where the hero is drawn; and what the client says meanwhile.
WATCH = """(stage) => {
  let fiber = stage[Object.keys(stage).find((key) => key.startsWith("__reactFiber"))];
  while (!fiber.memoizedProps?.session) fiber = fiber.return;
  const { client } = fiber.memoizedProps.session;
  const { view } = client;
  const drawn = () => view.position(view.hero, client.now());
  window.seen = { places: [], corrections: [], takenBack: [], keys: [], tick: () => view.tick };
  let confirmed = view.seq;
  client.on("reconciled", ({ seq, distance, snapped }) => {
    seen.corrections.push({ ms: performance.now(), distance, snapped, confirms: seq > confirmed });
    confirmed = seq;
  });
  client.on("cast_taken_back", ({ reason }) => seen.takenBack.push(reason));
  addEventListener("keydown", () => {
    const [from, seq] = [drawn(), view.seq];
    setTimeout(() => seen.keys.push({ from, to: drawn(), isAnswered: view.seq > seq }), 16);
  }, { capture: true });
  requestAnimationFrame(function look() {
    seen.places.push([performance.now(), ...drawn()]);
    requestAnimationFrame(look);
  });
}"""


@pytest.mark.slow
@pytest.mark.interpreted
async def test_the_hero_answers_at_once_keeps_out_of_walls_and_is_corrected_only_with_cause(
    page, shoot, tmp_path
):
    (tmp_path / "pack.yaml").write_text(
        json.dumps({"kind": "pack", "id": "rough", "format": 1, "extends": str(DUNGEON)})
    )
    (tmp_path / "mishaps.yaml").write_text(MISHAPS)
    async with server_with_pages(load(tmp_path)) as http:
        await page.set_viewport_size({"width": 900, "height": 560})
        await page.goto(http.url)
        arena = Arena(page)
        room = http.lobby.rooms[await arena.play("The Cold Forge", "Knight")]
        hero = room.match.seats[0].hero

        await page.get_by_role("button", name="Network").click()
        await page.get_by_label("Delay").fill("150")
        await page.get_by_label("Jitter").fill("30")
        slow = page.get_by_role("button", name=re.compile(r"Network: (1[2-9]|[2-9]\d|\d{3})\d ms"))
        await expect(slow).to_be_visible()
        await shoot("prediction-setting")
        await slow.click()
        stage = page.get_by_role("group", name="Stage")
        await stage.focus()
        await stage.evaluate(WATCH)
        mishaps = []

        def suffer(tree):
            room._commands.add(Command("run", name=f"tree:{tree}/tree#tree"))

        async def mishap(begin, is_on):
            began = await page.evaluate("performance.now()")
            await begin()
            await until(is_on)
            await page.wait_for_function("(tick) => seen.tick() >= tick", arg=room.match.clock.now)
            await shoot(f"prediction-{begin.__name__}")
            await until(lambda: not is_on())
            await page.wait_for_function("(tick) => seen.tick() > tick", arg=room.match.ticks)
            mishaps.append((began, await page.evaluate("performance.now()")))

        async def walk(keys, is_done):
            for key in keys:
                await page.keyboard.down(key)
            await until(is_done)
            for key in keys:
                await page.keyboard.up(key)

        async def stun():
            suffer("stun")

        async def knock():
            suffer("knock")

        async def roll_into_a_stun():
            submit = room.orders.submit

            def stun_first(reservation, command, tick):
                if command.kind == "cast":
                    suffer("stun")
                submit(reservation, command, tick)

            room.orders.submit = stun_first
            await page.keyboard.press("Space")

        def is_standing():
            return hero.motion is None

        # Into the camp's south-east corner, and then west along its wall.
        await walk("sd", lambda: hero.orders.is_steering_put_off())
        await page.keyboard.down("a")
        await page.keyboard.down("s")
        await until(lambda: hero.x < 700)
        await mishap(stun, lambda: hero.states != 0)
        await page.keyboard.up("a")
        await page.keyboard.up("s")
        await until(is_standing)
        # The knock is longer than the way to the east wall.
        await mishap(knock, lambda: not is_standing())
        await page.keyboard.down("a")
        await until(lambda: not is_standing())
        await mishap(roll_into_a_stun, lambda: hero.states != 0)
        await page.keyboard.up("a")
        await until(is_standing)

        at_rest = "([x, y]) => Math.hypot(seen.places.at(-1)[1] - x, seen.places.at(-1)[2] - y) < 1"
        await page.wait_for_function(at_rest, arg=[hero.x, hero.y])
        seen = await page.evaluate("({ ...seen, tick: 0 })")

    first = seen["keys"][0]
    assert first["to"][1] < first["from"][1]
    assert not first["isAnswered"]
    assert seen["takenBack"] == ["disabled"]
    terrain = room.match.terrain
    assert len(seen["places"]) > 20
    assert all(terrain.is_walkable(x, y, hero.clearance / 2 - 1) for _, x, y in seen["places"])
    # On a busy machine an order can be late, which is a cause too.
    uncaused = [
        each
        for each in seen["corrections"]
        if not each["confirms"] and not any(start <= each["ms"] <= end for start, end in mishaps)
    ]
    assert [each for each in uncaused if each["distance"] > 15] == []

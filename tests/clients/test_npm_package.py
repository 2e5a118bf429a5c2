"""Packs the TypeScript client, installs it in an empty folder, and plays the docs' examples."""

import asyncio
import json
import re
import shutil
import subprocess

import pytest

from support.browser import browser, page  # noqa: F401
from support.nodejs import CLIENT, MODULES, ROOT, node_process, require_node, said
from support.transfers import server_for

pytestmark = [pytest.mark.browser, pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]

EXAMPLES = {
    "player.mjs": ROOT / "docs/programmers/typescript-client.md",
    "walker.mjs": CLIENT / "README.md",
}
NODE_MAIN = """
import { play } from "./player.mjs";
import { walk } from "./walker.mjs";
const seat = JSON.parse(process.argv[2]);
console.log(JSON.stringify([await play(seat), await walk(seat)]));
"""
PAGE = """<!doctype html>
<script type="module">
  import { play } from "./player.mjs";
  const seat = JSON.parse(decodeURIComponent(location.hash.slice(1)));
  document.body.textContent = await play(seat).catch(String);
</script>
<body></body>
"""
VITE_MAIN = f"""
import {{ createServer }} from {json.dumps(str(MODULES / "vite/dist/node/index.js"))};
const vite = await createServer({{ logLevel: "error", server: {{ host: "127.0.0.1", port: 0 }} }});
await vite.listen();
console.log(JSON.stringify(vite.resolvedUrls.local[0]));
"""


def npm(folder, *arguments):
    command = ["npm", *map(str, arguments), "--offline", "--no-audit", "--no-fund"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """Make a folder that has the packed client installed, and the examples.

    The compiler and the dependencies come from the repository's own, since tests have no network.
    """
    require_node()
    source, game = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("game")
    ignored = shutil.ignore_patterns("node_modules", "dist", "*.tgz")
    shutil.copytree(CLIENT, source, ignore=ignored, dirs_exist_ok=True)
    (source / "node_modules/.bin").mkdir(parents=True)
    for name in ("typescript", ".bin/tsc"):
        (source / "node_modules" / name).symlink_to(MODULES / name)
    npm(source, "pack")
    [packed] = source.glob("*.tgz")
    dependencies = json.loads((CLIENT / "package.json").read_text())["dependencies"]
    for name in dependencies:
        shutil.copytree(MODULES / name, game / "node_modules" / name)
    (game / "package.json").write_text("{}")
    npm(game, "install", packed)
    for name, doc in EXAMPLES.items():
        (game / name).write_text(re.findall(r"```js\n(.*?)```", doc.read_text(), re.S)[0])
    return game


async def test_the_package_plays_from_plain_node(game):
    installed = game / "node_modules/@tickwood/client"
    files = {path.relative_to(installed).as_posix() for path in installed.rglob("*")}
    assert {"README.md", "dist/index.d.ts"} <= files
    assert not [name for name in files if ".test." in name]
    assert (installed / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()
    (game / "main.mjs").write_text(NODE_MAIN)
    async with server_for() as http:
        seat = await http.seat(await http.match("duel"), hero="reaver")
        async with node_process(game, "main.mjs", json.dumps(seat)) as player:
            assert await said(player) == ["Sweep dealt 114", [-200, 100]]
            assert await asyncio.wait_for(player.wait(), 60) == 0


async def test_the_manuals_script_takes_a_seat_and_plays(game):
    script = re.findall(r"```js\n(.*?)```", EXAMPLES["player.mjs"].read_text(), re.S)[1]
    async with server_for() as http:
        (game / "try.mjs").write_text(script.replace("http://127.0.0.1:7777", http.url))
        async with node_process(game, "try.mjs") as player:
            assert await asyncio.wait_for(player.stdout.readline(), 60) == b"Sweep dealt 114\n"


async def test_the_package_plays_from_a_vite_page_on_another_port(game, page):  # noqa: F811
    (game / "index.html").write_text(PAGE)
    (game / "vite.mjs").write_text(VITE_MAIN)
    async with server_for() as http, node_process(game, "vite.mjs") as vite:
        seat = await http.seat(await http.match("duel"), hero="reaver")
        await page.goto(f"{await said(vite)}#{json.dumps(seat)}", timeout=60_000)
        await page.wait_for_function("document.body.textContent.trim()", timeout=60_000)
        assert await page.text_content("body") == "Sweep dealt 114"

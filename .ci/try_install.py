"""Serves and plays with the Tickwood that is installed beside the Python that runs this.

Usage: python try_install.py compiled|interpreted
"""

import json
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

TICKWOOD = str(Path(sys.executable).with_name("tickwood"))


def output_of(*arguments: str) -> str:
    return subprocess.check_output([TICKWOOD, *arguments], text=True, timeout=120)


def main(build: str) -> None:
    version = output_of("--version")
    assert build in version, version
    serve = [TICKWOOD, "serve", "--demo", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            lines = map(json.loads, server.stdout)
            url = next(line["url"] for line in lines if line["event"] == "serving")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            direct.open(f"{url}/healthz", timeout=10).close()
            with direct.open(url, timeout=10) as home:
                script = re.search(r'src="\./(assets/[^"]+)"', home.read().decode())
            assert script, "the wheel has no pages"
            direct.open(f"{url}/{script[1]}", timeout=10).close()
            played = output_of("client", url, "--level", "duel", "--seconds", "4", "--json")
            server.terminate()
            assert server.wait(30) == 0
        finally:
            server.kill()
    events = {json.loads(line)["event"] for line in played.splitlines()}
    assert {"skill_cast", "damage"} <= events, events
    print(f"{version.strip()}: served, and a client saw {', '.join(sorted(events))}")


if __name__ == "__main__":
    main(sys.argv[1])

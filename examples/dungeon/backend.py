"""Runs one match of the dungeon as a game's backend would, with the standard library alone.

It makes the match with each player's loadout, prints their links, sends a gift once the hall is
cleared, and prints the figures of the signed result. See docs/designers/dungeon.md.
"""

import argparse
import hmac
import json
import os
import queue
import sys
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]

# A real backend reads these from its database.
LOADOUTS = {
    "Ada": ["whetstone", "whetstone", "potion"],
    "Bo": ["ember_charm", "potion", "potion"],
}
NEWCOMER_LOADOUT = ["potion"]

MAX_RESULT_BYTES = 1_000_000
MAX_RESULT_AGE_S = 300
SERVER_START_S = 20


def call(server: str, path: str, body: Json | None = None) -> Json:
    """Call the server's API: a POST with a body, and otherwise a GET."""
    request = urllib.request.Request(server + path, json.dumps(body).encode() if body else None)
    if key := os.environ.get("TICKWOOD_API_KEY"):
        request.add_header("Authorization", f"Bearer {key}")
    with urllib.request.urlopen(request, timeout=30) as response:
        answer: Json = json.load(response)
    return answer


def wait_for_server(server: str) -> None:
    """Wait for a server that was started a moment ago, and does not listen yet."""
    for waited_s in range(SERVER_START_S):
        try:
            call(server, "/v1/levels")
            return
        except urllib.error.URLError as error:
            if not isinstance(error.reason, ConnectionRefusedError):
                raise
        if waited_s == 0:
            print(f"Waiting for the server at {server}", flush=True)
        time.sleep(1)


def is_genuine(secret: str, timestamp: str, signature: str, body: bytes) -> bool:
    """Tell whether the server signed this body, and recently."""
    digest = hmac.digest(secret.encode(), f"{timestamp}.".encode() + body, "sha256")
    is_signed = hmac.compare_digest(signature.encode(), f"sha256={digest.hex()}".encode())
    return is_signed and abs(time.time() - int(timestamp)) < MAX_RESULT_AGE_S


def receive_results(port: int, secret: str) -> queue.Queue[Json]:
    """Listen for the server's webhook, and return the queue that gets each genuine result."""
    results: queue.Queue[Json] = queue.Queue()

    class Webhook(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            body = self.rfile.read(min(int(length), MAX_RESULT_BYTES) if length.isdecimal() else 0)
            timestamp = self.headers.get("Tickwood-Timestamp", "")
            is_good = is_genuine(
                secret, timestamp, self.headers.get("Tickwood-Signature", ""), body
            )
            self.send_response(204 if is_good else 401)
            self.end_headers()
            if is_good:
                results.put(json.loads(body))
            else:
                print("Refused a result: is TICKWOOD_RESULT_SECRET the server's?", file=sys.stderr)

        def log_message(self, format: str, *args: object) -> None:
            """Keep the requests out of the output."""

    listener = ThreadingHTTPServer(("127.0.0.1", port), Webhook)
    threading.Thread(target=listener.serve_forever, daemon=True).start()
    return results


def start_match(server: str, names: list[str], params: Json, bots: bool) -> str:
    """Make a match that waits for its players, print their links, and return its id."""
    seats = [
        {"name": name, "blackboard": {"loadout": LOADOUTS.get(name, NEWCOMER_LOADOUT)}}
        for name in names
    ]
    request = {"level": "forge", "params": params, "seats": seats, "bots": bots}
    match = call(server, "/v1/matches", {**request, "start": "when_ready", "ready_timeout_s": 600})
    for seat in match["seats"]:
        if "token" in seat:
            fields = {name: seat.get(name, []) for name in ("url", "token", "fallback_urls")}
            query = urllib.parse.urlencode(fields, doseq=True)
            print(f"{seat['name']}: {server}/#/play?{query}", flush=True)
    return str(match["id"])


def send_gift_after_the_hall(server: str, match: str) -> None:
    """Wait until the first room is cleared, and write the key that gives everyone a potion."""
    while (state := call(server, f"/v1/matches/{match}"))["state"] != "ended":
        if state["keys"]["rooms_cleared"] > 0:
            try:
                call(server, f"/v1/matches/{match}/keys", {"keys": {"gift": "potion"}})
                print("The hall is cleared. Sent everyone a potion.", flush=True)
            except urllib.error.HTTPError as error:
                if error.code != 409:  # the match has just ended
                    raise
            return
        time.sleep(1)


def print_result(result: Json) -> None:
    seconds = result["ticks"] // result["tick_rate"]
    rooms = result["keys"].get("rooms_cleared", 0)
    print(f"{result['reason']} after {seconds} s, with {rooms:g} of 3 rooms cleared")
    for seat in result["seats"]:
        if seat["name"]:
            keys = seat["keys"]
            print(
                f"{seat['name']} the {seat['hero']}: slain {keys['slain']:g},"
                f" damage {seat['damage_dealt']:.0f}, potions drunk {keys['potions_drunk']:g},"
                f" deaths {seat['deaths']}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", help="one to four players")
    parser.add_argument("--server", default="http://127.0.0.1:7777")
    parser.add_argument("--port", type=int, default=7800, help="that of the server's --result-url")
    parser.add_argument("--bots", action="store_true", help="bots play the other seats")
    parser.add_argument("--difficulty", type=float, default=1)
    parser.add_argument("--waves", type=int, default=5)
    options = parser.parse_args()
    secret = os.environ.get("TICKWOOD_RESULT_SECRET")
    if not secret:
        parser.error("set TICKWOOD_RESULT_SECRET, to the same text as for the server")

    server = options.server.rstrip("/")
    params = {"difficulty": options.difficulty, "waves": options.waves}
    try:
        results = receive_results(options.port, secret)
        wait_for_server(server)
        match = start_match(server, options.names, params, options.bots)
        send_gift_after_the_hall(server, match)
    except urllib.error.HTTPError as error:
        sys.exit(f"The server refused: {error.read().decode()}")
    except OSError as error:
        sys.exit(f"Cannot reach {server}, or listen on port {options.port}: {error}")
    # Results that the server could not deliver earlier arrive too.
    while (result := results.get())["id"] != match:
        pass
    print_result(result)


if __name__ == "__main__":
    main()

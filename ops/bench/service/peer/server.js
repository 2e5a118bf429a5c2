// Colyseus doing state sync alone, in its cheapest way: one timer a room, and one view a team.
// It prints its address, and then its counts for each line that it reads.
import process from "node:process";
import { createInterface } from "node:readline";
import { Room, Server } from "@colyseus/core";
import { Encoder, schema, StateView, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const UNITS = 100;
const SEEN = 60;
const RATE = 30;
const PATCH_RATE = Number(process.argv[2]);
const STEP_CM = 11;
// Both are spread evenly, so that each team sees its share of the changes.
const moves = (index) => index % 20 < 11; // 55 of 100
const isHurt = (index, tick) => (index + tick) % 20 === 0; // 5 of 100

Encoder.BUFFER_SIZE = 64 * 1024;
const Unit = schema({ x: t.float32(), y: t.float32(), health: t.uint16() }, "Unit");
const State = schema({ units: t.map(Unit).view() }, "State");
let ticks = 0;

class Field extends Room {
  onCreate() {
    this.state = new State();
    this.patchRate = null;
    const units = Array.from({ length: UNITS }, (_, index) => {
      const unit = new Unit({ x: index * 100.5, y: index * 50.5, health: 60000 });
      this.state.units.set(String(index), unit);
      return unit;
    });
    this.views = [units.slice(0, SEEN), units.slice(-SEEN)].map((seen) => {
      const view = new StateView();
      seen.forEach((unit) => view.add(unit));
      return view;
    });
    let tick = 0;
    this.setTimestep(() => {
      tick += 1;
      for (let index = 0; index < UNITS; index += 1) {
        if (moves(index)) {
          units[index].x += STEP_CM * 0.6;
          units[index].y += STEP_CM * 0.8;
        }
        if (isHurt(index, tick)) units[index].health -= 1;
      }
      if ((tick * PATCH_RATE) % RATE < PATCH_RATE) this.broadcastPatch();
      ticks += 1;
    }, 1000 / RATE);
  }

  onJoin(client) {
    client.view = this.views[this.clients.length % 2];
  }
}

const say = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);
const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("field", Field);
await server.listen(0, "127.0.0.1");
say({ url: `http://127.0.0.1:${transport.server.address().port}` });
for await (const line of createInterface({ input: process.stdin })) {
  const { user, system } = process.cpuUsage();
  if (line) say({ ticks, cpu_s: (user + system) / 1e6 });
}
process.exit();

// Colyseus' own clients. Usage: node clients.js URL ROOMS CLIENTS
// It prints a line once all are in, and then its counts for each line that it reads.
import process from "node:process";
import { createInterface } from "node:readline";
import { Client } from "@colyseus/sdk";

const [url, roomCount, clientCount] = process.argv.slice(2);
const client = new Client(url);
const seats = [];
let bytes = 0;

for (let made = 0; made < Number(roomCount); made += 1) {
  const first = await client.create("field");
  seats.push(first);
  for (let seated = 1; seated < Number(clientCount); seated += 1) {
    seats.push(await client.joinById(first.roomId));
  }
}
for (const seat of seats) {
  seat.connection.transport.ws.addEventListener("message", ({ data }) => {
    bytes += data.byteLength;
  });
}

const say = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);
say({ clients: seats.length });
for await (const line of createInterface({ input: process.stdin })) {
  const seen = Math.min(...seats.map((seat) => seat.state.units?.size ?? 0));
  if (line) say({ bytes, fewest_units_seen: seen });
}
process.exit();

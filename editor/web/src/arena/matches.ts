/** The HTTP API's match types, and the seats that this tab holds in matches. */

import type { Description, Seat as ClientSeat, SeatResult } from "@tickwood/client";
import { api, request } from "../shell/http";

export interface Match {
  id: string;
  level: string;
  bots: boolean;
  tick: number;
  tick_rate: number;
  state: "waiting" | "running" | "paused" | "ended";
  seats: SeatResult[];
  result: Outcome | null;
}

export interface Outcome {
  reason: string;
  winner: number | null;
  error: string | null;
  /** The level's `result` keys, if it has any. */
  keys?: Record<string, unknown>;
}

export interface Result extends Outcome, Pick<Match, "id" | "level" | "tick_rate" | "seats"> {
  seq: number;
  ticks: number;
}

export interface LevelSummary {
  id: string;
  describe: Description;
  seats: { unit: number; team: number }[];
  heroes: string[];
}

export interface Hero {
  id: string;
  describe: Description;
  skills: Record<string, { describe: Description }>;
}

export interface Seat extends ClientSeat {
  id: string;
  /** The seat's unit; null for a spectator. */
  unit: number | null;
}

export type SeatRequest = { name: string; hero?: string; spectator?: boolean };

export const matchPath = (match: string) => `v1/matches/${encodeURIComponent(match)}`;

// Seats are stored per tab: two tabs with one token would take the seat from each other.
const seatStorageKey = (match: string) => `tickwood.seat.${match}`;

export function storedSeat(match: string): Seat | null {
  try {
    return JSON.parse(sessionStorage.getItem(seatStorageKey(match)) ?? "null");
  } catch {
    return null;
  }
}

/** Tells whether this tab holds a player's seat in a match, rather than a spectator's or none. */
export function isPlayerIn(match: string): boolean {
  return typeof storedSeat(match)?.unit === "number";
}

export function storeSeat(match: string, seat: Seat | null): void {
  if (seat) sessionStorage.setItem(seatStorageKey(match), JSON.stringify(seat));
  else sessionStorage.removeItem(seatStorageKey(match));
}

/** Takes a seat in a match, and stores it for this tab. */
export async function takeSeat(match: string, seatRequest: SeatRequest): Promise<Seat> {
  const { id, url, fallback_urls, token, unit } = await api<Seat>(`${matchPath(match)}/seats`, {
    body: seatRequest,
  });
  const seat = { id, url, fallback_urls, token, unit };
  storeSeat(match, seat);
  return seat;
}

/** Releases this tab's seat in a match, if it holds one. */
export async function leaveSeat(match: string): Promise<void> {
  const seat = storedSeat(match);
  storeSeat(match, null);
  // If the request fails, the seat is released when its time is up.
  if (seat)
    await request(`${matchPath(match)}/seats/${seat.id}`, { method: "DELETE" }).catch(() => {});
}

const END_REASONS: Record<string, string> = {
  // The pages end a practice match this way too, and the match's replay is kept.
  deleted: "It was stopped",
  abandoned: "Its players left",
  unjoined: "Nobody came",
  error: "It failed",
  shutdown: "The server stopped",
};

export function describeReason(reason: string): string {
  return END_REASONS[reason] ?? reason.replaceAll("_", " ");
}

/** Reasons that add nothing once the winner is named. `finished` is `end_match`'s default. */
const REDUNDANT_REASONS = ["victory", "defeat", "finished"];

function describeWinner(winner: number, seats: SeatResult[]): string {
  const teams = new Set(seats.map((seat) => seat.team));
  if (teams.size !== 1) return `Team ${winner} won`;
  return teams.has(winner) ? "The players won" : "The players lost";
}

export function describeOutcome({ reason, winner }: Outcome, seats: SeatResult[]): string {
  if (winner === null) return describeReason(reason);
  const verdict = describeWinner(winner, seats);
  return REDUNDANT_REASONS.includes(reason) ? verdict : `${verdict}: ${describeReason(reason)}`;
}

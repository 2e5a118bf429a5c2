/** The arena's lobby: the form for a new match, and the lists of live and ended matches. */

import { Bug, Eye, History, Play, X } from "lucide-react";
import { useRef, useState } from "react";
import { Link, useLocation } from "wouter";
import type { SeatResult } from "@tickwood/client";
import { api, errorMessage } from "../shell/http";
import "./arena.css";
import { usePolled } from "./hooks";
import { PlaceholderIcon } from "./hud/widgets";
import "./list.css";
import { isPlayerIn, leaveSeat, matchPath, takeSeat, describeOutcome } from "./matches";
import type { Hero, Match, Result } from "./matches";
import { type MatchSettings, NewMatch, type OfferedLevel, type Player } from "./NewMatch";
import { formatClock, teamColour } from "./stage/appearance";

const SHOWN_RESULTS = 20;
const RESULTS_PAGE = 500;

async function fetchCatalog() {
  const [{ levels }, { heroes }] = await Promise.all([
    api<{ levels: OfferedLevel[] }>("v1/levels"),
    api<{ heroes: Hero[] }>("v1/heroes"),
  ]);
  return { levels, heroes };
}

/**
 * Returns the latest results, newest first.
 * The API gives the oldest first, so each poll continues where the last one stopped.
 */
function useResults(): Result[] {
  const loaded = useRef({ next: 0, results: [] as Result[] });
  async function fetchMore() {
    for (;;) {
      const path = `v1/results?limit=${RESULTS_PAGE}&after=${loaded.current.next}`;
      const { next, results } = await api<typeof loaded.current>(path);
      loaded.current = {
        next,
        results: [...loaded.current.results, ...results].slice(-SHOWN_RESULTS),
      };
      if (results.length < RESULTS_PAGE) return loaded.current.results.toReversed();
    }
  }
  return usePolled(fetchMore, null, 2000).answer ?? [];
}

function usePlayer(): [Player, (player: Player) => void] {
  const [player, setPlayer] = useState<Player>(() => ({
    name: localStorage.getItem("tickwood.name") ?? "",
    hero: localStorage.getItem("tickwood.hero") ?? "",
  }));
  function savePlayer(player: Player) {
    localStorage.setItem("tickwood.name", player.name);
    localStorage.setItem("tickwood.hero", player.hero);
    setPlayer(player);
  }
  return [player, savePlayer];
}

function Lineup({ seats, heroes }: { seats: SeatResult[]; heroes: Hero[] }) {
  const players = seats.filter((seat) => seat.controller === "player").map((seat) => seat.name);
  return (
    <div className="arena-lineup">
      <div>
        {seats.map(({ unit, team, hero }) => {
          const name = heroes.find((each) => each.id === hero)?.describe.name ?? hero;
          return (
            <span key={unit} title={name ?? "An empty seat"} data-empty={!name}>
              <PlaceholderIcon id={hero ?? ""} name={name ?? "?"} ring={teamColour(team)} />
            </span>
          );
        })}
      </div>
      {players.length > 0 && <span className="muted">{players.join(", ")}</span>}
    </div>
  );
}

export default function MatchList() {
  const [, navigate] = useLocation();
  const [player, setPlayer] = usePlayer();
  const [isBusy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState<{ form?: string; list?: string }>({});
  const list = usePolled(() => api<{ matches: Match[] }>("v1/matches"), isBusy, 1000);
  // It is fetched at once when an outage ends.
  const catalog = usePolled(fetchCatalog, !list.failure, 5000).answer;
  const results = useResults();
  const { levels = [], heroes = [] } = catalog ?? {};
  const matches = list.answer?.matches.filter((match) => match.state !== "ended");
  const levelOf = (id: string) => levels.find((level) => level.id === id);

  async function attempt(action: () => Promise<unknown>, from: "form" | "list" = "list") {
    setBusy(true);
    setRefusal({});
    await action().catch((error) => setRefusal({ [from]: errorMessage(error) }));
    setBusy(false);
  }

  async function play({ id, level }: Match) {
    const hero = levelOf(level)?.heroes.includes(player.hero) ? player.hero : undefined;
    await leaveSeat(id);
    await takeSeat(id, { name: player.name.trim() || "Player", hero });
    navigate(`/match/${id}`);
  }

  async function createMatch(settings: MatchSettings, isPlayed: boolean) {
    const match = await api<Match>("v1/matches", { body: settings });
    if (!isPlayed) return navigate(`/match/${match.id}`);
    try {
      await play(match);
    } catch (error) {
      // The match was made for this player alone. If this fails too, it ends as unjoined.
      await api(matchPath(match.id), { method: "DELETE" }).catch(() => {});
      throw error;
    }
  }

  function end({ id }: Match) {
    if (!confirm(`End match ${id} for everyone in it?`)) return;
    void attempt(() => api(matchPath(id), { method: "DELETE" }));
  }

  const title = ({ id, level }: Match | Result) => (
    <div className="arena-title">
      <strong>{levelOf(level)?.describe.name ?? level}</strong>
      <code className="muted">{id}</code>
    </div>
  );
  return (
    <div className="arena-lobby">
      <div>
        {catalog && (
          <NewMatch
            {...{ levels, heroes, player, isBusy }}
            refusal={refusal.form ?? ""}
            onPlayer={setPlayer}
            onCreate={(...settings) => attempt(() => createMatch(...settings), "form")}
          />
        )}
      </div>
      <div>
        {(refusal.list || list.failure) && (
          <p className="notice error" role="alert">
            {refusal.list || list.failure}
          </p>
        )}
        <h1>Live matches</h1>
        {matches?.length === 0 && (
          <p className="arena-empty">
            No match is running. Make one, and play it or watch the bots.
          </p>
        )}
        <ul className="arena-matches" aria-label="Live matches">
          {matches?.map((match) => {
            const isSeated = isPlayerIn(match.id);
            const isFull = match.seats.every((seat) => seat.controller === "player");
            return (
              <li key={match.id} className="panel">
                {title(match)}
                <div className="arena-title">
                  <span className="arena-badge" data-state={match.state}>
                    {match.state}
                  </span>
                  <time className="muted">{formatClock(match.tick / match.tick_rate)}</time>
                </div>
                <Lineup seats={match.seats} heroes={heroes} />
                <div className="row">
                  <Link
                    className={isSeated ? "button primary" : "button"}
                    href={`/match/${match.id}`}
                  >
                    {isSeated ? <Play size={14} /> : <Eye size={14} />}
                    {isSeated ? "Return" : "Watch"}
                  </Link>
                  {!isSeated && (
                    <button disabled={isBusy || isFull} onClick={() => attempt(() => play(match))}>
                      <Play size={14} /> Play
                    </button>
                  )}
                  <a className="button" href={`#/debug/match/${match.id}`}>
                    <Bug size={14} /> Debug
                  </a>
                  <button
                    className="quiet"
                    aria-label="End"
                    title="End the match"
                    disabled={isBusy}
                    onClick={() => end(match)}
                  >
                    <X size={14} />
                  </button>
                </div>
              </li>
            );
          })}
        </ul>
        {results.length > 0 && <h1>Ended matches</h1>}
        <ul className="arena-matches" aria-label="Ended matches">
          {results.map((result) => (
            <li key={result.seq} className="panel">
              {title(result)}
              <div className="arena-title">
                <span
                  style={{ color: result.winner === null ? undefined : teamColour(result.winner) }}
                >
                  {describeOutcome(result, result.seats)}
                </span>
                <time className="muted">{formatClock(result.ticks / result.tick_rate)}</time>
              </div>
              <Lineup seats={result.seats} heroes={heroes} />
              <div className="row">
                <Link className="button" href={`/match/${result.id}`}>
                  Result
                </Link>
                <a className="button" href={`#/debug/replay/${result.id}`}>
                  <History size={14} /> Replay
                </a>
              </div>
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}

/** All that is laid over the stage. It renders a few times a second, and never for a picture. */

import { CircleHelp, LocateFixed, ScrollText, Trophy } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import type { Content } from "../../../client";
import { api } from "../../shell/http";
import type { Controls } from "../controls";
import { useAsked, useBeat } from "../hooks";
import { type Match, pathOf } from "../matches";
import type { Session } from "../session";
import { EventLog } from "../stage/EventLog";
import { HeroBar } from "./HeroBar";
import "./hud.css";
import "./hero.css";
import { News, Objectives, Prompts } from "./Prompts";
import { Roster, UnitCard } from "./Roster";
import { Scoreboard } from "./Scoreboard";
import { Help, Sheet, Shop } from "./Sheets";

interface Props {
  match: string;
  session: Session;
  content: Content;
  controls?: Controls;
  selected: number | null;
  onSelect: (unit: number | null) => void;
}

type Panel = "Shop" | "Scoreboard" | "Controls";

const BEAT_MS = 100;
const HINT_MS = 12_000;

function keyOf(event: KeyboardEvent): string {
  // By its place for a keyboard with no Latin letters.
  const letter = /^Key([A-Z])$/.exec(event.code)?.[1];
  const key = letter && /^[^\0-\x7f]$/.test(event.key) ? letter : event.key;
  return key === " " ? "space" : key.toLowerCase();
}

export function Hud({ match, session, content, controls, selected, onSelect }: Props) {
  const { client, camera, scene } = session;
  const { view } = client;
  const [panel, setPanel] = useState<Panel>();
  const [hasLog, setHasLog] = useState(false);
  const [hasHint, setHasHint] = useState(true);
  useBeat(BEAT_MS);
  // The score counts what happened in the fog too, so no frame carries it.
  const { answer, failure } = useAsked(
    () => api<Match>(pathOf(match)),
    session.scoreNews,
    panel === "Scoreboard" ? 2000 : undefined,
  );

  const hasShop = !!controls && Object.keys(content.level.items).length > 0;
  const toggle = (wanted: Panel) => setPanel(panel === wanted ? undefined : wanted);
  const follow = () => camera.follow(view.you ?? selected);

  const keyDown = useEffectEvent((event: KeyboardEvent) => {
    const key = keyOf(event);
    const target = event.target as Element;
    if (event.ctrlKey || event.metaKey || event.altKey || client.status === "ended") return;
    if (target.closest("input, select, textarea")) return;
    if (target.closest("button, a") && (key === "space" || key === "enter")) {
      if (!controls?.aiming) return;
    }
    if (event.repeat) return;
    if (!controls?.keyDown(key, event.shiftKey)) {
      if (key === "space") follow();
      else if (key === "p" && hasShop) toggle("Shop");
      else if (key === "o") toggle("Scoreboard");
      else if (key === "h") toggle("Controls");
      else if (key === "l") setHasLog(!hasLog);
      else if (key === "escape" && panel) setPanel(undefined);
      else return;
    }
    event.preventDefault();
    event.stopPropagation();
  });
  const keyUp = useEffectEvent((event: KeyboardEvent) => controls?.keyUp(keyOf(event)));
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("keydown", (event) => keyDown(event), options);
    addEventListener("keyup", (event) => keyUp(event), options);
    const timer = setTimeout(() => setHasHint(false), HINT_MS);
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, []);

  const shown = { content, tick: client.now(), rate: view.tick_rate };
  const chosen = view.entities.get(selected ?? 0);
  const watched = [selected, camera.follows].find((id) => view.seats.has(id ?? 0));
  const hero = view.entities.get(view.you ?? watched ?? 0);
  const own = controls && {
    controls,
    order: session.order.bind(session),
    openShop: () => toggle("Shop"),
  };
  const tool = (label: string, key: string, icon: ReactNode, isOn: boolean, act: () => void) => (
    <button aria-label={label} title={`${label} (${key})`} aria-pressed={isOn} onClick={act}>
      {icon}
    </button>
  );
  return (
    <div
      className="arena-hud"
      data-dead={view.hero?.alive === false}
      // A click leaves the keyboard with the stage.
      onMouseDown={(event) => event.preventDefault()}
    >
      <div className="arena-left">
        <Objectives {...shown} view={view} />
        {chosen && chosen !== hero && <UnitCard {...shown} view={view} unit={chosen} />}
      </div>
      <div className="arena-top">
        <Roster
          {...shown}
          view={view}
          scores={answer?.seats}
          onPick={(unit) => {
            onSelect(unit);
            camera.follow(unit);
          }}
        />
        <News {...shown} session={session} />
      </div>
      <div className="arena-right">
        <div className="arena-tools">
          {tool("Follow", "Space", <LocateFixed size={16} />, camera.follows !== null, () =>
            camera.follows === null ? follow() : camera.follow(null),
          )}
          {tool("Scoreboard", "O", <Trophy size={16} />, panel === "Scoreboard", () =>
            toggle("Scoreboard"),
          )}
          {tool("Event log", "L", <ScrollText size={16} />, hasLog, () => setHasLog(!hasLog))}
          {tool("Controls", "H", <CircleHelp size={16} />, panel === "Controls", () =>
            toggle("Controls"),
          )}
        </div>
        {hasLog && (
          <div className="arena-card">
            <EventLog content={content} scene={scene} unit={selected ?? view.you} />
          </div>
        )}
        {hasHint && controls && !hasLog && (
          <p className="arena-card muted">Right-click to move or attack. Q W E R cast.</p>
        )}
      </div>
      <div className="arena-bottom">
        <Prompts {...shown} session={session} controls={controls} />
        {hero && <HeroBar {...shown} hero={hero} own={own} />}
      </div>
      {panel && client.status !== "ended" && (
        <Sheet title={panel} onClose={() => setPanel(undefined)}>
          {panel === "Shop" && hero && <Shop session={session} content={content} hero={hero} />}
          {panel === "Scoreboard" && failure && <p className="notice warning">{failure}</p>}
          {panel === "Scoreboard" && answer && (
            <Scoreboard seats={answer.seats} content={content} you={view.you} team={view.team} />
          )}
          {panel === "Controls" && <Help content={content} isPlayer={!!controls} />}
        </Sheet>
      )}
    </div>
  );
}

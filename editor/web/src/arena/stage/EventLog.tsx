import { useLayoutEffect, useRef } from "react";
import type { Content } from "../../../client";
import { isNotable, schoolColour } from "./looks";
import { type Happening, type Hit, hitOf, type Scene } from "./scene";
import "./stage.css";
import { tell } from "./telling";

const LINES = 60;

interface Props {
  content: Content;
  scene: Scene;
  /** Only what names this unit. By default: what names a hero, or no unit. */
  unit?: number | null;
  onDamageClick?: (hit: Hit) => void;
}

/** The newest events in words. It shows the scene as it is when its parent renders. */
export function EventLog({ content, scene, unit = null, onDamageClick }: Props) {
  const { view, happenings } = scene;
  const isWanted = ({ subject, other }: Happening) =>
    !subject ||
    [subject, other].some(
      (each) => each && (unit === null ? isNotable(content, view, each) : each.id === unit),
    );
  const lines: [Happening, string][] = [];
  for (let at = happenings.length - 1; at >= 0 && lines.length < LINES; at--) {
    const text = isWanted(happenings[at]!) && tell(content, view, happenings[at]!);
    if (text) lines.unshift([happenings[at]!, text]);
  }

  const box = useRef<HTMLDivElement>(null);
  const newest = lines.at(-1)?.[0];
  useLayoutEffect(() => {
    if (!box.current!.matches(":hover")) box.current!.scrollTop = box.current!.scrollHeight;
  }, [newest]);

  return (
    <div
      ref={box}
      className="stage-log"
      role="log"
      aria-label="Events"
      aria-live="off"
      tabIndex={0}
    >
      {lines.length === 0 && <p className="muted">Nothing has happened yet.</p>}
      {lines.map(([happening, text]) => {
        const hit = hitOf(happening);
        const style = hit && { color: schoolColour(hit.event.school) };
        return (
          <p key={happening.key} data-event={happening.event.event} style={style}>
            <span title="Tick">{happening.event.tick}</span>
            {hit && onDamageClick ? (
              <button onClick={() => onDamageClick(hit)}>{text}</button>
            ) : (
              text
            )}
          </p>
        );
      })}
    </div>
  );
}

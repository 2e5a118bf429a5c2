import { type PointerEvent, type ReactNode, useEffect, useEffectEvent } from "react";
import { type KeyboardEvent, useRef, useState } from "react";
import type { Content, Point } from "../../../client";
import { Camera } from "./camera";
import { type Hand, Painter } from "./painter";
import { type Hit, hitOf, type Scene } from "./scene";
import "./stage.css";
import { tell, tellUnit } from "./telling";

export interface StageProps {
  /** As `GET /play/{id}/content` gives it. Keep it the same object. */
  content: Content;
  /** It may change between renders, or be replaced: each picture reads it anew. */
  scene: Scene;
  /** The moment to draw, or a clock that is read for each picture. By default the view's tick. */
  tick?: number | (() => number);
  selected?: number | null;
  /** With null for a click on the ground. */
  onUnitClick?: (id: number | null) => void;
  /** With it, every number is drawn; without it, only the heroes'. */
  onDamageClick?: (hit: Hit) => void;
  /** Writes cues' names where they play. */
  namesCues?: boolean;
  /** To steer it from outside. */
  camera?: Camera;
  hand?: Hand;
  /** Laid over the picture. */
  children?: ReactNode;
}

/** An unseen button over a unit or a damage number, for the keyboard and screen readers. */
interface Marker {
  key: string;
  label: string;
  box: { left: number; top: number; width: number; height: number };
  unit?: number;
  hit?: Hit;
}

const MARKERS_EVERY_MS = 250;
const DRAG_FROM = 5; // pixels
const PANS: Record<string, Point> = {
  ArrowLeft: [80, 0],
  ArrowRight: [-80, 0],
  ArrowUp: [0, 80],
  ArrowDown: [0, -80],
};

function markersOf({ figures, boxes, content, camera }: Painter, { view }: Scene): Marker[] {
  const marker = (key: string, label: string, [x, y]: Point, width: number, height: number) => {
    const isShown = x > 0 && y > 0 && x < camera.width && y < camera.height;
    const box = { left: x - width / 2, top: y - height / 2, width, height };
    return isShown ? [{ key, label, box }] : [];
  };
  const units = figures.toSorted((a, b) => a.unit.id - b.unit.id);
  return [
    ...units.flatMap(({ unit, at, radius }) =>
      marker(`unit ${unit.id}`, tellUnit(content, view, unit), at, 2 * radius, 2 * radius).map(
        (each) => ({ ...each, unit: unit.id }),
      ),
    ),
    ...boxes.flatMap(({ happening, at, width, height }) => {
      const hit = hitOf(happening);
      if (!hit) return [];
      const label = tell(content, view, happening)!;
      const made = marker(`hit ${hit.tick} ${hit.index}`, label, at, width, height);
      return made.map((each) => ({ ...each, hit }));
    }),
  ];
}

function pixelOf(event: { clientX: number; clientY: number }, on: Element): Point {
  const { left, top } = on.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** Draws a scene, live or at a stopped tick. It fills its parent, which must have a height. */
export function Stage(props: StageProps) {
  const { content, scene, selected, hand, onUnitClick, onDamageClick } = props;
  const [ownCamera] = useState(() => new Camera());
  const camera = props.camera ?? ownCamera;
  const field = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const map = useRef<HTMLCanvasElement>(null);
  const painter = useRef<Painter>(null);
  const drag = useRef<{ from: Point; isPanning: boolean }>(null);
  const marked = useRef({ at: 0, isStale: true });
  const [markers, setMarkers] = useState<Marker[]>([]);

  const paint = useEffectEvent((now: number) => {
    const own = painter.current!;
    const tick = typeof props.tick === "function" ? props.tick() : (props.tick ?? scene.view.tick);
    const [showsAllNumbers, namesCues] = [!!onDamageClick, !!props.namesCues];
    const isNew = own.paint({ scene, tick, selected, hand, showsAllNumbers, namesCues }, now);
    const { pointer } = own;
    const isOver = pointer && (own.unitAt(pointer) || (onDamageClick && own.hitAt(pointer)));
    field.current!.style.cursor = hand?.cursor() || (isOver ? "pointer" : "");
    const isStale = marked.current.isStale || isNew;
    const isDue = isStale && (!isNew || now - marked.current.at >= MARKERS_EVERY_MS);
    if (isDue) setMarkers(markersOf(own, scene));
    marked.current = isDue ? { at: now, isStale: false } : { ...marked.current, isStale };
  });

  useEffect(() => {
    const element = field.current!;
    painter.current = new Painter(canvas.current!, map.current!, content, camera);
    const sizes = new ResizeObserver(() =>
      camera.resize(element.clientWidth, element.clientHeight),
    );
    sizes.observe(element);
    let request = requestAnimationFrame(function again(now) {
      request = requestAnimationFrame(again);
      if (field.current) paint(now);
    });
    // React's own wheel listener is passive, and could not keep the page from scrolling.
    const zoom = (event: WheelEvent) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      camera.zoom(Math.exp(-pixels / 600), pixelOf(event, element));
    };
    element.addEventListener("wheel", zoom, { passive: false });
    return () => {
      sizes.disconnect();
      cancelAnimationFrame(request);
      element.removeEventListener("wheel", zoom);
    };
  }, [content, camera]);

  function track(event: PointerEvent): Point {
    const pixel = pixelOf(event, field.current!);
    painter.current!.point(pixel, event.buttons);
    return pixel;
  }

  function press(event: PointerEvent) {
    const pixel = track(event);
    const isUsed = hand?.press(event.button, camera.toWorld(pixel), painter.current!.unitAt(pixel));
    if (isUsed || event.button === 2) return;
    drag.current = { from: pixel, isPanning: false };
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  function move(event: PointerEvent) {
    const [x, y] = track(event);
    if (!drag.current) return;
    const [right, down] = [x - drag.current.from[0], y - drag.current.from[1]];
    if (!drag.current.isPanning && Math.hypot(right, down) < DRAG_FROM) return;
    camera.pan(right, down);
    drag.current = { from: [x, y], isPanning: true };
  }

  function release(event: PointerEvent) {
    const pixel = track(event);
    const isClick = drag.current?.isPanning === false && event.button === 0;
    drag.current = null;
    if (!isClick) return;
    const hit = onDamageClick && painter.current!.hitAt(pixel);
    if (hit) onDamageClick(hit);
    else onUnitClick?.(painter.current!.unitAt(pixel)?.id ?? null);
  }

  function steer(event: KeyboardEvent) {
    const pan = PANS[event.key];
    if (pan && event.target === field.current) camera.pan(...pan);
    else if (event.key === "+" || event.key === "=") camera.zoom(1.25);
    else if (event.key === "-") camera.zoom(0.8);
    else return;
    event.preventDefault();
  }

  function pointAtMap(event: PointerEvent) {
    const place = painter.current!.minimap?.camera.toWorld(pixelOf(event, map.current!));
    if (!place) return;
    if (event.type === "pointerdown" && hand?.press(event.button, place, undefined)) return;
    if (event.buttons !== 1) return;
    camera.follow(null);
    camera.lookAt(place);
  }

  return (
    <div className="stage" onContextMenu={(event) => event.preventDefault()}>
      <div
        ref={field}
        className="stage-field"
        role="group"
        aria-label="Stage"
        tabIndex={0}
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={release}
        onPointerCancel={() => (drag.current = null)}
        onPointerLeave={() => painter.current!.point(undefined, 0)}
        onKeyDown={steer}
      >
        <canvas ref={canvas} />
        {markers.map(({ key, label, box, unit, hit }) => (
          <button
            key={key}
            className="stage-marker"
            style={box}
            aria-label={label}
            aria-pressed={unit === undefined ? undefined : unit === selected}
            data-unit={unit}
            data-damage={hit && `${hit.tick}:${hit.index}`}
            // A pointer's click goes by the picture, which is never behind.
            onMouseDown={(event) => (event.preventDefault(), field.current!.focus())}
            onClick={(event) => {
              if (event.detail > 0) return;
              if (hit) onDamageClick?.(hit);
              else onUnitClick?.(unit!);
            }}
          />
        ))}
      </div>
      <canvas
        ref={map}
        className="stage-minimap"
        role="img"
        aria-label="Minimap"
        onPointerDown={pointAtMap}
        onPointerMove={pointAtMap}
      />
      {props.children}
    </div>
  );
}

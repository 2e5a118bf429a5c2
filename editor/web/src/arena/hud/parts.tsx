import type { CSSProperties, ReactNode } from "react";
import type { Content, Entity } from "../../../client";
import { figure, monogram, resourceColour, share, tint } from "../stage/looks";

/** What every part of the display reads. `tick` is that of this render. */
export interface Shown {
  content: Content;
  tick: number;
  rate: number;
}

export function secondsText(seconds: number): string {
  return seconds < 9.95 ? seconds.toFixed(1) : String(Math.ceil(seconds));
}

interface EmblemProps {
  id: string;
  name: string;
  ring?: string;
  /** In place of its letters. */
  sign?: ReactNode;
  children?: ReactNode;
}

/** It stands in for a picture, and is the same wherever that id is shown. */
export function Emblem(props: EmblemProps) {
  const style: CSSProperties = {
    background: `linear-gradient(150deg, ${tint(props.id, 46, 45)}, ${tint(props.id, 20, 48)})`,
    borderColor: props.ring,
  };
  return (
    <span className="arena-emblem" style={style}>
      <span aria-hidden>{props.sign ?? monogram(props.name)}</span>
      {props.children}
    </span>
  );
}

/** Darkens that share of an emblem, clockwise. */
export function Shade({ part }: { part: number }) {
  const background = `conic-gradient(#0000 ${1 - part}turn, #05080ccc 0)`;
  return <span className="arena-shade" style={{ background }} />;
}

/** Shown while its parent has the pointer or the keyboard. */
export function Tip({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <span className="arena-tip" role="tooltip">
      <strong>{title}</strong>
      {children}
    </span>
  );
}

interface MeterProps {
  label: string;
  amount: number;
  most: number;
  colour: string;
  shield?: number;
}

export function Meter({ label, amount, most, colour, shield = 0 }: MeterProps) {
  const width = (part: number) => `${100 * share(part, Math.max(most, amount + shield))}%`;
  return (
    <span
      className="arena-meter"
      role="meter"
      aria-label={label}
      aria-valuenow={Math.round(amount)}
      aria-valuemin={0}
      aria-valuemax={Math.round(most)}
    >
      <i style={{ width: width(amount), background: colour }} />
      <i style={{ width: width(shield), background: "#dfe5ec" }} />
      <b>
        {figure(amount)} / {figure(most)}
        {shield > 0 && ` + ${figure(shield)}`}
      </b>
    </span>
  );
}

export function Vitals({ unit, colour }: { unit: Entity; colour: string }) {
  const { health, max_health: most, shield } = unit;
  return (
    <>
      <Meter label="health" amount={health} most={most} shield={shield} colour={colour} />
      {Object.entries(unit.resources).map(([name, [amount, most]]) => (
        <Meter key={name} label={name} amount={amount} most={most} colour={resourceColour(name)} />
      ))}
    </>
  );
}

export function Buffs({ unit, content, tick, rate }: Shown & { unit: Entity }) {
  const items = [...unit.buffs].map(([instance, { buff, stacks, expires }]) => {
    const described = content.buffs[buff];
    if (!described || described.hidden || unit.items.includes(buff)) return null;
    const left = expires === null ? "" : secondsText(Math.max(0, expires - tick) / rate);
    const name = stacks > 1 ? `${described.name} ×${stacks}` : described.name;
    return (
      <li key={instance} aria-label={left ? `${name}, ${left} s left` : name}>
        <Emblem id={buff} name={described.name} ring={described.harmful ? "#ff6257" : "#7fbf93"}>
          {stacks > 1 && <small>{stacks}</small>}
        </Emblem>
        <span>{left}</span>
        <Tip title={name}>{described.text}</Tip>
      </li>
    );
  });
  return (
    <ul className="arena-buffs" aria-label="Buffs">
      {items}
    </ul>
  );
}

import {
  CircleDotDashed,
  Coins,
  Crosshair,
  MoveUpRight,
  Plus,
  Repeat,
  Sparkles,
} from "lucide-react";
import type { Entity, Order } from "../../../client";
import type { Controls } from "../controls";
import { atRank, canLearn, canPay, isRecast, readyOn, SLOTS } from "../skills";
import { figure, kindName, share, teamColour, words } from "../stage/looks";
import { Buffs, Emblem, secondsText, Shade, type Shown, Tip, Vitals } from "./parts";

interface Props extends Shown {
  hero: Entity;
  /** Without these it is another's hero, and only shown. */
  own?: { controls: Controls; order: (order: Order) => void; openShop: () => void };
}

const SIGNS = { none: Sparkles, unit: Crosshair, point: CircleDotDashed, direction: MoveUpRight };
const STATS = ["attack_damage", "ability_power", "armor", "magic_resist", "move_speed"];

function SkillButton({ slot, hero, own, content, tick, rate }: Props & { slot: string }) {
  const skill = hero.skills[slot];
  const described = skill && content.skills[skill.skill];
  if (!skill || !described) return null;
  const isPassive = !SLOTS.includes(slot);
  const left = skill.rank ? Math.max(0, readyOn(skill, tick) - tick) / rate : 0;
  const cooldown = (atRank(described.cooldown_ms, skill.rank) ?? 0) / 1000;
  const range = atRank(described.range, skill.rank);
  const facts = [
    ...Object.entries(described.cost).map(
      ([name, cost]) => `${atRank(cost, skill.rank) ?? "Some"} ${words(name)}`,
    ),
    cooldown && `${cooldown} s cooldown`,
    range && `${range} range`,
    !isPassive && `rank ${skill.rank} of ${described.ranks}`,
  ];
  const isPoor = !canPay(hero, skill, described, tick);
  const state = !skill.rank ? "unlearned" : left > 0 ? "cooling" : isPoor ? "poor" : "ready";
  const Sign = isPassive ? Repeat : SIGNS[described.aim];
  const title = isPassive ? described.name : `${slot.toUpperCase()}: ${described.name}`;
  return (
    <div className="arena-skill" data-slot={slot} data-state={state}>
      {own && canLearn(content, hero, slot) && (
        <button
          className="arena-learn"
          aria-label={`Learn ${described.name}`}
          onClick={() => own.order({ t: "learn", slot })}
        >
          <Plus size={14} strokeWidth={3} />
        </button>
      )}
      <button
        className="arena-cast"
        aria-label={title}
        aria-disabled={!own || isPassive}
        aria-pressed={own?.controls.aiming === slot || isRecast(skill, tick)}
        onClick={() => !isPassive && own?.controls.use(slot)}
        onPointerEnter={() => !isPassive && own?.controls.preview(slot)}
        onPointerLeave={() => own?.controls.preview(null)}
      >
        <Emblem id={skill.skill} name={described.name} sign={<Sign size={isPassive ? 18 : 28} />}>
          {left > 0 && <Shade part={share(left, Math.max(left, cooldown))} />}
          {left > 0 && <time>{secondsText(left)}</time>}
          {skill.charges > 0 && <small>{skill.charges}</small>}
        </Emblem>
        {!isPassive && <kbd>{slot.toUpperCase()}</kbd>}
        <Tip title={title}>
          <span className="muted">{facts.filter(Boolean).join(" · ")}</span>
          {described.text}
        </Tip>
      </button>
      <span className="arena-ranks" aria-hidden>
        {Array.from({ length: isPassive ? 0 : Math.min(10, described.ranks) }, (_, at) => (
          <i key={at} data-learned={at < skill.rank} />
        ))}
      </span>
    </div>
  );
}

function Belongings({ hero, content: { level }, own }: Props) {
  const hasShop = Object.keys(level.items).length > 0;
  if (!hasShop && !(own && level.keys.length)) return null;
  return (
    <div className="arena-belongings">
      <ul className="arena-items" aria-label="Items">
        {Array.from({ length: hasShop ? Math.min(12, level.item_slots) : 0 }, (_, at) => {
          const id = hero.items[at];
          const item = level.items[id ?? ""]?.describe;
          return (
            <li key={at} aria-label={item?.name ?? "Empty"}>
              {item && <Emblem id={id!} name={item.name} />}
              {item && <Tip title={item.name}>{item.text}</Tip>}
            </li>
          );
        })}
      </ul>
      <div>
        {hasShop && (
          <button className="arena-gold" aria-label="Shop" disabled={!own} onClick={own?.openShop}>
            <Coins size={14} /> {Math.floor(hero.gold)} {own && <kbd>P</kbd>}
          </button>
        )}
        {own &&
          level.keys.map(({ key, name, hotkey }) => (
            <button key={key} onClick={() => own.order({ t: "press", key })}>
              {name} {hotkey && <kbd>{hotkey.toUpperCase()}</kbd>}
            </button>
          ))}
      </div>
    </div>
  );
}

export function HeroBar(props: Props) {
  const { hero, content, own } = props;
  const name = kindName(content, hero.form);
  const grown = share(hero.experience, content.level.experience[hero.level - 1] ?? 0);
  const background = `conic-gradient(#b98bff ${grown}turn, #323c4b 0)`;
  return (
    <section className="arena-hero" aria-label={own ? "Your hero" : "Hero"}>
      <Buffs {...props} unit={hero} />
      <div className="arena-card">
        <div className="arena-portrait" style={{ background }} data-dead={!hero.alive}>
          <Emblem id={hero.form} name={name} />
          <b aria-label="Level">{hero.level}</b>
          <Tip title={name}>
            {STATS.map((stat) => (
              <span key={stat}>
                {figure(hero.stats[stat] ?? 0)} <span className="muted">{words(stat)}</span>
              </span>
            ))}
          </Tip>
        </div>
        <div className="arena-vitals">
          <div className="arena-skills">
            {["passive", ...SLOTS].map((slot) => (
              <SkillButton key={slot} slot={slot} {...props} />
            ))}
          </div>
          <Vitals unit={hero} colour={own ? "#36a850" : teamColour(hero.team)} />
        </div>
        <Belongings {...props} />
      </div>
    </section>
  );
}

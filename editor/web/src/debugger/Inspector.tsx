/** The right column: the blackboards, and all that the unit has. */

import { useDebug } from "./debugging";
import { Buffs, Rows, Section } from "./parts";
import { figure } from "./reading";
import type { ShownTree } from "./shown";
import { LEVEL, type Row, type Skill, type Unit } from "./types";

function Meter({ name, amount, most }: { name: string; amount: number; most: number }) {
  const isBounded = most < 1e12;
  return (
    <div className={`debug-meter ${name === "health" ? "debug-health" : ""}`}>
      {isBounded && <i style={{ width: `${(100 * amount) / most}%` }} />}
      <span>{name}</span>
      <span>
        {figure(amount, 1)}
        {isBounded && ` / ${figure(most, 1)}`}
      </span>
    </div>
  );
}

function readiness({ slot, rank, ready, charges, recasts }: Skill, tick: number, rate: number) {
  if (!rank) return "not learned";
  if (slot === "passive") return "";
  if (recasts) return "can be recast";
  // An order given now is carried out on the next tick.
  const wait = ready > tick + 1 ? `${figure((ready - tick) / rate, 1)} s` : "ready";
  return charges === null ? wait : `${charges} in store${wait === "ready" ? "" : `, ${wait}`}`;
}

function Vitals({ unit }: { unit: Unit }) {
  const facts = [`level ${unit.level}`, `team ${unit.team}`, unit.alive ? "" : "dead"];
  return (
    <section className="debug-section" aria-label="Unit">
      <div className="debug-spread">
        <h1>{unit.name}</h1>
        <span className="muted">{facts.filter(Boolean).join(", ")}</span>
      </div>
      <Meter name="health" amount={unit.health[0]} most={unit.health[1]} />
      {unit.shield > 0 && <Meter name="shield" amount={unit.shield} most={Infinity} />}
      {unit.resources.map(([name, amount, most]) => (
        <Meter key={name} name={name} amount={amount} most={most} />
      ))}
      {unit.states.length > 0 && <p className="debug-states">{unit.states.join(", ")}</p>}
    </section>
  );
}

function Holdings({ unit, tick }: { unit: Unit; tick: number }) {
  const rate = useDebug((state) => state.facts!.tick_rate);
  const stats = unit.stats
    .filter(({ total }) => total < 1e12)
    .map(({ name, base, total }): Row => {
      return [name, figure(total, 3) + (base === total ? "" : ` (base ${figure(base, 3)})`)];
    });
  return (
    <>
      <Section title="Buffs">
        <Buffs buffs={unit.buffs} tick={tick} />
      </Section>
      {unit.skills.length > 0 && (
        <Section title="Skills">
          {unit.skills.map((skill) => (
            <div key={skill.slot} className="debug-skill">
              <kbd>{skill.slot[0]!.toUpperCase()}</kbd>
              <span>{skill.name}</span>
              {skill.rank > 0 && skill.slot !== "passive" && <small>rank {skill.rank}</small>}
              <span className="debug-fill" />
              <span>{readiness(skill, tick, rate)}</span>
            </div>
          ))}
        </Section>
      )}
      <Section title="Stats">
        <Rows rows={stats} />
      </Section>
    </>
  );
}

export function Inspector({ shown }: { shown: ShownTree }) {
  const { unit, owner, tick, level_keys, stop } = useDebug((state) => state.moment!);
  const { instance, ref, nodes, node, around, isFolded } = shown;
  const inView = [nodes[0], ...around, node].map((each) => each?.id);
  const keysInView = (rows: Row[]) =>
    rows.flatMap(([name, value, subtree]): Row[] => {
      if (subtree && isFolded && !inView.includes(subtree)) return [];
      const document = nodes.find((each) => each.id === subtree)?.children[0]?.place?.[1];
      return [[document && !isFolded ? `${name} (${document})` : name, value]];
    });
  return (
    <>
      {unit && <Vitals unit={unit} />}
      {!unit && (
        <div className="debug-section">
          <h1>{owner === LEVEL ? "The level" : `#${owner}`}</h1>
          {owner !== LEVEL && <p className="muted">It is not in the match on this tick.</p>}
        </div>
      )}
      {stop && stop.tree === ref && stop.keys.length > 0 && (
        <Section title="At the breakpoint">
          <Rows rows={keysInView(stop.keys)} none="No keys" />
        </Section>
      )}
      {instance && (
        <Section title="Tree blackboard">
          <Rows rows={[...keysInView(instance.keys), ...instance.roles]} none="No keys" />
        </Section>
      )}
      {unit && unit.keys.length > 0 && (
        <Section title="Unit blackboard">
          <Rows rows={unit.keys} />
        </Section>
      )}
      {unit && <Holdings unit={unit} tick={tick} />}
      <Section title="Level blackboard">
        <Rows rows={level_keys} none="No keys" />
      </Section>
    </>
  );
}

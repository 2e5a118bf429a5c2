/** A player's mouse and keys, as orders. */

import type { Content, Entity, Point } from "../../client";
import type { Session } from "./session";
import { atRank, SLOTS } from "./skills";
import { OWN } from "./stage/looks";
import type { Hand } from "./stage/painter";
import { around, circle, fill, type Pen, stroke, trace, TURN } from "./stage/pen";

const ATTACK_MOVE = "attack_move";
const AIM = "#7fd6ff";
const FOE = "#ff6257";
/** A skill that needs a unit takes an enemy this near the pointer. */
const SNAP = 160;
const STEER_EVERY_MS = 150;
const MARK_S = 0.45;

const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Controls implements Hand {
  /** A slot or `attack_move`, while it waits to be aimed. */
  aiming: string | null = null;
  /** The slot whose range is shown because the pointer is on its button. */
  #previewed: string | null = null;
  /** What is aimed at while the pointer is off the stage. */
  #selected: number | null = null;
  #place?: Point;
  #under?: Entity;
  #steeredAt?: number;
  #mark?: { at: Point; colour: string; tick: number };

  constructor(
    private readonly session: Session,
    private readonly content: Content,
  ) {}

  get #view() {
    return this.session.client.view;
  }

  select(unit: number | null): void {
    this.#selected = unit;
  }

  preview(slot: string | null): void {
    this.#previewed = slot;
  }

  /** The prompt that the player has yet to answer. */
  prompt() {
    const you = this.#view.you!;
    const prompts = this.#view.running("qte");
    return prompts.find(({ units, counts, presses }) => counts[units.indexOf(you)]! < presses);
  }

  /** Casts at once what needs no aim. */
  use(slot: string): void {
    this.aiming = slot;
    const skill = this.#view.hero?.skills[slot];
    if (!skill?.rank || this.#described(slot)?.aim === "none") this.#fire();
  }

  /** True if the key was one of its own. */
  keyDown(key: string, isShifted: boolean): boolean {
    const prompt = this.prompt();
    const offered = this.content.level.keys.find((each) => each.hotkey.toLowerCase() === key);
    if (prompt && key === keyFor(prompt.key)) this.session.order({ t: "press", key: prompt.key });
    else if (SLOTS.includes(key) && isShifted) this.session.order({ t: "learn", slot: key });
    else if (SLOTS.includes(key)) this.use(key);
    else if (offered) this.session.order({ t: "press", key: offered.key });
    else if (key === "a") this.aiming = ATTACK_MOVE;
    else if (key === "s") this.session.order({ t: "stop" });
    else if (key === "enter" && this.aiming) this.#fire();
    else if (key === "escape" && this.aiming) this.aiming = null;
    else return false;
    return true;
  }

  keyUp(key: string): void {
    if (key === this.aiming) this.#fire();
  }

  press(button: number, place: Point, unit: Entity | undefined): boolean {
    [this.#place, this.#under] = [place, unit];
    if (button === 0 && this.aiming) this.#fire();
    else if (button !== 2) return false;
    else if (this.aiming) this.aiming = null;
    else this.#go("move", place, unit);
    return true;
  }

  hover(place: Point | undefined, unit: Entity | undefined, buttons: number): void {
    [this.#place, this.#under] = [place, unit];
    if (!place || !(buttons & 2)) this.#steeredAt = undefined;
    else if (performance.now() - (this.#steeredAt ?? Infinity) >= STEER_EVERY_MS) {
      this.#go("move", place, undefined);
    }
  }

  cursor(): string {
    return this.aiming || this.#isTarget(this.#under) ? "crosshair" : "";
  }

  intent(): string {
    return `${this.aiming} ${this.#previewed} ${this.#place} ${this.#mark?.at}`;
  }

  #described(slot: string) {
    return this.content.skills[this.#view.hero?.skills[slot]?.skill ?? ""];
  }

  #isTarget(unit: Entity | undefined): unit is Entity {
    if (!unit?.alive) return false;
    // Its owner may strike what nobody else can, such as a thing left to be picked up.
    if (unit.states.includes("untargetable")) return unit.owner === this.#view.you;
    return unit.team !== this.#view.team;
  }

  #go(t: "move" | "attack_move", to: Point, unit: Entity | undefined): void {
    const tick = this.session.client.now();
    const isAttack = this.#isTarget(unit);
    this.session.order(isAttack ? { t: "attack", target: unit.id } : { t, to });
    const isMove = t === "move" && !isAttack;
    this.#mark = {
      at: isAttack ? this.#view.position(unit) : to,
      colour: isMove ? OWN : FOE,
      tick,
    };
    this.#steeredAt = isMove ? performance.now() : undefined;
  }

  /** The pointer's place; without one, the selected unit's or the middle of the picture. */
  #aim(): { place: Point; unit?: Entity } {
    const view = this.#view;
    const { camera, client } = this.session;
    const under = this.#place ? this.#under : view.entities.get(this.#selected ?? 0);
    const place = this.#place ?? (under ? view.position(under) : [camera.x, camera.y]);
    const gap = (unit: Entity) => distance(view.position(unit, client.now()), place) - unit.radius;
    const foes = view.units().filter((unit) => this.#isTarget(unit) && gap(unit) < SNAP);
    return { place, unit: under ?? foes.sort((a, b) => gap(a) - gap(b))[0] };
  }

  #fire(): void {
    const slot = this.aiming!;
    const { place, unit } = this.#aim();
    const aim = this.#view.hero?.skills[slot]?.rank ? this.#described(slot)?.aim : "none";
    this.aiming = null;
    if (slot === ATTACK_MOVE) this.#go(ATTACK_MOVE, place, this.#place ? this.#under : unit);
    else if (aim === "none") this.session.order({ t: "cast", slot });
    else if (aim !== "unit") this.session.order({ t: "cast", slot, toward: place, approach: true });
    else if (unit) this.session.order({ t: "cast", slot, target: unit.id, approach: true });
    else this.session.say("Point at a unit to cast that");
  }

  draw(pen: Pen): void {
    const { ctx, camera, view, tick } = pen;
    const part = (tick - (this.#mark?.tick ?? -Infinity)) / view.tick_rate / MARK_S;
    if (this.#mark && part < 1) {
      circle(ctx, camera.toScreen(this.#mark.at), 22 * (1 - part) + 3);
      stroke(ctx, this.#mark.colour, 2.5, 1 - part / 2);
    }
    const slot = this.aiming ?? this.#previewed;
    const { hero } = view;
    if (!slot || !hero?.alive) return;
    const from = view.position(hero, tick);
    const described = this.#described(slot);
    const range = described
      ? atRank(described.range, hero.skills[slot]!.rank)
      : hero.radius + (hero.stats.attack_range ?? 0);
    if (range) {
      circle(ctx, camera.toScreen(from), range * camera.scale);
      fill(ctx, described ? AIM : FOE, 0.07);
      stroke(ctx, described ? AIM : FOE, 2, 0.7);
    }
    if (!this.aiming || !described) return;
    const { place, unit } = this.#aim();
    if (described.aim === "direction") return drawArrow(pen, from, place, range);
    const target = described.aim === "unit" ? unit : undefined;
    const at = target ? view.position(target, tick) : place;
    circle(ctx, camera.toScreen(at), (target ? target.radius + 35 : 55) * camera.scale);
    const colour = range && distance(from, at) > range ? "#f2c15b" : AIM;
    fill(ctx, colour, 0.2);
    stroke(ctx, colour, 2, 1, described.aim === "unit" && !target ? 5 : 0);
  }
}

/** A prompt's key may be any word, and Enter stands in for one that no keyboard has. */
export function keyFor(key: string): string {
  const lower = key.toLowerCase();
  return lower === "space" || [...key].length === 1 ? lower : "enter";
}

function drawArrow({ ctx, camera }: Pen, from: Point, to: Point, range: number | null): void {
  const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const length = (range ?? distance(from, to)) * camera.scale;
  const [width, neck] = [26 * camera.scale, Math.max(0, length - 70 * camera.scale)];
  const corner = (along: number, aside: number) =>
    around(around(camera.toScreen(from), heading, along), heading + TURN / 4, aside);
  const side = (by: number) => [corner(0, by), corner(neck, by), corner(neck, 2 * by)];
  trace(ctx, [...side(width), corner(length, 0), ...side(-width).reverse()]);
  fill(ctx, AIM, 0.25);
  stroke(ctx, AIM, 1.5, 0.9);
}

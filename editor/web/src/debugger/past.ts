/** Going through a replay or a scenario. One question is under way at a time: the newest wins. */

import { Debugging } from "./debugging";
import type { Remote } from "./remote";
import type { Failure, Hit, HitId, Marks, Moment, PastFacts } from "./types";
import { LEVEL } from "./types";

type OrPending<Answer> = Answer | { is_pending: true };

interface Scan {
  marks: Marks;
  reached: number;
  is_done: boolean;
  failures?: Failure[];
  last?: number;
}

export class Past extends Debugging {
  #isAsking = false;
  #isStale = false;
  #isScanning = false;
  /** While it plays: the tick that it has got to, as a fraction, and when. */
  #clock = { tick: 0, at: 0 };
  #isRushing = false;
  /** Counts jumps, so that an answer from before one is not played on from. */
  #jumps = 0;

  constructor(
    protected readonly remote: Remote<PastFacts>,
    private readonly opening: { tick?: number; unit?: number; atFailure?: boolean } = {},
  ) {
    super(remote);
  }

  async start(): Promise<void> {
    try {
      const facts = await this.remote.open();
      this.set({ facts, range: [facts.first, facts.last] });
      if (facts.error) this.fail(`The match ended in an error: ${facts.error}`);
      let { tick } = this.opening;
      if (this.opening.atFailure) {
        while (!(await this.#scanOnce()) && !this.state.failures?.length);
        tick ??= this.state.failures?.[0]?.tick;
      }
      this.seek(tick ?? facts.first);
      if (this.opening.unit !== undefined) this.look(this.opening.unit);
    } catch (error) {
      this.fail(error);
    }
  }

  /** True once the marks are whole, and of the unit that is shown. */
  async #scanOnce(): Promise<boolean> {
    const { unit = LEVEL, range } = this.state;
    const scan = await this.remote.ask<Scan>("marks", { unit });
    const { marks, failures, last = range![1] } = scan;
    const scanned = scan.is_done ? undefined : scan.reached;
    this.set({ marks, failures, scanned, range: [range![0], last] });
    return scan.is_done && unit === (this.state.unit ?? LEVEL);
  }

  async #scan(): Promise<void> {
    if (this.#isScanning) return;
    this.#isScanning = true;
    try {
      while (!(await this.#scanOnce()));
    } catch (error) {
      this.fail(error);
    }
    this.#isScanning = false;
  }

  protected refresh(): void {
    void this.#pump();
    void this.#scan();
  }

  seek(tick: number): void {
    const [first, last] = this.state.range!;
    this.#jumps++;
    this.set({ target: Math.min(last, Math.max(first, Math.round(tick))), isRunning: false });
    void this.#pump();
  }

  step = () => this.seek(this.state.target + 1);
  stepBack = () => this.seek(this.state.target - 1);
  pause = () => this.seek(this.state.target);
  setSpeed = (speed: number) => this.set({ speed });
  run = () => this.#play(false);
  /** As fast as it goes, to the next breakpoint. */
  rush = () => this.#play(true);

  #play(isRushing: boolean): void {
    const [first, last] = this.state.range!;
    if (this.state.target >= last) this.seek(first);
    this.#isRushing = isRushing;
    this.#clock = { tick: this.state.target, at: performance.now() };
    this.set({ isRunning: true, hit: undefined });
    void this.#pump();
  }

  /** The tick that playing has got to, once that is a later one. */
  async #due(): Promise<number> {
    while (this.state.isRunning && !this.isClosed) {
      const { target, speed, facts, range } = this.state;
      if (this.#isRushing) return range![1];
      const at = performance.now();
      // A slow answer, or a hidden tab, slows the playing and doesn't make it leap.
      const seconds = Math.min(0.25, (at - this.#clock.at) / 1000);
      const tick = Math.max(target, this.#clock.tick) + seconds * speed * facts!.tick_rate;
      this.#clock = { tick, at };
      if (tick >= target + 1) return Math.min(range![1], Math.floor(tick));
      await new Promise(requestAnimationFrame);
    }
    return this.state.target;
  }

  async #pump(): Promise<void> {
    this.#isStale = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    try {
      while ((this.#isStale || this.state.isRunning) && !this.isClosed) await this.#askOnce();
    } catch (error) {
      this.set({ isRunning: false });
      this.fail(error);
    }
    this.#isAsking = false;
  }

  async #askOnce(): Promise<void> {
    const tick = await this.#due();
    const { isRunning, target, range } = this.state;
    const jumps = this.#jumps;
    this.#isStale = false;
    const body = { ...this.looking(), tick, after: isRunning ? target : null };
    const answer = await this.remote.ask<OrPending<Moment>>("view", body);
    if ("is_pending" in answer) {
      this.#isStale = true;
      return;
    }
    const isPlayed = isRunning && jumps === this.#jumps;
    if (isPlayed) {
      const goesOn = !answer.stop && answer.tick < range![1] && answer.tick > target;
      this.set({ target: answer.tick, isRunning: goesOn });
    }
    this.show(answer, isPlayed);
  }

  protected async fetchHit(id: HitId): Promise<Hit> {
    this.seek(id.tick);
    for (;;) {
      const answer = await this.remote.ask<OrPending<Hit>>("hit", id);
      if (!("is_pending" in answer)) return answer;
      if (this.state.target !== id.tick) throw new Error("The hit was left before it was reached.");
    }
  }
}

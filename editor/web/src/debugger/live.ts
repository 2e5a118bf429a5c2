/** Following a running match, by long polls. While they come, the server traces it. */

import { api, ApiError } from "../shell/http";
import { Debugging } from "./debugging";
import { baseOf, Remote, sendOff } from "./remote";
import type { Facts, Hit, HitId, Moment } from "./types";

const RETRY_MS = 1000;

export class Live extends Debugging {
  #base: string;
  #viewer = crypto.getRandomValues(new Uint32Array(3)).join("-");
  #poll?: AbortController;
  #seen: string | null = null;
  #stoppedAt?: number;

  constructor(readonly match: string) {
    super(new Remote(baseOf(match), "pack"));
    this.#base = baseOf(match);
  }

  async start(): Promise<void> {
    let isFailing = false;
    while (!this.isClosed) {
      const { signal } = (this.#poll = new AbortController());
      try {
        if (!this.state.facts) this.set({ facts: await api<Facts>(this.#base) });
        await this.#watch(signal);
        if (isFailing) this.dismissError();
        isFailing = false;
      } catch (error) {
        if (signal.aborted) continue;
        const isOver = error instanceof ApiError && error.status >= 300 && error.status < 500;
        if (isOver) this.set({ isOver, isRunning: false });
        if (!(error instanceof ApiError && error.code === "match_ended")) this.fail(error);
        if (isOver) return;
        isFailing = true;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  async #watch(signal: AbortSignal): Promise<void> {
    const body = { ...this.looking(), viewer: this.#viewer, seen: this.#seen };
    type Answer = Moment & { version: string; state: string };
    const moment = await api<Answer>(`${this.#base}/view`, { body, signal });
    if (signal.aborted) return;
    const isNew = moment.stop?.tick !== this.#stoppedAt;
    this.#stoppedAt = moment.stop?.tick;
    this.#seen = moment.version;
    this.set({ isRunning: moment.state !== "paused" });
    this.show(moment, isNew);
  }

  protected refresh(): void {
    this.#seen = null;
    this.#poll?.abort();
  }

  #control(action: string): void {
    const body = { ...this.looking(), viewer: this.#viewer, action };
    api(`${this.#base}/control`, { body }).catch(this.fail);
  }

  run = () => this.#control("continue");
  pause = () => this.#control("pause");
  step = () => this.#control("step");

  protected fetchHit(id: HitId): Promise<Hit> {
    return api(`${this.#base}/hit`, { body: id });
  }

  close(): void {
    super.close();
    this.#poll?.abort();
    sendOff(`${this.#base}/control`, "POST", { viewer: this.#viewer, action: "leave" });
  }
}

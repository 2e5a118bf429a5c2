/** The server's time between frames. Frames come unevenly, and a picture must not. */

/** How much of each frame's disagreement is believed. */
const TRUST = 0.1;
/** Beyond this it is no jitter, and the clock jumps. */
const JUMP_S = 0.25;
/** A frame comes every second, so without one for longer the match has stopped. */
const COAST_S = 1.1;

export class Clock {
  #tick = 0;
  #rate = 0;
  #heardAt = 0;
  /** The estimate when that tick was heard. */
  #base = 0;
  #shown = 0;

  /** `rate` is 0 while the match is held. */
  hear(tick: number, rate: number, nowMs: number): void {
    const expected = this.#estimate(nowMs);
    const isSmooth = rate === this.#rate && Math.abs(tick - expected) < JUMP_S * rate;
    this.#base = isSmooth ? expected + (tick - expected) * TRUST : tick;
    if (!isSmooth) this.#shown = tick;
    [this.#tick, this.#rate, this.#heardAt] = [tick, rate, nowMs];
  }

  /** It goes back only when it jumps, and is never before the last tick heard. */
  read(nowMs: number): number {
    return (this.#shown = Math.max(this.#shown, this.#tick, this.#estimate(nowMs)));
  }

  #estimate(nowMs: number): number {
    return this.#base + Math.min(COAST_S, (nowMs - this.#heardAt) / 1000) * this.#rate;
  }
}

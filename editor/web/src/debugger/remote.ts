/** A session on the server. It may be closed there at any time, and is then opened again. */

import { api, ApiError, request } from "../shell/http";

export const ANY = "tools/debug";

export function baseOf(match: string): string {
  return `tools/matches/${encodeURIComponent(match)}/debug`;
}

/** Also as the page goes away. */
export function sendOff(path: string, method: string, body?: unknown): void {
  request(path, { method, body, keepalive: true }).catch(() => {});
}

export class Remote<Facts = object> {
  #opened?: Promise<Facts & { session: string }>;
  #id?: string;
  #isClosed = false;

  constructor(
    private readonly base: string,
    private readonly what: string,
    private readonly body: unknown = {},
  ) {}

  open(): Promise<Facts & { session: string }> {
    if (this.#isClosed) return Promise.reject(new DOMException("closed", "AbortError"));
    return (this.#opened ??= this.#start());
  }

  async #start() {
    try {
      const path = `${this.base}/${this.what}`;
      const facts = await api<Facts & { session: string }>(path, { body: this.body });
      this.#id = facts.session;
      if (this.#isClosed) this.close();
      return facts;
    } catch (error) {
      this.#opened = undefined;
      throw error;
    }
  }

  async ask<Answer>(question: string, body: unknown): Promise<Answer> {
    for (let tries = 0; ; tries++) {
      const opened = this.open();
      const { session } = await opened;
      try {
        return await api<Answer>(`${this.base}/sessions/${session}/${question}`, { body });
      } catch (error) {
        if (!(error instanceof ApiError && error.code === "unknown_session") || tries) throw error;
        if (this.#opened === opened) this.#opened = undefined;
      }
    }
  }

  close(): void {
    this.#isClosed = true;
    if (this.#id) sendOff(`${this.base}/sessions/${this.#id}`, "DELETE");
    this.#id = undefined;
  }
}

/** Keeps the book in step with the server: the disk, the other tabs and the check. */

import { api, ApiError, messageOf } from "../shell/http";
import { afterSave, type Book, conflictsOf, dirtyKeys, type Disk, EMPTY_BOOK } from "./book";
import { nameOf, own, rebased } from "./book";
import { adopted, type Kept, keptOf, NOTHING_KEPT } from "./kept";
import { equal, share } from "./merge";
import type { BoundValue, DocKey, Forms, Problem, SaveResult, WorkspaceState } from "./types";

export const ROUTES = "tools/pack";
const CHECK_AFTER_MS = 150;
const KEEP_AFTER_MS = 300;
const LOOK_EVERY_MS = 1000;
const TRIES = 3;
const UNSENT = "tickwood.unsent";

export type Addressed<T> = Omit<T, "key"> & { address: string | null };

/** A book as the server is told of it. */
export class Asking {
  private readonly keys = new Map<string | null, DocKey>();

  constructor(readonly book: Book) {
    for (const key of Object.keys(book.docs)) this.keys.set(this.address(key), key);
  }

  address(key: DocKey): string {
    const doc = this.book.docs[key];
    return doc?.inherited ? `^${nameOf(doc)}` : (this.book.addresses[key] ?? `+${key}`);
  }

  keyed<T>({ address, ...rest }: Addressed<T>): T {
    return { ...rest, key: this.keys.get(address) ?? null } as T;
  }

  get drafts() {
    const { disk, docs, addresses, rows } = this.book;
    const documents = dirtyKeys(this.book).map((key) => ({
      address: addresses[key] ?? `+${key}`,
      file: docs[key]?.file ?? "",
      data: own(docs[key]),
    }));
    return { version: disk.version, documents, rows };
  }
}

const isCode = (error: unknown, code: string) => error instanceof ApiError && error.code === code;

export class Session {
  book = EMPTY_BOOK;
  private shown: Partial<WorkspaceState> = {};
  /** The drafts as the server last had them. */
  private shared = { revision: "", kept: NOTHING_KEPT };
  private queue: Promise<unknown> = Promise.resolve();
  private checkTimer?: ReturnType<typeof setTimeout>;
  private keepTimer?: ReturnType<typeof setTimeout>;
  private isChecking = false;
  private checked?: Book;
  private readonly slot = `${UNSENT}.${Date.now()}.${Math.random()}`;

  constructor(private readonly set: (state: Partial<WorkspaceState>) => void) {}

  /** What is equal to the last state keeps its identity, so nothing is drawn again for it. */
  show(state: Partial<WorkspaceState>): void {
    const { docs, saved, ...rest } = state;
    this.shown = { ...this.shown, ...share(this.shown, { ...this.shown, ...rest }) };
    this.set({ ...this.shown, ...(docs && { docs, saved }) });
  }

  take(book: Book, more: Partial<WorkspaceState> = {}): void {
    this.book = book;
    const { docs, saved, disk } = book;
    const derived = { dirty: dirtyKeys(book), conflicts: conflictsOf(book) };
    this.show({ docs, saved, pack: disk.pack, ...derived, checking: this.isCheckDue(), ...more });
    clearTimeout(this.checkTimer);
    this.checkTimer = setTimeout(() => this.check(), CHECK_AFTER_MS);
    this.keepTimer ??= setTimeout(() => this.sync(), KEEP_AFTER_MS);
  }

  async open(): Promise<void> {
    const [forms] = await Promise.all([
      api<Forms>(`${ROUTES}/forms`),
      this.inTurn(() => this.pull()),
    ]);
    this.takeUnsent();
    this.take(this.book, { forms, status: "ready", failure: null });
    addEventListener("pagehide", () => this.putAside());
    addEventListener("focus", () => this.sync());
    const look = () => setTimeout(() => this.sync().then(look), LOOK_EVERY_MS);
    look();
  }

  /** Reading the disk, keeping the drafts and saving never overlap. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private async pull(): Promise<void> {
    const now = await api<{ version: string; revision: string }>(`${ROUTES}/state`);
    if (now.version !== this.book.disk.version) {
      const disk = await api<Disk>(`${ROUTES}/documents`);
      const { path } = this.book.disk.pack;
      if (path && path !== disk.pack.path) {
        throw new Error(`This server now edits ${disk.pack.path}. Reload the page to open that.`);
      }
      this.take(rebased(this.book, disk));
    }
    if (now.revision !== this.shared.revision) {
      const { revision, kept } = await api<{ revision: string; kept: Kept | null }>(
        `${ROUTES}/drafts`,
      );
      // A server that has never had any is no reason to drop this tab's.
      if (kept?.entries) this.take(adopted(this.book, this.shared.kept, kept));
      this.shared = { revision, kept: kept?.entries ? kept : NOTHING_KEPT };
    }
  }

  private async push(): Promise<void> {
    const kept = keptOf(this.book);
    if (!equal(kept, this.shared.kept)) {
      const path = `${ROUTES}/drafts?revision=${this.shared.revision}`;
      const { revision } = await api<{ revision: string }>(path, { method: "PUT", body: kept });
      this.shared = { revision, kept };
    }
    localStorage.removeItem(this.slot);
  }

  async sync(): Promise<void> {
    clearTimeout(this.keepTimer);
    this.keepTimer = undefined;
    try {
      await this.inTurn(() => this.pull().then(() => this.push()));
      if (this.shown.status === "ready") this.show({ failure: null });
      void this.check();
    } catch (error) {
      if (isCode(error, "drafts_changed")) return this.sync();
      this.putAside();
      this.show({ failure: messageOf(error) });
    }
  }

  /** In the browser, for what the server has not been told when the page goes or it does. */
  private putAside(): void {
    const [from, to] = [this.shared.kept, keptOf(this.book)];
    if (equal(from, to)) return;
    try {
      localStorage.setItem(this.slot, JSON.stringify({ pack: this.book.disk.pack.path, from, to }));
    } catch {
      this.show({ failure: "The browser has no room to keep the latest changes." });
    }
  }

  private takeUnsent(): void {
    const slots = Object.keys(localStorage).filter((slot) => slot.startsWith(UNSENT));
    for (const slot of slots.sort()) {
      const { pack, from, to } = JSON.parse(localStorage.getItem(slot) ?? "{}");
      if (pack !== this.book.disk.pack.path) continue;
      this.book = adopted(this.book, from, to);
      localStorage.removeItem(slot);
      this.putAside();
    }
  }

  /** Asks about the drafts as they are, and again if the disk turns out to have changed. */
  async asking<T>(ask: (asking: Asking) => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await ask(new Asking(this.book));
      } catch (error) {
        if (tries === TRIES || !isCode(error, "changed_on_disk")) throw error;
        await this.inTurn(() => this.pull());
      }
    }
  }

  ask<T>(job: string, asking: Asking, question: object = {}): Promise<T> {
    return api<T>(`${ROUTES}/${job}`, { body: { drafts: asking.drafts, ...question } });
  }

  private isCheckDue(): boolean {
    const { book, checked } = this;
    return checked?.docs !== book.docs || checked.disk !== book.disk || checked.rows !== book.rows;
  }

  /** One at a time. An answer about an earlier state is dropped, since its paths may be stale. */
  private async check(): Promise<void> {
    if (this.isChecking || !this.isCheckDue()) return;
    this.isChecking = true;
    let report: { problems: Problem[]; bound?: BoundValue[] };
    try {
      report = await this.asking(async (asking) => {
        this.checked = asking.book;
        type Answer = { problems: Addressed<Problem>[]; bound: BoundValue[] };
        const { problems, bound } = await this.ask<Answer>("check", asking);
        return { problems: problems.map((each) => asking.keyed<Problem>(each)), bound };
      });
    } catch (error) {
      if (!(error instanceof ApiError) || ![400, 413, 422, 500].includes(error.status)) {
        this.checked = undefined; // the next look at the server tries again
        return;
      }
      const message = `The pack cannot be checked: ${error.message}`;
      report = {
        problems: [{ severity: "error", message, key: null, path: [], file: "", line: null }],
      };
    } finally {
      this.isChecking = false;
    }
    if (this.isCheckDue()) return this.check();
    this.show({ ...report, checking: false });
  }

  async save(): Promise<SaveResult> {
    const saved = await this.asking(() =>
      this.inTurn(async () => {
        const [conflict] = conflictsOf(this.book);
        if (conflict) {
          throw new Error(`${conflict.file} has changed on disk, so nothing was saved.`);
        }
        const asking = new Asking(this.book);
        const { files, isLive, ...disk } = await this.ask<Disk & SaveResult>("save", asking);
        this.take(afterSave(this.book, asking.book, disk));
        return { files, isLive };
      }),
    );
    await this.sync();
    return saved;
  }
}

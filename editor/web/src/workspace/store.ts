/** The open pack. `types.ts` describes all that it offers, and `hooks.ts` has ways to read it. */

import { create } from "zustand";
import { api, download, messageOf } from "../shell/http";
import { type Book, EMPTY_BOOK, own, put, resolved, type RowRename, settled } from "./book";
import { added, docAt, edited, overridden, removed, reverted, setIn } from "./edits";
import { crossed, joined, type Step, stepBetween } from "./history";
import { equal } from "./merge";
import { locate } from "./paths";
import { type Addressed, type Asking, ROUTES, Session } from "./session";
import type { DocKey, EditOptions, JsonObject, Place, Problem, SheetChange } from "./types";
import type { Trial, Use, Workspace, WorkspaceActions, WorkspaceState } from "./types";

const MAX_UNDO_STEPS = 500;
const COALESCE_MS = 1500;
const MAX_SHEET_BYTES = 8 << 20;

const LOADING: WorkspaceState = {
  status: "loading",
  failure: null,
  pack: EMPTY_BOOK.disk.pack,
  forms: { documents: {}, nodes: {}, effects: {}, parts: {} } as WorkspaceState["forms"],
  docs: {},
  saved: {},
  dirty: [],
  problems: [],
  checking: true,
  bound: [],
  conflicts: [],
  saving: false,
  undoLabel: null,
  redoLabel: null,
};

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:(.*;base64,)?/, ""));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

function actions(session: Session, state: () => WorkspaceState): WorkspaceActions {
  const done: Step[] = [];
  let undone: Step[] = [];
  let run: { word: string; at: number } | undefined;
  let opening: Promise<void> | undefined;

  function take(book: Book) {
    const [undoLabel, redoLabel] = [done, undone].map((steps) => steps.at(-1)?.label ?? null);
    session.take(book, { undoLabel, redoLabel });
  }

  function commit(label: string, changed: Book, { coalesce }: EditOptions = {}) {
    const before = session.book;
    const after = settled(changed, before.docs);
    const parts = (book: Book) => [book.docs, book.bases, book.rows];
    if (equal(parts(before), parts(after))) return;
    const step = stepBetween(label, before, after);
    const goesOn = run && run.word === coalesce && Date.now() - run.at < COALESCE_MS;
    done.push(goesOn ? joined(done.pop()!, step) : step);
    done.splice(0, done.length - MAX_UNDO_STEPS);
    run = coalesce === undefined ? undefined : { word: coalesce, at: Date.now() };
    undone = [];
    take(after);
  }

  const ask = <T>(job: string, question: object) =>
    session.asking((asking) => session.ask<T>(job, asking, question));

  function askAbout<T>(job: string, asking: Asking, { key, path }: Place, more: object = {}) {
    docAt(asking.book, key);
    return session.ask<T>(job, asking, { address: asking.address(key), path, ...more });
  }

  const copyOf = (key: DocKey, name: string) =>
    session.asking((asking) =>
      askAbout<{ data: JsonObject }>("copy", asking, { key, path: [] }, { name }),
    );

  const save = (job: string, name: string, question: object) =>
    session.asking(({ drafts }) =>
      download(`${ROUTES}/${job}`, name, { body: { drafts, ...question } }),
    );

  const self: WorkspaceActions = {
    open() {
      opening ??= session.open().catch((error) => {
        opening = undefined;
        session.show({ status: "failed", failure: messageOf(error) });
      });
      return opening;
    },

    edit: (label, recipe, options) => commit(label, edited(session.book, recipe), options),
    setAt: (label, place, value, options) =>
      self.edit(label, (docs) => setIn(docs, place, value), options),
    endCoalescing() {
      run = undefined;
    },
    undo() {
      const step = done.pop();
      if (!step) return;
      run = undefined;
      undone.push(step);
      take(crossed(session.book, step.after, step.before));
    },
    redo() {
      const step = undone.pop();
      if (!step) return;
      done.push(step);
      take(crossed(session.book, step.before, step.after));
    },
    revert: (key) => commit("Discard changes", reverted(session.book, key)),

    create(kind, id, file) {
      const data = { ...state().forms.documents[kind].template, id };
      const [book, key] = added(session.book, data, file);
      commit(`Create ${id}`, book);
      return key;
    },
    async copy(key, id) {
      const { data } = await copyOf(key, id);
      const [book, made] = added(session.book, data);
      commit(`Copy to ${id}`, book);
      return made;
    },
    override: (key) =>
      commit(`Override ${docAt(session.book, key).id}`, overridden(session.book, key)),
    rename: (named, name) =>
      session.asking(async (asking) => {
        type Answer = { documents: Record<string, JsonObject>; rows: RowRename[] };
        const { documents, rows } = await askAbout<Answer>("rename", asking, named, { name });
        // It would miss the uses in what was edited meanwhile.
        if (session.book.docs !== asking.book.docs) return self.rename(named, name);
        let book = session.book;
        for (const [address, data] of Object.entries(documents)) {
          const { key } = asking.keyed<{ key: DocKey }>({ address });
          book = put(book, key, data, docAt(book, key).file);
        }
        commit(
          `Rename to ${name}`,
          rows.length ? { ...book, rows: [...book.rows, ...rows] } : book,
        );
      }),
    remove(named) {
      const name = named.path.at(-1) ?? docAt(session.book, named.key).id;
      commit(`Delete ${name}`, removed(session.book, named));
    },
    usedBy: (named) =>
      session.asking(async (asking) => {
        const uses = await askAbout<Addressed<Use>[]>("uses", asking, named);
        return uses.map((each) => asking.keyed<Use>(each));
      }),
    choices: (key, path, field) =>
      session.asking((asking) => askAbout("choices", asking, { key, path }, { field })),

    async save() {
      run = undefined;
      session.show({ saving: true });
      try {
        return await session.save();
      } finally {
        session.show({ saving: false });
      }
    },
    async resolve(key, side) {
      if (!(key in session.book.bases)) return;
      const mine = session.book.docs[key];
      if (side !== "both") return commit("Resolve a conflict", resolved(session.book, key, side));
      if (!mine || !own(mine)) return commit("Resolve a conflict", reverted(session.book, key));
      let id = `${mine.id}_mine`;
      while (locate(session.book.docs, mine.kind, id)) id += "_";
      const { data } = await copyOf(key, id);
      commit("Resolve a conflict", added(reverted(session.book, key), data)[0]);
    },

    exportBundle(target) {
      const name = `${state().pack.id}${target === "client" ? ".client" : ""}.bundle`;
      return save("bundle", name, { target });
    },
    exportSheet: (format) => save("sheet", `${state().pack.id}.${format}`, { format }),
    async previewSheet(file) {
      if (file.size > MAX_SHEET_BYTES) throw new Error(`${file.name} is larger than 8 MB.`);
      const sheet = { name: file.name, base64: await base64Of(file) };
      return session.asking(async (asking) => {
        type Answer = { changes: Addressed<SheetChange>[]; problems: Addressed<Problem>[] };
        const { changes, problems } = await session.ask<Answer>("preview", asking, sheet);
        return {
          file: file.name,
          changes: changes.map((each) => asking.keyed<SheetChange>(each)),
          problems: problems.map((each) => asking.keyed<Problem>(each)),
        };
      });
    },
    applySheet: ({ file, changes }) =>
      self.edit(`Import ${file}`, (docs) => {
        for (const change of changes) setIn(docs, change, change.after);
      }),

    levelMap: (level) => ask("map", { level }),
    fillFormation: ({ facingDeg, ...rest }) => ask("formation", { ...rest, facing_deg: facingDeg }),
    async trySkill(skill) {
      const trial = await ask<Omit<Trial, "seat">>("try", { skill });
      const body = { name: "Designer" };
      return { ...trial, seat: await api(`v1/matches/${trial.match}/seats`, { body }) };
    },
  };
  return self;
}

/** Read with a selector, as in `useWorkspace((state) => state.docs[key])`. */
export const useWorkspace = create<Workspace>()((set, get) => ({
  ...LOADING,
  ...actions(new Session(set), get),
}));

/** For handlers, as in `workspace().undo()`. */
export const workspace = useWorkspace.getState;

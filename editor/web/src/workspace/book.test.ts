import { describe, expect, test } from "vitest";
import { afterSave, type Book, conflictsOf, dirtyKeys, type Disk, EMPTY_BOOK } from "./book";
import { rebased, resolved, settled } from "./book";
import { added, edited, fileFor, overridden, removed, setIn } from "./edits";
import { crossed, joined, stepBetween } from "./history";
import { adopted, keptOf, NOTHING_KEPT } from "./kept";
import { merge } from "./merge";
import { findDoc } from "./paths";
import type { Json, JsonObject, Kind, Path } from "./types";

const skill = (id: string, values: JsonObject = { a: 1, b: 1 }) => ({ kind: "skill", id, values });

function diskOf(...all: JsonObject[]): Disk {
  const stored = (data: JsonObject, address: string) => ({
    address,
    kind: data.kind as Kind,
    id: String(data.id),
    file: "a.yaml",
    pack: "mine",
    data: structuredClone(data),
  });
  return {
    ...EMPTY_BOOK.disk,
    pack: { id: "mine", path: "", readOnly: null },
    documents: all.map((data, index) => stored(data, `a.yaml#${index}`)),
    inherited: [stored(skill("base"), "^skill:base")],
  };
}

const opened = (...all: JsonObject[]) => rebased(EMPTY_BOOK, diskOf(...all));
const set = (book: Book, key: string, path: Path, value: Json) =>
  settled(edited(book, (docs) => setIn(docs, { key, path }, value)));
const values = (book: Book, key = "skill:x") => book.docs[key]?.data.values;

describe("edits", () => {
  test("leave what they do not touch identical, and are clean once taken back by hand", () => {
    const book = opened({ ...skill("x"), cast: { type: "fail" } }, skill("y"));
    const next = set(book, "skill:x", ["values", "a"], 2);
    expect(next.docs["skill:y"]).toBe(book.docs["skill:y"]);
    expect(next.docs["skill:x"]!.data.cast).toBe(book.docs["skill:x"]!.data.cast);
    expect(dirtyKeys(next)).toEqual(["skill:x"]);
    expect(dirtyKeys(set(next, "skill:x", ["values", "a"], 1))).toEqual([]);
  });

  test("need an override for what is inherited, which a delete takes back", () => {
    const book = opened();
    expect(() => set(book, "skill:base", ["values", "a"], 2)).toThrow("Override");
    const own = set(overridden(book, "skill:base"), "skill:base", ["values", "a"], 2);
    expect(own.docs["skill:base"]).toMatchObject({ inherited: false, file: "skills/base.yaml" });
    const back = settled(removed(own, { key: "skill:base", path: [] }), own.docs);
    expect(back.docs).toEqual(book.docs);
  });

  test("make a harmless file name of any id", () => {
    const names = ["../../etc/x", "<b>", "NUL", "火", "..."].map((id) =>
      fileFor(opened(), "buff", id),
    );
    expect(names).toEqual(["etc_x", "b", "nul_2", "火", "buff"].map((n) => `buffs/${n}.yaml`));
    const [book] = added(opened(), skill("Fire"));
    expect(fileFor(book, "skill", "fire")).toBe("skills/fire_2.yaml");
    expect(() => added(book, skill("base"))).toThrow("already");
    expect(() => added(book, skill("z"), "../z.yaml")).toThrow("within the pack");
  });
});

describe("a change on disk", () => {
  const drafted = set(opened(skill("x"), skill("y")), "skill:x", ["values", "a"], 2);

  test("to another document appears, and leaves the draft", () => {
    const book = rebased(drafted, diskOf(skill("new"), skill("x"), skill("y", { a: 9 })));
    expect([values(book), values(book, "skill:y")]).toEqual([{ a: 2, b: 1 }, { a: 9 }]);
    expect(book.addresses["skill:x"]).toBe("a.yaml#1");
    expect(conflictsOf(book)).toEqual([]);
  });

  test("to the same one is a conflict, and either way out keeps the rest of both", () => {
    const book = rebased(drafted, diskOf(skill("x", { a: 3, b: 4 }), skill("y")));
    expect(conflictsOf(book).map((each) => each.paths)).toEqual([[["values", "a"]]]);
    expect(values(resolved(book, "skill:x", "mine"))).toEqual({ a: 2, b: 4 });
    const theirs = resolved(book, "skill:x", "theirs");
    expect([values(theirs), conflictsOf(theirs)]).toEqual([{ a: 3, b: 4 }, []]);
    const step = stepBetween("", book, theirs);
    expect(conflictsOf(crossed(theirs, step.after, step.before))).toEqual(conflictsOf(book));
  });

  test("that deletes it keeps the draft, and is forgotten when the document is back", () => {
    const gone = rebased(drafted, diskOf());
    expect(conflictsOf(gone)).toMatchObject([{ id: "x", theirs: null }]);
    const back = rebased(gone, diskOf(skill("x"), skill("y")));
    expect([conflictsOf(back), values(back)]).toEqual([[], { a: 2, b: 1 }]);
  });

  test("is not undone along with an earlier edit", () => {
    const step = stepBetween("", opened(skill("x"), skill("y")), drafted);
    const saved = afterSave(drafted, drafted, diskOf(skill("x", { a: 2, b: 1 })));
    const changed = rebased(saved, diskOf(skill("x", { a: 2, b: 7 })));
    expect(values(crossed(changed, step.after, step.before))).toEqual({ a: 1, b: 7 });
  });

  test("never mixes up items of a list that was reordered", () => {
    const [a, b] = [1, 2].map((ms) => ({ type: "wait", ms })) as [JsonObject, JsonObject];
    const clashes: Path[] = [];
    expect(merge([a, b], [b, a], [{ ...a, note: 1 }, b], clashes)).toEqual([b, a]);
    expect(clashes).toEqual([[]]);
  });
});

describe("a save", () => {
  test("keeps the key through a rename, and what was typed meanwhile as a draft", () => {
    const sent = set(opened(skill("x")), "skill:x", ["id"], "z");
    const typed = set(sent, "skill:x", ["values", "a"], 5);
    const book = afterSave(typed, sent, diskOf(skill("z", { a: 1, migrated: 1 })));
    expect([values(book), conflictsOf(book)]).toEqual([{ a: 5, migrated: 1 }, []]);
  });

  test("of a rename can be undone in the sheets too", () => {
    const book = opened(skill("x"));
    const row = { old: ["x", "a"], new: ["z", "a"] } as Book["rows"][0];
    const sent = { ...set(book, "skill:x", ["id"], "z"), rows: [row] };
    const step = stepBetween("", book, sent);
    const undone = crossed(afterSave(sent, sent, diskOf(skill("z"))), step.after, step.before);
    expect(undone.docs["skill:x"]!.id).toBe("x");
    expect(undone.rows).toEqual([{ old: row.new, new: row.old }]);
  });
});

test("steps that are joined are undone as one", () => {
  const first = opened(skill("x"));
  const second = set(first, "skill:x", ["values", "a"], 2);
  const third = set(second, "skill:x", ["values", "a"], 3);
  const step = joined(stepBetween("", first, second), stepBetween("", second, third));
  expect(crossed(third, step.after, step.before).docs).toEqual(first.docs);
});

describe("kept drafts", () => {
  const all = [skill("x"), skill("y"), skill("gone")];
  let book = set(opened(...all), "skill:x", ["id"], "renamed");
  book = removed(book, { key: "skill:gone", path: [] });
  book = settled(overridden(added(book, skill("x", { fresh: 1 }))[0], "skill:base"));
  const kept = JSON.parse(JSON.stringify(keptOf(book)));

  test("come back after a reload", () => {
    const again = adopted(opened(...all), NOTHING_KEPT, kept);
    expect(keptOf(again)).toEqual(kept);
    expect(conflictsOf(again)).toEqual([]);
  });

  test("are in conflict with what changed while the page was closed", () => {
    const again = adopted(opened(skill("x", { a: 8 }), ...all.slice(1)), NOTHING_KEPT, kept);
    expect(conflictsOf(again)).toMatchObject([{ id: "renamed", theirs: { values: { a: 8 } } }]);
  });

  test("are no drafts if they were saved just before a crash", () => {
    const saved = Object.values(book.docs).map((doc) => doc.data);
    const again = adopted(opened(...saved), NOTHING_KEPT, kept);
    expect(findDoc(again.docs, "skill", "x")!.data.values).toEqual({ fresh: 1 });
    expect(dirtyKeys(again)).toEqual([]);
  });

  test("from another tab join this tab's own", () => {
    const here = set(opened(...all), "skill:y", ["values", "a"], 2);
    const there = keptOf(set(opened(...all), "skill:y", ["values", "b"], 3));
    const both = adopted(here, NOTHING_KEPT, there);
    expect(values(both, "skill:y")).toEqual({ a: 2, b: 3 });
    expect(dirtyKeys(adopted(both, keptOf(both), NOTHING_KEPT))).toEqual([]);
  });
});

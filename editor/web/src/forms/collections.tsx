/** Lists and mappings. */

import { ArrowDown, ArrowUp, Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { DeleteDialog, RenameDialog } from "../pack/NameDialogs";
import { showDialog } from "../pack/dialogs";
import { useChoices } from "../workspace/hooks";
import { isObject } from "../workspace/paths";
import { useWorkspace } from "../workspace/store";
import type { Forms, Json, Shape } from "../workspace/types";
import { blankOf, emptyOf } from "./blanks";
import { IconButton } from "./controls";
import { Faults } from "./Faults";
import { AddButton, Fold, useRevealed } from "./Fields";
import { KeyBox } from "./KeyBox";
import type { ShapeOf } from "./leaves";
import { formatExpression, freeName, sameData, withEntry } from "./literals";
import { TypePicker } from "./nested";
import { freeDeclaration, offersFor, optionsOf } from "./offers";
import { Picker } from "./Picker";
import { isUnset, mappingOf, savedAt, type Spot, unlessEmpty, useScope } from "./spot";
import { isWide, Widget } from "./Widget";

/** With more items than this, or more fields in each, they start folded to a line. */
const FEW = 4;
/** A level's names, which trees refer to. */
const REFERRED = ["units", "regions", "routes"];

function isShort(forms: Forms, shape: Shape, count: number): boolean {
  const fields = shape.widget === "part" ? forms.parts[shape.form]!.fields.length : Infinity;
  return count <= FEW && (shape.widget === "effect" || fields <= FEW);
}

interface AdderProps {
  spot: Spot;
  shape: Shape;
  taken: Json[];
  add(value: Json, run?: string): void;
}

/** Where there are names or words to choose from, adding one is choosing it. */
function NameAdder({ spot, shape, taken, add }: AdderProps) {
  const { docKey, readOnly } = useScope();
  const [isWanted, setWanted] = useState(false);
  const choices = useChoices(docKey, ...spot.question, isWanted && shape.widget === "name");
  const offers =
    isWanted && shape.widget === "name"
      ? offersFor(docKey, { ...spot, set: (name, run) => add(name!, run) }, shape.refers)
      : [];
  const names =
    shape.widget === "word"
      ? shape.words.map((name) => ({ name, pick: () => add(name) }))
      : optionsOf(choices ?? [], (choice) => add(choice.name));
  return (
    <Picker
      label={`Add to ${spot.label}`}
      className="form-add"
      disabled={readOnly}
      options={[...offers, ...names.filter((option) => !taken.includes(option.name))]}
      onOpen={() => setWanted(true)}
      isWaiting={shape.widget === "name" && !choices}
    >
      <Plus size={13} />
      Add
    </Picker>
  );
}

function summaryOf(data: Json | undefined): string {
  const parts = Object.entries(mappingOf(data)).filter(
    ([key]) => !["type", "editor"].includes(key),
  );
  return parts.map(([key, value]) => `${key} ${formatExpression(value)}`).join(" · ");
}

interface ItemProps {
  spot: Spot;
  shape: Shape;
  /** A mapping's key, as a control. */
  head?: ReactNode;
  title: string;
  isOpenAtFirst: boolean;
  tools: ReactNode;
}

function Item({ spot, shape, head, title, isOpenAtFirst, tools }: ItemProps) {
  const line = useRevealed<HTMLDivElement>(spot.path);
  const { readOnly } = useScope();
  const widget = <Widget shape={shape} spot={spot} />;
  if (isWide(shape) || shape.widget === "list" || shape.widget === "map") {
    const summary = Array.isArray(spot.value)
      ? formatExpression(spot.value)
      : summaryOf(spot.value);
    return (
      <Fold
        path={spot.path}
        label={spot.label}
        title={
          <>
            <b>{title}</b>
            <span className="form-summary">{summary.slice(0, 200)}</span>
          </>
        }
        isOpenAtFirst={isOpenAtFirst}
        tools={!readOnly && tools}
      >
        {head && <div className="form-key-row">{head}</div>}
        {widget}
      </Fold>
    );
  }
  return (
    <div ref={line} className="form-item">
      {head}
      <div className="form-control">{widget}</div>
      {!readOnly && tools}
    </div>
  );
}

function WordSet({
  spot,
  words,
  items,
  write,
}: {
  spot: Spot;
  words: string[];
  items: Json[];
  write(items: Json[]): void;
}) {
  const { docKey, readOnly } = useScope();
  function toggle(word: Json) {
    const next = items.includes(word) ? items.filter((each) => each !== word) : [...items, word];
    const isSame = (other: Json | undefined): other is Json[] =>
      Array.isArray(other) && sameData(other.toSorted(), next.toSorted());
    write([savedAt(docKey, spot.path), spot.fallback].find(isSame) ?? next);
  }
  return (
    <div
      role="group"
      aria-label={spot.label}
      className={`form-words ${isUnset(spot.value) ? "form-default" : ""}`}
    >
      {[...new Set([...words, ...items])].map((word, index) => (
        <button
          key={index}
          type="button"
          disabled={readOnly}
          aria-pressed={items.includes(word)}
          onClick={() => toggle(word)}
        >
          {formatExpression(word)}
        </button>
      ))}
      <Faults path={spot.path} />
    </div>
  );
}

export function ListField({ spot, item }: { spot: Spot; item: Shape }) {
  const { docKey } = useScope();
  const forms = useWorkspace((state) => state.forms);
  const written = spot.value ?? spot.fallback;
  const items = Array.isArray(written) ? written : [];
  const [countAtFirst] = useState(items.length);
  function write(next: Json[], run?: string) {
    const isDefault = sameData(next, spot.fallback ?? []) && isUnset(savedAt(docKey, spot.path));
    spot.set(isDefault ? undefined : unlessEmpty(docKey, spot, next), run);
  }
  if (item.widget === "word")
    return <WordSet spot={spot} words={item.words} items={items} write={write} />;
  const add = (value: Json, run?: string) => write([...items, value], run);
  const isTyped = item.widget === "node" || item.widget === "effect";
  const swap = (a: number, b: number) => write(items.with(a, items[b]!).with(b, items[a]!));
  return (
    <div className={`form-list ${isUnset(spot.value) ? "form-default" : ""}`}>
      {items.map((value, index) => {
        const label = `${spot.label} ${index + 1}`;
        const set: Spot["set"] = (next, run) =>
          write(items.with(index, next ?? emptyOf(item)), run);
        return (
          <Item
            key={index}
            shape={item}
            spot={{ ...spot, path: [...spot.path, index], label, value, fallback: null, set }}
            title={isTyped && isObject(value) ? formatExpression(value.type) : `${index + 1}`}
            isOpenAtFirst={index >= countAtFirst || isShort(forms, item, countAtFirst)}
            tools={
              <span className="form-tools">
                {items.length > 1 && (
                  <>
                    <IconButton
                      icon={ArrowUp}
                      label={`Move ${label} up`}
                      disabled={index === 0}
                      onClick={() => swap(index, index - 1)}
                    />
                    {isWide(item) && (
                      <IconButton
                        icon={ArrowDown}
                        label={`Move ${label} down`}
                        disabled={index === items.length - 1}
                        onClick={() => swap(index, index + 1)}
                      />
                    )}
                  </>
                )}
                <IconButton
                  icon={Trash2}
                  label={`Remove ${label}`}
                  onClick={() => write(items.toSpliced(index, 1))}
                />
              </span>
            }
          />
        );
      })}
      {isTyped ? (
        <TypePicker
          label={`Add to ${spot.label}`}
          path={spot.path}
          shape={item}
          className="form-add"
          onPick={(form) => add(form.template)}
        >
          <Plus size={13} />
          Add
        </TypePicker>
      ) : item.widget === "name" ? (
        <NameAdder spot={spot} shape={item} taken={items} add={add} />
      ) : (
        <AddButton label={`Add to ${spot.label}`} onClick={() => add(blankOf(forms, item))} />
      )}
      <Faults path={spot.path} shown={items.map((_, index) => index)} />
    </div>
  );
}

export function MapField({ spot, shape }: { spot: Spot; shape: ShapeOf<"map"> }) {
  const { docKey, readOnly } = useScope();
  const forms = useWorkspace((state) => state.forms);
  const data = mappingOf(spot.value);
  const keys = Object.keys(data);
  const [countAtFirst] = useState(keys.length);
  const put = (key: string, value: Json | undefined, run?: string) =>
    spot.set(
      unlessEmpty(docKey, { ...spot, fallback: spot.fallback ?? {} }, withEntry(data, key, value)),
      run,
    );
  const add = (key: Json, run?: string) => put(String(key), blankOf(forms, shape.value), run);
  const isReferred = spot.path.length === 1 && REFERRED.includes(spot.name);
  const isPicked = shape.key.widget === "word" || shape.key.widget === "name";
  function suggestion(): string {
    const stem = `my_${spot.name.replace(/s$/, "")}`;
    if (shape.key.widget !== "integer")
      return freeName(freeDeclaration(docKey, stem), (key) => keys.includes(key));
    return String(Math.max(0, ...keys.map(Number).filter(Number.isFinite)) + 1);
  }
  return (
    <div className="form-list">
      {keys.map((key, index) => {
        const path = [...spot.path, key];
        const label = `${spot.label} ${key}`;
        const named = { key: docKey, path };
        const rename = (name: string) =>
          spot.set(
            Object.fromEntries(keys.map((each) => [each === key ? name : each, data[each]!])),
          );

        const set: Spot["set"] = (value, run) => put(key, value ?? emptyOf(shape.value), run);
        return (
          <Item
            key={index}
            shape={shape.value}
            spot={{
              ...spot,
              path,
              name: key,
              label,
              value: data[key],
              fallback: null,
              question: [spot.path, key],
              set,
            }}
            title={key}
            isOpenAtFirst={index >= countAtFirst || isShort(forms, shape.value, countAtFirst)}
            head={
              isReferred ? undefined : (
                <KeyBox
                  label={`Name of ${label}`}
                  name={key}
                  taken={keys}
                  readOnly={readOnly}
                  onRename={rename}
                />
              )
            }
            tools={
              <span className="form-tools">
                {isReferred && (
                  <IconButton
                    icon={Pencil}
                    label={`Rename ${key}`}
                    onClick={() => showDialog(<RenameDialog named={named} />)}
                  />
                )}
                <IconButton
                  icon={Trash2}
                  label={`Remove ${label}`}
                  onClick={() =>
                    isReferred ? showDialog(<DeleteDialog named={named} />) : put(key, undefined)
                  }
                />
              </span>
            }
          />
        );
      })}
      {isPicked ? (
        <NameAdder spot={spot} shape={shape.key} taken={keys} add={add} />
      ) : (
        <AddButton
          label={`Add to ${spot.label}`}
          text={`Add ${spot.name === "fields" ? "a field" : ""}`}
          onClick={() => add(suggestion())}
        />
      )}
      <Faults path={spot.path} shown={keys} />
    </div>
  );
}

/** A document's values, keys and events. */

import { Pencil, Plus, Trash2 } from "lucide-react";
import { showDialog } from "../pack/dialogs";
import { DeleteDialog, RenameDialog } from "../pack/NameDialogs";
import { useWorkspace, workspace } from "../workspace/store";
import type { Json, Named } from "../workspace/types";
import { IconButton, NumberBox } from "./controls";
import { Faults } from "./Faults";
import { AddButton, useRevealed } from "./Fields";
import { readKey, writeKey } from "./keys";
import { LITERAL, type ShapeOf, WordField } from "./leaves";
import { withEntry } from "./literals";
import { freeDeclaration } from "./offers";
import { Picker } from "./Picker";
import { mappingOf, runOf, savedAt, type Spot, unlessEmpty, useScope } from "./spot";
import { ValueCells } from "./ValueCells";
import { Widget } from "./Widget";

type Declaring = ShapeOf<"declarations">;

const STARTS: Record<Declaring["declares"], Json> = { value: 0, key: 0, unit_key: 0, event: {} };

export function NameTools({ named }: { named: Named }) {
  const name = named.path.at(-1);
  // A stolen variant's value only stands in for another, and takes its name from that.
  const isVariant = named.path[0] === "stolen";
  const remove = () =>
    isVariant
      ? workspace().setAt(`Delete ${name}`, named, undefined)
      : showDialog(<DeleteDialog named={named} />);
  return (
    <span className="form-tools">
      {!isVariant && (
        <IconButton
          icon={Pencil}
          label={`Rename ${name}`}
          onClick={() => showDialog(<RenameDialog named={named} />)}
        />
      )}
      <IconButton icon={Trash2} label={`Delete ${name}`} onClick={remove} />
    </span>
  );
}

function KeyDeclaration({ spot, types }: { spot: Spot; types: string[] }) {
  const { docKey, readOnly } = useScope();
  const { type, start } = readKey(spot.value);
  const write = (type: string, start: Json | undefined, run?: string) =>
    spot.set(writeKey(type, start, savedAt(docKey, spot.path)), run);
  const retype = (next: Json | undefined) => write(String(next), undefined);
  const set: Spot["set"] = (next, run) => write(type, next, run);
  const startSpot = { ...spot, label: `${spot.name} at first`, value: start, set };
  return (
    <div className="form-point">
      <WordField
        spot={{ ...spot, label: `Type of ${spot.name}`, value: type, set: retype }}
        words={types}
      />
      {!type.startsWith("unit") && (
        <NumberBox
          label={startSpot.label}
          name={spot.name}
          prefix="at first"
          value={start}
          fallback={type === "number" ? 0 : ""}
          notation={LITERAL}
          readOnly={readOnly}
          onChange={(next) => set(next, runOf(spot))}
        />
      )}
    </div>
  );
}

function Declaration({ spot, shape }: { spot: Spot; shape: Declaring }) {
  const { docKey, readOnly } = useScope();
  const place = { key: docKey, path: spot.path };
  const { declares, types } = shape;
  return (
    <div ref={useRevealed<HTMLDivElement>(spot.path)} className="form-declaration">
      <code>{spot.name}</code>
      <div className="form-control">
        {declares === "value" && (
          <ValueCells place={place} value={spot.value} readOnly={readOnly} />
        )}
        {declares.endsWith("key") && <KeyDeclaration spot={spot} types={types} />}
        {declares === "event" ? (
          <Widget
            spot={{ ...spot, name: "fields", label: `${spot.name} fields` }}
            shape={{
              widget: "map",
              key: { widget: "text" },
              value: { widget: "word", words: types },
            }}
          />
        ) : (
          <Faults path={spot.path} />
        )}
      </div>
      {!readOnly && <NameTools named={place} />}
    </div>
  );
}

export function Declarations({ spot, shape }: { spot: Spot; shape: Declaring }) {
  const { docKey, readOnly } = useScope();
  const usual = useWorkspace((state) => state.docs[docKey]?.data.values);
  const data = mappingOf(spot.value);
  const names = Object.keys(data);
  const put = (name: string, value: Json | undefined, run?: string) =>
    spot.set(unlessEmpty(docKey, spot, withEntry(data, name, value)), run);
  const { declares } = shape;
  const isPackWide = declares === "event" || declares === "unit_key";
  const label = `Add to ${spot.label}`;
  return (
    <div className="form-list">
      {names.map((name, index) => (
        <Declaration
          key={index}
          shape={shape}
          spot={{
            ...spot,
            path: [...spot.path, name],
            name,
            value: data[name],
            fallback: null,
            set: (value, run) => put(name, value ?? {}, run),
          }}
        />
      ))}
      {spot.path[0] === "stolen" ? (
        <Picker
          label={label}
          className="form-add"
          disabled={readOnly}
          options={Object.entries(mappingOf(usual))
            .filter(([name]) => !names.includes(name))
            .map(([name, value]) => ({ name, pick: () => put(name, value) }))}
        >
          <Plus size={13} />
          Add
        </Picker>
      ) : (
        <AddButton
          label={label}
          text={`New ${declares.replace("_", " ")}`}
          onClick={() =>
            put(freeDeclaration(docKey, `my_${declares}`, isPackWide), STARTS[declares])
          }
        />
      )}
      <Faults path={spot.path} shown={names} />
    </div>
  );
}

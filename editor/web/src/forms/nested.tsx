/** Forms within forms. */

import { ChevronDown, Map as MapIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FormationDialog } from "../formation/FormationDialog";
import { showDialog } from "../pack/dialogs";
import { docLink } from "../pack/links";
import { useChoices } from "../workspace/hooks";
import { locate } from "../workspace/paths";
import { useWorkspace, workspace } from "../workspace/store";
import type { Form, Path } from "../workspace/types";
import { Faults } from "./Faults";
import { AddButton, Fields, setterOf } from "./Fields";
import type { ShapeOf } from "./leaves";
import { formatExpression, freeName } from "./literals";
import { newBuff } from "./offers";
import { Picker } from "./Picker";
import { formOfShape } from "./schemes";
import { mappingOf, type Spot, unlessEmpty, useScope } from "./spot";

/** For a placed unit's `mana` and the like. Resources are known by the stats that they bring. */
function ResourceAdder({ spot, add }: { spot: Spot; add(name: string): void }) {
  const { docKey, readOnly } = useScope();
  const [isWanted, setWanted] = useState(false);
  const choices = useChoices(docKey, spot.path, "stats", isWanted);
  const stats = choices?.map((choice) => choice.name) ?? [];
  const options = stats
    .filter((stat) => stat.startsWith("max_") && stats.includes(`${stat.slice(4)}_regen`))
    .map((stat) => stat.slice(4))
    .filter((name) => name !== "health" && !Object.hasOwn(mappingOf(spot.value), name))
    .map((name) => ({ name, pick: () => add(name) }));
  return (
    <Picker
      label={`Set a resource of ${spot.label}`}
      className="form-add"
      disabled={readOnly}
      options={options}
      onOpen={() => setWanted(true)}
      isWaiting={!choices}
    >
      Set a resource
    </Picker>
  );
}

export function PartField({ spot, shape }: { spot: Spot; shape: ShapeOf<"part"> }) {
  const { docKey } = useScope();
  const form = useWorkspace((state) => state.forms.parts[shape.form])!;
  const data = mappingOf(spot.value);
  const set = setterOf(data, (next, run) => spot.set(unlessEmpty(docKey, spot, next), run));
  const isFormation =
    data.type === "formation" && form.fields.some((field) => field.name === "points");
  return (
    <>
      {isFormation && (
        <button
          type="button"
          className="form-map"
          onClick={() => showDialog(<FormationDialog docKey={docKey} path={spot.path} />)}
        >
          <MapIcon size={14} />
          Edit the formation on the map
        </button>
      )}
      <Fields form={form} path={spot.path} data={data} set={set} />
      {form.takesMore && <ResourceAdder spot={spot} add={(name) => set(name, 0)} />}
    </>
  );
}

interface TypePickerProps {
  label: string;
  path: Path;
  shape: ShapeOf<"node" | "effect">;
  className: string;
  onPick(form: Form): void;
  children: ReactNode;
}

export function TypePicker({ path, shape, onPick, ...button }: TypePickerProps) {
  const forms = useWorkspace((state) => state.forms);
  const isClient = shape.widget === "node" && (shape.client || path[0] === "client");
  const options = Object.values(shape.widget === "node" ? forms.nodes : forms.effects)
    .filter((form) => form.onClient || !isClient)
    .toSorted((a, b) => a.category.localeCompare(b.category))
    .map((form) => ({
      name: form.name,
      detail: form.help.replaceAll("`", ""),
      group: form.category || undefined,
      pick: () => onPick(form),
    }));
  return <Picker {...button} options={options} disabled={useScope().readOnly} />;
}

/** A node or an effect. Another type keeps the fields that it has too. */
export function TypedField({ spot, shape }: { spot: Spot; shape: ShapeOf<"node" | "effect"> }) {
  const form = useWorkspace((state) => formOfShape(state.forms, shape, spot.value));
  const data = mappingOf(spot.value);
  function retype(next: Form) {
    const names = ["editor", ...next.fields.map((field) => field.name)];
    const kept = Object.entries(data).filter(([name]) => names.includes(name));
    spot.set({ ...next.template, ...Object.fromEntries(kept) });
  }
  return (
    <>
      <TypePicker
        label={`Type of ${spot.label}`}
        path={spot.path}
        shape={shape}
        className="form-type"
        onPick={retype}
      >
        {formatExpression(data.type) || <span className="muted">none</span>}
        <ChevronDown size={14} />
      </TypePicker>
      {form ? (
        <Fields form={form} path={spot.path} data={data} set={setterOf(data, spot.set)} />
      ) : (
        <Faults path={spot.path} />
      )}
    </>
  );
}

export function BuffsField({ spot }: { spot: Spot }) {
  const { docKey } = useScope();
  const buffs = mappingOf(spot.value);
  function add() {
    const { docs } = workspace();
    const id = freeName(`${docs[docKey]!.id}_buff`, (name) => !!locate(docs, "buff", name));
    spot.set({ ...buffs, [id]: newBuff() });
  }
  return (
    <div className="form-words">
      {Object.keys(buffs).map((id) => (
        <a key={id} className="button" href={docLink("buff", id)}>
          {id}
        </a>
      ))}
      <AddButton label={`Add to ${spot.label}`} onClick={add} />
      <Faults path={spot.path} shown={Object.keys(buffs)} />
    </div>
  );
}

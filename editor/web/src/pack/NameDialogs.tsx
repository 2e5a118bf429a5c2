/** Create, copy, rename and delete. */

import { useEffect, useState } from "react";
import { freeName } from "../forms/literals";
import { messageOf } from "../shell/http";
import { locate, startsWith } from "../workspace/paths";
import { useWorkspace, workspace } from "../workspace/store";
import type { Doc, Kind, Named, Use } from "../workspace/types";
import { closeDialog, Dialog, tell } from "./dialogs";
import { KINDS } from "./entries";
import { openDoc } from "./links";
import { KindIcon, PlaceLink } from "./marks";

const NOUNS: Record<string, string> = {
  buffs: "buff",
  values: "value",
  blackboard: "key",
  unit_blackboard: "unit key",
  events: "event",
  units: "unit",
  regions: "region",
  routes: "route",
};

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const freeId = (kind: Kind, stem: string) =>
  freeName(stem, (id) => !!locate(workspace().docs, kind, id));

function describe({ key, path }: Named): { noun: string; name: string } {
  const doc = workspace().docs[key];
  if (path.length === 0) return { noun: doc?.kind ?? "", name: doc?.id ?? "" };
  return { noun: NOUNS[path.at(-2)!] ?? "", name: String(path.at(-1)) };
}

function NameInput({
  label,
  name,
  onChange,
}: {
  label: string;
  name: string;
  onChange(name: string): void;
}) {
  return (
    <label className="pack-field">
      {label}
      <input
        data-first
        autoFocus
        required
        spellCheck={false}
        autoComplete="off"
        value={name}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}

function useUses(named: Named): { uses?: Use[]; failure?: string } {
  const [answer, setAnswer] = useState({});
  useEffect(() => {
    workspace()
      .usedBy(named)
      .then(
        (uses) => setAnswer({ uses }),
        (error) => setAnswer({ failure: messageOf(error) }),
      );
  }, [named]);
  return answer;
}

function Uses({
  uses,
  failure,
  some,
  none,
}: {
  uses?: Use[];
  failure?: string;
  some: string;
  none: string;
}) {
  if (failure) return <p className="notice error">Its uses cannot be found. {failure}</p>;
  if (!uses) return <p className="muted">Looking for its uses…</p>;
  if (uses.length === 0) return <p className="muted">{none}</p>;
  return (
    <>
      <p>
        <b>{counted(uses.length, "use")}</b> {some}
      </p>
      <ul className="pack-uses" aria-label="Uses">
        {uses.map((use, index) => (
          <li key={index}>
            <PlaceLink place={use} onClick={closeDialog} />
            <code>{use.text}</code>
          </li>
        ))}
      </ul>
    </>
  );
}

export function CreateDialog() {
  const forms = useWorkspace((state) => state.forms.documents);
  const [kind, setKind] = useState<Kind>("skill");
  const [typed, setTyped] = useState<string>();
  const [file, setFile] = useState("");
  const id = typed ?? freeId(kind, `new_${kind}`);
  function run() {
    workspace().create(kind, id.trim(), file.trim() || undefined);
    openDoc(kind, id.trim());
  }
  return (
    <Dialog title="New document" action={{ label: "Create", disabled: !id.trim(), run }}>
      <div role="radiogroup" aria-label="Kind" className="pack-kinds">
        {KINDS.filter((each) => each !== "pack").map((each) => (
          <label key={each}>
            <input
              type="radio"
              name="kind"
              checked={each === kind}
              onChange={() => setKind(each)}
            />
            <KindIcon kind={each} /> {each}
          </label>
        ))}
      </div>
      <p className="muted pack-kind-help">{forms[kind].help.replaceAll("`", "")}</p>
      <NameInput label="Id" name={id} onChange={setTyped} />
      <label className="pack-field">
        File
        <input
          spellCheck={false}
          placeholder={`${kind}s/${id.trim()}.yaml`}
          value={file}
          onChange={(event) => setFile(event.target.value)}
        />
      </label>
    </Dialog>
  );
}

export function CopyDialog({ doc }: { doc: Doc }) {
  const [id, setId] = useState(() => freeId(doc.kind, `${doc.id}_copy`));
  async function run() {
    await workspace().copy(doc.key, id.trim());
    openDoc(doc.kind, id.trim());
  }
  return (
    <Dialog
      title={`Copy the ${doc.kind} ${doc.id}`}
      action={{ label: "Copy", disabled: !id.trim(), run }}
    >
      <NameInput label="Id of the copy" name={id} onChange={setId} />
      {doc.kind === "skill" && <p className="muted">The copy gets buffs and events of its own.</p>}
    </Dialog>
  );
}

export function RenameDialog({ named }: { named: Named }) {
  const [{ noun, name: old }] = useState(() => describe(named));
  const [name, setName] = useState(old);
  const disabled = !name.trim() || name.trim() === old;
  const run = () => workspace().rename(named, name.trim());
  return (
    <Dialog title={`Rename the ${noun} ${old}`} action={{ label: "Rename", disabled, run }}>
      <NameInput label="New name" name={name} onChange={setName} />
      <Uses {...useUses(named)} some="will get the new name:" none="Nothing else refers to it." />
    </Dialog>
  );
}

export function DeleteDialog({ named }: { named: Named }) {
  const [{ noun, name }] = useState(() => describe(named));
  const { uses, failure } = useUses(named);
  const outside = uses?.filter((use) => use.key !== named.key || !startsWith(use.path, named.path));
  function run() {
    workspace().remove(named);
    tell(`Deleted the ${noun} ${name}. Undo brings it back.`);
  }
  const label = outside?.length ? "Delete anyway" : "Delete";
  return (
    <Dialog
      title={`Delete the ${noun} ${name}`}
      action={{ label, disabled: !uses && !failure, run }}
    >
      <Uses
        uses={outside}
        failure={failure}
        some="will be left without it:"
        none="Nothing uses it."
      />
    </Dialog>
  );
}

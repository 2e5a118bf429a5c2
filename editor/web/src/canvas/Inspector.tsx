/** The canvas's side panel, which edits the selected card or group. */

import { Plus, X } from "lucide-react";
import { type MouseEvent, useState } from "react";
import { TextWithCode } from "../forms/Faults";
import { SchemeForm } from "../forms/SchemeForm";
import { categoryStyle } from "../graph/categories";
import { useSharedSelection } from "../map/requests";
import { docLink } from "../pack/links";
import { errorMessage } from "../shell/http";
import { startsWith } from "../workspace/paths";
import { useWorkspace, workspace } from "../workspace/store";
import { renameGroup } from "./commands";
import { textAt } from "./cardText";
import { isLoose, type CardItem, selfAndAncestors, type Port } from "./model";
import { isPort } from "./ports";
import type { Scene } from "./scene";
import { useCanvasSession, useCanvasState } from "./session";

/** Edits a name, and renames only once, when the designer leaves the field. */
function NameBox(props: { label: string; name: string; onRename(name: string): void }) {
  const [typed, setTyped] = useState<string>();
  const { isReadOnly } = useCanvasSession();
  return (
    <label className="canvas-field">
      {props.label}
      <input
        value={typed ?? props.name}
        disabled={isReadOnly}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
        onBlur={() => {
          if (typed?.trim() && typed.trim() !== props.name) props.onRename(typed.trim());
          setTyped(undefined);
        }}
      />
    </label>
  );
}

function OpenPorts({ ports }: { ports: Port[] }) {
  const session = useCanvasSession();
  const open = ports.filter((port) => port.many || !port.children.length);
  const openPalette = (event: MouseEvent, port: Port) => {
    const { left, bottom } = event.currentTarget.getBoundingClientRect();
    session.store.setState({
      popup: { shows: "palette", at: { x: left, y: bottom }, target: { port } },
    });
  };
  if (!open.length || session.isReadOnly) return null;
  return (
    <>
      <h2>Add to</h2>
      <div className="canvas-open-ports">
        {open.map((port) => (
          <button
            key={port.id}
            aria-label={`Add to ${port.label}`}
            title={port.help}
            onClick={(event) => openPalette(event, port)}
          >
            <Plus size={12} aria-hidden />
            {port.label}
          </button>
        ))}
      </div>
    </>
  );
}

function NoteText({ item }: { item: CardItem }) {
  const { key, isReadOnly } = useCanvasSession();
  const path = [...item.path, "text"];
  const text = useWorkspace((state) => textAt(state.docs[key]?.data, path));
  return (
    <textarea
      aria-label="The note's text"
      placeholder="What should other designers know?"
      rows={8}
      readOnly={isReadOnly}
      value={text}
      onChange={(event) =>
        workspace().setAt("Write the note", { key, path }, event.target.value, {
          coalesce: item.id,
        })
      }
    />
  );
}

function CardFields({ item }: { item: CardItem }) {
  const session = useCanvasSession();
  const field = useCanvasState((state) => state.field);
  const { key } = session;
  if (item.kind === "far")
    return <a href={docLink("buff", item.buff!)}>Open it where it is defined</a>;
  if (item.kind === "note") return <NoteText item={item} />;
  if (item.kind === "entry") return null;
  const rename = (name: string) =>
    workspace()
      .rename({ key, path: item.path }, name)
      .then(
        () => session.goTo(["buffs", name]),
        (error) => session.showRefusal(errorMessage(error)),
      );
  const omit = item.form?.fields.filter(isPort).map((each) => each.name);
  const clipPath = item.parent?.owner.tracks && item.parent.containerPath;
  return (
    <>
      {item.kind === "buff" && item.path.length > 0 && (
        <NameBox label="id" name={item.buff!} onRename={rename} />
      )}
      <SchemeForm
        docKey={key}
        path={item.path}
        omit={omit}
        reveal={field && startsWith(field, item.path) ? field : undefined}
      />
      {clipPath && (
        <>
          <h2>Its clip</h2>
          <SchemeForm docKey={key} path={clipPath} omit={["node"]} />
        </>
      )}
    </>
  );
}

function helpOf(item: CardItem): string {
  if (item.kind === "entry") return item.ports[0]!.help;
  if (item.kind === "far") return "A buff of another document.";
  if (item.kind === "note") return "The game ignores it.";
  return (
    item.form?.help ?? "There is no such type. Choose another, or load the plug-in that has it."
  );
}

/** Shows the fields of the one selected card or group. */
export function Inspector({ scene }: { scene: Scene }) {
  const session = useCanvasSession();
  const id = useCanvasState(({ selection }) => (selection.size === 1 ? [...selection][0]! : ""));
  const [item, group] = [scene.graph.items.get(id), scene.groupBoxes.get(id)];
  useSharedSelection(session.key, item?.kind === "node" ? item.path : undefined);
  if (!item && !group) return null;
  const { colour, Icon } = categoryStyle(item?.content.category ?? "");
  return (
    <aside key={id} className="canvas-inspector" aria-label="Inspector">
      <header>
        <Icon size={16} color={colour} aria-hidden />
        <h1>{item?.content.title ?? group!.name}</h1>
        <button
          className="quiet"
          aria-label="Close the inspector"
          onClick={() => session.select([])}
        >
          <X size={14} aria-hidden />
        </button>
      </header>
      {item ? (
        <>
          <p className="muted">
            <TextWithCode text={helpOf(item)} />
          </p>
          {isLoose(selfAndAncestors(item).at(-1)!) && (
            <p className="notice warning">
              It is kept, but does not run and is not checked until it is connected.
            </p>
          )}
          <CardFields item={item} />
          <OpenPorts ports={item.ports} />
        </>
      ) : (
        <>
          <p className="muted">
            A group. Drag its title to move its cards. Deleting it leaves them.
          </p>
          <NameBox
            label="name"
            name={group!.name}
            onRename={(name) => renameGroup(session, group!.name, name)}
          />
        </>
      )}
    </aside>
  );
}

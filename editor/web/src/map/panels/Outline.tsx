/** Lists what is on the map: the faults, the nodes that have a place, and the named shapes. */

import { Eye, EyeOff, Lock, Plus } from "lucide-react";
import { teamColour } from "../../arena/stage/appearance";
import { IconButton } from "../../forms/controls";
import { TextWithCode } from "../../forms/Faults";
import { formatExpression } from "../../forms/literals";
import { Picker } from "../../forms/Picker";
import { useWorkspace } from "../../workspace/store";
import { addNode } from "../commands";
import { boxOfFigures, type Figure } from "../model/figure";
import { type FoundNode, hasPlace, placeTypeOf, requiredPlaceOf } from "../model/placeFields";
import { RULE_CATEGORIES } from "../model/placeFields";
import { setHidden, usePreferences } from "../preferences";
import { useMapSession, useMapState } from "../session";

const MAX_ROWS = 200;
const LISTED = { seat: "Seats", unit: "Units", region: "Regions", gate: "Gates", route: "Routes" };

function useShow() {
  const session = useMapSession();
  return (figure: Figure) => {
    setHidden(figure.kind, false);
    session.select([figure.id]);
    session.viewport.bringIntoView(boxOfFigures([figure]));
  };
}

function FaultRows() {
  const faults = useMapState((state) => state.faults);
  const show = useShow();
  if (faults.length === 0) return null;
  return (
    <section aria-label="Faults">
      <h2>Faults</h2>
      {faults.slice(0, MAX_ROWS).map(({ problem, figure }, index) => {
        const { severity, message, file, line } = problem;
        return (
          <button
            key={index}
            className={`quiet map-row map-fault pack-${severity}`}
            disabled={!figure}
            onClick={() => show(figure!)}
          >
            <span>
              <b>{figure?.title ?? (line ? `${file}:${line}` : "map")}:</b>{" "}
              <TextWithCode text={message} />
            </span>
          </button>
        );
      })}
    </section>
  );
}

function placeText({ form, data }: FoundNode): string {
  const field = form.fields.find(({ name, shape }) => placeTypeOf(shape, data[name]) && data[name]);
  return field ? formatExpression(data[field.name]) : "";
}

function NodeRows() {
  const session = useMapSession();
  const forms = useWorkspace((state) => state.forms.nodes);
  const nodes = useMapState((state) => state.nodes).filter(hasPlace);
  const options = Object.values(forms)
    .filter((form) => RULE_CATEGORIES.includes(form.category) && requiredPlaceOf(form))
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .map((form) => ({
      name: form.name,
      detail: form.help.replaceAll("`", ""),
      pick: () => addNode(session, form),
    }));
  return (
    <section aria-label="Nodes">
      <h2>Nodes with a place</h2>
      {nodes.slice(0, MAX_ROWS).map((node, index) => (
        <button key={index} className="quiet map-row" onClick={() => session.selectNode(node)}>
          <span>{node.form.name}</span>
          <small>{placeText(node)}</small>
        </button>
      ))}
      {session.isEditable ? (
        <Picker label="Add a node" className="form-add" options={options}>
          <Plus size={13} /> Add a wave, a circle, a teleport…
        </Picker>
      ) : (
        nodes.length === 0 && <p className="muted">None.</p>
      )}
    </section>
  );
}

function ShapeRows({ heading, figures }: { heading: string; figures: Figure[] }) {
  const show = useShow();
  const kind = figures[0]?.kind;
  const isHidden = usePreferences(({ hidden }) => !!kind && hidden.includes(kind));
  if (!kind) return null;
  return (
    <section aria-label={heading}>
      <header>
        <h2>{heading}</h2>
        <IconButton
          icon={isHidden ? EyeOff : Eye}
          label={`Hide the ${heading.toLowerCase()}`}
          aria-pressed={isHidden}
          onClick={() => setHidden(kind, !isHidden)}
        />
      </header>
      <div className="map-chips">
        {figures.slice(0, MAX_ROWS).map((figure) => (
          <button
            key={figure.id}
            aria-label={figure.title}
            style={{ color: figure.team === undefined ? undefined : teamColour(figure.team) }}
            onClick={() => show(figure)}
          >
            {figure.isFromTiled && <Lock size={11} aria-hidden />}
            {figure.label}
          </button>
        ))}
      </div>
      {figures.length > MAX_ROWS && <p className="muted">And {figures.length - MAX_ROWS} more.</p>}
    </section>
  );
}

export function Outline() {
  const session = useMapSession();
  const { figures, bounds, source } = useMapState((state) => state.scene);
  const hasTiled = useMapState((state) => !!state.facts?.imported);
  const show = useShow();
  if (!session.isOnLevel) return <NodeRows />;
  const ofKind = (kind: string) => figures.filter((figure) => figure.kind === kind);
  const size = [0, 1].map((axis) => Math.round(bounds[1][axis]! - bounds[0][axis]!) / 100);
  const counts = { walls: "wall", brush: "brush", paint: "paint" };
  return (
    <>
      <FaultRows />
      <section aria-label="Ground">
        <h2>Ground</h2>
        <button className="quiet map-row" onClick={() => show(figures[0]!)}>
          <span>bounds</span>
          <small>{size.join(" × ")} m</small>
        </button>
        {Object.entries(counts).map(([name, kind]) => (
          <button
            key={name}
            className="quiet map-row"
            title={`Select all ${name}`}
            onClick={() => session.select(ofKind(kind).map((figure) => figure.id))}
          >
            <span>{name}</span>
            <small>{ofKind(kind).length.toLocaleString("en")}</small>
          </button>
        ))}
        {hasTiled && (
          <p className="muted">
            <Lock size={12} aria-hidden /> What comes from{" "}
            <code>
              {formatExpression((source.data.map as { tiled?: string } | undefined)?.tiled)}
            </code>{" "}
            is locked. Change that in Tiled.
          </p>
        )}
      </section>
      <NodeRows />
      {Object.entries(LISTED).map(([kind, heading]) => (
        <ShapeRows key={kind} heading={heading} figures={ofKind(kind)} />
      ))}
    </>
  );
}

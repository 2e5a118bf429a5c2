import { type ComponentType, useEffect, useMemo } from "react";
import { useHashLocation } from "wouter/use-hash-location";
import { locate } from "../workspace/paths";
import { useWorkspace, workspace } from "../workspace/store";
import type { DocKey, Kind, Path } from "../workspace/types";
import { docLink, stepsOf } from "./links";

type Module = { default: ComponentType<{ docKey: DocKey; path?: Path }> };
const [canvas] = Object.values(import.meta.glob<Module>("../canvas/Canvas.tsx", { eager: true }));

export default function EditorPage() {
  const [address] = useHashLocation();
  const { status, failure, docs } = useWorkspace();
  useEffect(() => void workspace().open(), []);
  const [kind, id = ""] = stepsOf(address);
  const path = useMemo(
    () =>
      stepsOf(address)
        .slice(2)
        .map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
    [address],
  );
  if (status !== "ready") return <p className="notice">{failure ?? "Loading"}</p>;
  const place = locate(docs, kind as Kind, id);
  if (place && canvas) {
    return <canvas.default key={place.key} docKey={place.key} path={path} />;
  }
  return Object.values(docs).map((doc) => (
    <p key={doc.key}>
      <a href={docLink(doc.kind, doc.id)}>{doc.id}</a>
    </p>
  ));
}

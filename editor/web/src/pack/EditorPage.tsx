import { useCallback, useEffect, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { useWorkspace, workspace } from "../workspace/store";
import { useKeys } from "./commands";
import { Overlays } from "./dialogs";
import { DocumentPage } from "./DocumentPage";
import { entriesOf, search } from "./entries";
import { OVERVIEW_LINK } from "./links";
import { Overview } from "./Overview";
import { Problems } from "./Problems";
import { Repository } from "./Repository";
import { Sidebar } from "./Sidebar";
import { Banners, StatusBar } from "./StatusBar";
import { useOpened } from "./useOpened";
import "./pack.css";

function Frame() {
  const docs = useWorkspace((state) => state.docs);
  const { kind, id, doc, entry, path } = useOpened(docs);
  const [query, setQuery] = useState("");
  const [hasSide, setSide] = useState(true);
  const [hasProblems, setProblems] = useState(false);
  const entries = useMemo(() => entriesOf(docs), [docs]);
  const found = useMemo(() => search(entries, query), [entries, query]);
  useKeys(
    useCallback(() => {
      flushSync(() => setSide(true));
      document.querySelector<HTMLInputElement>("#pack-search")?.select();
    }, []),
  );
  const view = kind === "" ? "overview" : kind === "repository" ? kind : entry;
  return (
    <div className="pack">
      <div className="pack-panes">
        {hasSide && <Sidebar found={found} query={query} onQuery={setQuery} current={view} />}
        <div className="pack-main">
          <Banners />
          {view === "overview" && <Overview found={found} query={query} />}
          {view === "repository" && <Repository entries={entries} />}
          {doc && <DocumentPage key={doc.key} doc={doc} path={path} />}
          {!view && (
            <div className="pack-page">
              <p className="pack-empty">
                The pack has no {kind} {id}. <a href={OVERVIEW_LINK}>See what it has.</a>
              </p>
            </div>
          )}
          {hasProblems && <Problems />}
        </div>
      </div>
      <StatusBar
        hasSide={hasSide}
        hasProblems={hasProblems}
        toggleSide={() => setSide(!hasSide)}
        toggleProblems={() => setProblems(!hasProblems)}
      />
      <Overlays />
    </div>
  );
}

export default function EditorPage() {
  const status = useWorkspace((state) => state.status);
  const failure = useWorkspace((state) => state.failure);
  useEffect(() => void workspace().open(), []);
  if (status === "ready") return <Frame />;
  if (status === "loading") return <p className="pack-empty">Opening the pack…</p>;
  return (
    <div className="panel pack-failed">
      <h1>The pack cannot be opened</h1>
      <p className="notice error">{failure}</p>
      <button onClick={() => void workspace().open()}>Try again</button>
    </div>
  );
}

import { useState } from "react";
import { Redirect, useLocation } from "wouter";
import { stepsOf } from "../pack/links";
import "./debugger.css";
import { Live } from "./live";
import { Past } from "./past";
import { ANY, baseOf, Remote } from "./remote";
import { StartPage } from "./StartPage";
import { Workbench } from "./Workbench";

function whole(text = ""): number | undefined {
  return /^\d{1,14}$/.test(text) ? Number(text) : undefined;
}

/** `/match/ID`, `/replay/ID` and `/scenario/ID`. The last two may go on with `/TICK/UNIT`. */
export default function DebuggerPage() {
  const [address, navigate] = useLocation();
  const [file, setFile] = useState<File>();
  const [kind, id = "", tick, unit] = stepsOf(location.hash);
  const opening = { tick: whole(tick), unit: whole(unit) };

  if (kind === "match" && id) {
    return <Workbench key={address} kind="Live match" name={id} make={() => new Live(id)} />;
  }
  if (kind === "replay" && id) {
    const make = () => new Past(new Remote(baseOf(id), "replay"), opening);
    return <Workbench key={address} kind="Replay" name={id} make={make} />;
  }
  if (kind === "scenario" && id) {
    const make = () =>
      new Past(new Remote(ANY, "scenario", { id }), { ...opening, atFailure: true });
    return <Workbench key={address} kind="Scenario" name={id} make={make} />;
  }
  if (kind === "file" && file) {
    const make = () => new Past(new Remote(ANY, "replay", file));
    return <Workbench key={address} kind="Replay" name={file.name} make={make} />;
  }
  if (address !== "/") return <Redirect replace to="/" />;
  return <StartPage onFile={(file) => (setFile(file), navigate("/file"))} />;
}

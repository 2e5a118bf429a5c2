import { CircleAlert, TriangleAlert } from "lucide-react";
import { atItsField, Prose } from "../forms/Faults";
import { useWorkspace } from "../workspace/store";
import { PlaceLink } from "./marks";

const MOST_SHOWN = 300;

/** Errors first. Each leads to its node or its field. */
export function Problems() {
  const problems = useWorkspace((state) => state.problems);
  const sorted = problems.toSorted((a, b) => a.severity.localeCompare(b.severity));
  return (
    <section className="pack-problems" aria-label="Problems">
      {problems.length === 0 && <p className="pack-empty">The pack has no problems.</p>}
      <ul>
        {sorted
          .slice(0, MOST_SHOWN)
          .map(atItsField)
          .map(({ severity, message, key, path, file, line }, index) => {
            const Icon = severity === "error" ? CircleAlert : TriangleAlert;
            return (
              <li key={index}>
                <Icon size={14} role="img" aria-label={severity} className={`pack-${severity}`} />
                <span>
                  <Prose text={message} />
                </span>
                {key === null ? (
                  <code>{line ? `${file}:${line}` : file}</code>
                ) : (
                  <PlaceLink place={{ key, path }} />
                )}
              </li>
            );
          })}
      </ul>
      {problems.length > MOST_SHOWN && (
        <p className="pack-empty">And {problems.length - MOST_SHOWN} more.</p>
      )}
    </section>
  );
}

import { useEffect, useMemo, useState } from "react";
import { startsWith } from "./paths";
import { useWorkspace, workspace } from "./store";
import type { Choice, DocKey, Path, Problem } from "./types";

/** The problems of a document, at `path` or below it. */
export function useProblems(key: DocKey, path: Path = []): Problem[] {
  const problems = useWorkspace((state) => state.problems);
  const where = JSON.stringify(path);
  return useMemo(() => {
    const prefix: Path = JSON.parse(where);
    return problems.filter((each) => each.key === key && startsWith(each.path, prefix));
  }, [problems, key, where]);
}

/**
 * The workspace's `choices`, asked anew after each check, and undefined until the first answer.
 * It asks nothing unless `wanted`.
 */
export function useChoices(
  key: DocKey,
  path: Path,
  field: string,
  wanted = true,
): Choice[] | undefined {
  const isSettled = useWorkspace((state) => !state.checking);
  const question = JSON.stringify([key, path, field]);
  const [answer, setAnswer] = useState<{ question: string; choices: Choice[] }>();
  const isDue = wanted && (isSettled || answer?.question !== question);
  useEffect(() => {
    if (!isDue) return;
    let isCurrent = true;
    const asked: [DocKey, Path, string] = JSON.parse(question);
    workspace()
      .choices(...asked)
      .then(
        (choices) => isCurrent && setAnswer({ question, choices }),
        // The workspace's `failure` says why, and a name can still be typed.
        () =>
          isCurrent &&
          setAnswer((old) => (old?.question === question ? old : { question, choices: [] })),
      );
    return () => {
      isCurrent = false;
    };
  }, [question, isDue]);
  return answer?.question === question ? answer.choices : undefined;
}

import { useEffect, useEffectEvent, useReducer, useState } from "react";
import { messageOf } from "../shell/http";

/** Renders its component again every so often. */
export function useBeat(everyMs: number): void {
  const [, beat] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(beat, everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
}

/** Asks at once, whenever `key` changes, and `everyMs` after each answer. A failure keeps the last. */
export function useAsked<Answer>(ask: () => Promise<Answer>, key: unknown, everyMs?: number) {
  const [state, setState] = useState<{ answer?: Answer; failure?: string }>({});
  const askNow = useEffectEvent(ask);
  useEffect(() => {
    let isWanted = true;
    let timer: number | undefined;
    async function again() {
      const news = await askNow().then(
        (answer) => ({ answer, failure: undefined }),
        (error) => ({ failure: messageOf(error) }),
      );
      if (!isWanted) return;
      setState((old) => ({ ...old, ...news }));
      if (everyMs) timer = setTimeout(again, everyMs);
    }
    void again();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, everyMs]);
  return state;
}

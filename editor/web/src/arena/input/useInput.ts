/** The React hook that gives the window's keys to the player's controls, and the rest to the page. */

import { useEffectEvent, useLayoutEffect } from "react";
import type { Client } from "@tickwood/client";
import type { PlayerControls } from "./controls";
import { buttonKey, keyOf, loadKeyLabels } from "./keys";

/** `onPageKey` gets the keys that the controls leave, and returns whether it used one. */
export function useInput(
  client: Client,
  controls: PlayerControls | undefined,
  onPageKey: (key: string) => boolean,
): void {
  const keyDown = useEffectEvent((event: KeyboardEvent) => {
    const key = keyOf(event);
    const target = event.target as Element;
    // macOS reports no key-up while Command is down.
    if (event.metaKey) controls?.reset();
    if (event.ctrlKey || event.metaKey || event.altKey || client.status === "ended") return;
    if (target.closest("input, select, textarea")) return;
    if (target.closest("button, a") && (key === "space" || key === "enter")) {
      if (!controls?.isAiming) return;
    }
    const isUsed = event.repeat
      ? controls?.keyRepeat(key)
      : controls?.keyDown(key, event.shiftKey) || onPageKey(key);
    if (!isUsed) return;
    event.preventDefault();
    event.stopPropagation();
  });
  // Before the first paint, so that no key is lost once the HUD shows.
  useLayoutEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    void loadKeyLabels();
    addEventListener("keydown", (event) => keyDown(event), options);
    addEventListener("keyup", (event) => controls?.keyUp(keyOf(event)), options);
    addEventListener("mouseup", (event) => controls?.keyUp(buttonKey(event.button)), options);
    addEventListener("blur", (event) => event.target === window && controls?.reset(), options);
    addEventListener("visibilitychange", () => document.hidden && controls?.reset(), options);
    const stop = controls?.listen();
    return () => {
      listening.abort();
      stop?.();
    };
  }, [controls]);
}

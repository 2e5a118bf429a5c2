import { ChevronDown } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useChoices } from "../workspace/hooks";
import type { Choice } from "../workspace/types";
import { completed, picked, type Typed, withOperator, wordAt } from "./completion";
import { IconButton, stepByKey, Stepper } from "./controls";
import { hasError, useFaults } from "./Faults";
import { optionsOf } from "./offers";
import { matching, type Option, Options, useOptionKeys } from "./Options";
import { Popup } from "./Popup";
import { isUnset, runOf, type Spot, useScope } from "./spot";
import { type Range, stepped } from "./steps";
import { type Notation, useTyping } from "./useTyping";

interface Props {
  spot: Spot;
  notation: Notation;
  /** What its drop-down holds. Without this it has none. */
  picks?: "name" | "expression";
  /** Further options, which stand before the names in scope. */
  offers?: () => Option[];
  operators?: string[];
  /** With this, a number gets a stepper. */
  range?: Range;
  children?: ReactNode;
}

/** One field of text, which grows with it. */
export function TextBox({ spot, notation, picks, offers, operators, range, children }: Props) {
  const { docKey, readOnly } = useScope();
  const box = useRef<HTMLDivElement>(null);
  const area = useRef<HTMLTextAreaElement>(null);
  const typing = useTyping(spot.value, notation, (value) => spot.set(value, runOf(spot)));
  const { text } = typing;
  const [list, setList] = useState<"closed" | "whole" | "matching">("closed");
  const [caret, setCaret] = useState(Infinity);
  const [jump, setJump] = useState<Typed>();
  useLayoutEffect(() => jump && area.current?.setSelectionRange(jump.caret, jump.caret), [jump]);
  const choices = useChoices(docKey, ...spot.question, !!picks && list !== "closed");
  const typed = { text, caret: Math.min(caret, text.length) };
  const close = () => setList("closed");

  function put(next: Typed) {
    typing.type(next.text);
    setCaret(next.caret);
    setJump(next);
  }
  function pick({ name, kind, detail }: Choice) {
    if (picks === "name") return put({ text: name, caret: name.length });
    const call = kind === "function" && !name.includes("(") ? `${name}()` : name;
    const next = (list === "matching" ? completed : picked)(typed, call);
    const takesNothing = call.endsWith("()") && (name === call || detail.includes(call));
    put(takesNothing ? { ...next, caret: next.caret + 1 } : next);
  }
  function offered(): Option[] {
    if (list === "closed") return [];
    const names = optionsOf(choices ?? [], pick);
    if (list === "whole") return [...(offers?.() ?? []), ...names];
    const word = picks === "name" ? text : wordAt(typed);
    const found = word ? matching(names, word) : [];
    return found.length === 1 && found[0]!.name === word ? [] : found;
  }
  const options = offered().map((option) => ({
    ...option,
    pick() {
      close();
      option.pick();
    },
  }));
  const isOpen = list === "whole" || options.length > 0;
  const keys = useOptionKeys(options, isOpen, close);
  function show(next: typeof list) {
    setList(next);
    keys.setActive(-1);
  }

  const number = isUnset(spot.value) ? (spot.fallback ?? 0) : spot.value;
  const canStep = !!range && typeof number === "number" && !readOnly;
  function step(steps: number) {
    if (canStep) spot.set(stepped(spot.name, number, steps, range), runOf(spot));
  }
  const placeholder = notation.format(spot.fallback);
  return (
    <div ref={box} className={`form-box ${picks ? "form-code" : ""}`}>
      <div className="form-grow" data-text={text || placeholder}>
        <textarea
          ref={area}
          rows={1}
          data-live
          {...(picks && keys.aria)}
          aria-label={spot.label}
          aria-invalid={hasError(useFaults(spot.path)) || undefined}
          spellCheck={false}
          readOnly={readOnly}
          placeholder={placeholder}
          value={text}
          onChange={({ target }) => {
            typing.type(target.value);
            setCaret(target.selectionStart);
            if (picks) show("matching");
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onKeyDown={(event) => {
            if (event.nativeEvent.isComposing || keys.onKeyDown(event)) return;
            if (event.key === "Enter" && !event.shiftKey) event.preventDefault();
            const opens = event.key === "ArrowDown" && (event.altKey || picks === "name" || !text);
            if (picks && opens && !readOnly) show("whole");
            else if (canStep) stepByKey(event, step);
          }}
          onBlur={() => {
            typing.leave();
            close();
          }}
        />
      </div>
      {canStep && <Stepper label={spot.label} onStep={step} />}
      {children}
      {picks && !readOnly && (
        <IconButton
          icon={ChevronDown}
          label={`Pick ${spot.label}`}
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => {
            if (document.activeElement !== area.current) {
              area.current?.focus();
              area.current?.setSelectionRange(text.length, text.length);
              setCaret(text.length);
            }
            show(list === "whole" ? "closed" : "whole");
          }}
        />
      )}
      {isOpen && (
        <Popup anchor={box} onClose={close}>
          {list === "whole" && text && operators && (
            <div className="form-operators" role="group" aria-label="Go on with">
              {operators.map((operator) => (
                <button
                  key={operator}
                  type="button"
                  tabIndex={-1}
                  onClick={() => put(withOperator(text, operator))}
                >
                  {operator}
                </button>
              ))}
            </div>
          )}
          <Options id={keys.id} options={options} active={keys.active} isWaiting={!choices} />
        </Popup>
      )}
    </div>
  );
}

/** How a pick from a drop-down enters an expression. */

const WORD_BEFORE = /[\p{L}_][\p{L}\p{N}_.]*$/u;
const WORD_AFTER = /^[\p{L}\p{N}_.]*/u;
const AWAITS_OPERAND = /([-+*/%<>=(,[]|\b(and|or|not|if|else|in))\s*$/;

export interface Typed {
  text: string;
  caret: number;
}

export function wordAt({ text, caret }: Typed): string {
  return WORD_BEFORE.exec(text.slice(0, caret))?.[0] ?? "";
}

function joined(before: string, name: string, after: string): Typed {
  // Within `by_rank(`, the name alone is meant.
  const bare = /^(\w+\()(.+)\)$/.exec(name);
  if (bare && before.endsWith(bare[1]!)) name = after.startsWith(")") ? bare[2]! : `${bare[2]})`;
  const caret = before.length + name.length - (name.endsWith("()") ? 1 : 0);
  return { text: before + name + after, caret };
}

/** In place of the word that is being typed. */
export function completed(typed: Typed, name: string): Typed {
  const before = typed.text.slice(0, typed.caret - wordAt(typed).length);
  return joined(before, name, typed.text.slice(typed.caret).replace(WORD_AFTER, ""));
}

/** Where the expression waits for an operand, it goes there. Otherwise it is the new content. */
export function picked({ text, caret }: Typed, name: string): Typed {
  const [before, after] = [text.slice(0, caret), text.slice(caret)];
  if (AWAITS_OPERAND.test(before) && /^\s*($|[),\]])/.test(after)) {
    return joined(before, name, after);
  }
  return AWAITS_OPERAND.test(text) ? joined(text, name, "") : joined("", name, "");
}

export function withOperator(text: string, operator: string): Typed {
  const longer = `${text.trimEnd()} ${operator} `;
  return { text: longer, caret: longer.length };
}

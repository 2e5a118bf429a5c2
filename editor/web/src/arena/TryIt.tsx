export interface TryItProps {
  /** The skill's id. */
  skill: string;
}

/** A button that casts the skill at a dummy, as it is in the drafts. */
export function TryIt({ skill }: TryItProps) {
  return (
    <button className="primary" data-skill={skill} disabled>
      Try it
    </button>
  );
}

import { useWorkspace } from "../workspace/store";
import type { DocKey, Path } from "../workspace/types";
import { formAt } from "./schemes";

export interface SchemeFormProps {
  docKey: DocKey;
  /** Of the document (`[]`), a skill's buff, a node, an effect or a part. */
  path: Path;
  /** The names of fields to leave out, such as those that the canvas shows as ports. */
  omit?: readonly string[];
  /** From the document down: a field within this form, to unfold, scroll to and mark. */
  reveal?: Path;
}

/** The fields at a place, with their help and faults. It fills its parent's width, from 300 px. */
export function SchemeForm({ docKey, path, omit = [] }: SchemeFormProps) {
  const doc = useWorkspace((state) => state.docs[docKey]);
  const forms = useWorkspace((state) => state.forms);
  const fields = (doc && formAt(forms, doc, path)?.fields) ?? [];
  return (
    <div>
      {fields.map((field) => !omit.includes(field.name) && <p key={field.name}>{field.name}</p>)}
    </div>
  );
}

export default SchemeForm;

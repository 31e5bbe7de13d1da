import { type SubmitEvent, useState } from "react";

import { Button, Dialog, Failure } from "../ui";
import { useEditor } from "./context";
import { namesAt, type Path, set, valueAt, withoutSpaces } from "./project";
import { isHidden, type Noun, parts, toolKinds } from "./sections";

export interface Creation {
  noun: Noun;
  /** The place that is to name it. */
  usedAt?: Path;
}

/** Asks for the name of a new flow, agent, tool, variable or model. */
export function CreateDialog({ noun, usedAt, onClose }: Creation & { onClose: () => void }) {
  const { draft, review, format, select } = useEditor();
  const { definition, blueprint } = review;
  const { section, blank } = parts[noun];
  const taken = namesAt(definition, [section]);
  const [name, setName] = useState(noun === "model" && !taken.length ? "default" : "");
  const [kind, setKind] = useState("http");

  const tool = format.entryOf("tools");
  const kinds = Object.keys(tool.properties ?? {}).filter(
    (key) => key in toolKinds && !isHidden(definition, key),
  );
  const isTaken = taken.includes(name);

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const [shape] = format.shapes(format.keyOf(tool, kind));
    const edits = [set([section, name], noun === "tool" ? { [kind]: format.blank(shape) } : blank)];
    if (usedAt) edits.push(set(usedAt, name));
    // `start` may be left out only while there is nothing to choose from.
    if (["flow", "agent"].includes(noun) && valueAt(definition, ["start"]) === undefined)
      edits.unshift(set(["start"], blueprint.parties[0]?.ways[0]?.to ?? name));
    onClose();
    if ((await draft.edit(edits)) && (!usedAt || noun === "tool")) select([section, name]);
  }
  return (
    <Dialog title={`New ${noun}`} onClose={onClose}>
      <form className="form create" onSubmit={(event) => void submit(event)}>
        <label className="field">
          <span className="field-label">Name</span>
          <input
            ref={focusSoon}
            required
            spellCheck={false}
            value={name}
            onChange={(event) => setName(withoutSpaces(event.target.value))}
          />
        </label>
        {noun === "tool" && (
          <div className="field">
            <span className="field-label">Kind</span>
            <select aria-label="Kind" value={kind} onChange={(event) => setKind(event.target.value)}>
              {kinds.map((key) => (
                <option key={key} value={key}>
                  {toolKinds[key]}
                </option>
              ))}
            </select>
          </div>
        )}
        <Failure error={isTaken ? new Error("This name is taken.") : undefined} />
        <Button variant="primary" type="submit" disabled={isTaken}>
          Create
        </Button>
      </form>
    </Dialog>
  );
}

/** A dialog takes the focus when it opens, which is after its fields are drawn. */
function focusSoon(input: HTMLInputElement | null) {
  queueMicrotask(() => input?.focus());
}

import { Check, Plus } from "lucide-react";

import { useAllowed, useEditor } from "../context";
import { itemsOf, namesAt, type Path, remove, set, valueAt } from "../project";

/** No name has a space at its start. */
const NEW = " new";

/** The names that may stand at `path`. Only tools and flows have rules for where they go. */
function useNames(path: Path) {
  const { review, format } = useEditor();
  const sections = format.sectionsAt(path);
  const names = sections.flatMap((section) =>
    namesAt(review.definition, section === "nodes" ? [...path.slice(0, 2), section] : [section]),
  );
  const isRuled = sections.includes("tools") || sections.includes("flows");
  const allowed = useAllowed(path, isRuled ? names : [], (name) => name);
  return { names: isRuled ? (allowed ?? []) : names, section: sections.at(-1) };
}

interface Props {
  label: string;
  path: Path;
  isRequired?: boolean;
}

/** Chooses one node, flow, agent, tool, variable or model. */
export function NamePicker({ label, path, isRequired }: Props) {
  const { draft, review, create } = useEditor();
  const { names, section } = useNames(path);
  const written = valueAt(review.definition, path);
  const value = typeof written === "string" ? written : "";
  const noun = section === "flows" ? "flow" : section === "variables" ? "variable" : undefined;

  function choose(name: string) {
    if (name !== NEW) void draft.edit([name ? set(path, name) : remove(path)]);
    else create({ noun: path.includes("run_flow") ? "tool flow" : (noun ?? "flow"), usedAt: path });
  }
  return (
    <select aria-label={label} value={value} onChange={(event) => choose(event.target.value)}>
      <option value="" disabled={isRequired}>
        {section === "nodes" ? "Not wired" : isRequired ? "Choose…" : "None"}
      </option>
      {[...new Set([...names, value])].filter(Boolean).map((name) => (
        <option key={name}>{name}</option>
      ))}
      {noun && <option value={NEW}>Create new {noun}…</option>}
    </select>
  );
}

/** Chooses any number of tools or variables. */
export function NamesPicker({ label, path }: Props) {
  const { draft, review, create } = useEditor();
  const chosen = itemsOf(valueAt(review.definition, path)).map(String);
  const end = [...path, chosen.length];
  const { names, section } = useNames(end);
  const noun = section === "tools" ? "tool" : "variable";

  function toggle(name: string) {
    if (!chosen.includes(name)) return chosen.length ? set(end, name) : set(path, [name]);
    return remove(chosen.length === 1 ? path : [...path, chosen.indexOf(name)]);
  }
  return (
    <div className="chips" role="group" aria-label={label}>
      {[...new Set([...names, ...chosen])].map((name) => (
        <button
          key={name}
          aria-pressed={chosen.includes(name)}
          onClick={() => void draft.edit([toggle(name)])}
        >
          {chosen.includes(name) && <Check />}
          {name}
        </button>
      ))}
      <button className="more" onClick={() => create({ noun, usedAt: end })}>
        <Plus />
        New {noun}
      </button>
    </div>
  );
}

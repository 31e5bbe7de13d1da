import { Trash2 } from "lucide-react";

import { Glyph, IconButton } from "../ui";
import { nodeLooks, unknownLook } from "../ui/looks";
import { useEditor } from "./context";
import { RecordForm } from "./form/RecordForm";
import { TextInput } from "./form/TextInput";
import { NodeForm } from "./NodeForm";
import { namesAt, type Path, remove, withoutSpaces } from "./project";
import { isHidden, parts, SECTIONS, settingsLook, toolKinds } from "./sections";

/** The form of what is selected: a node, an entry of a section, or the project itself. */
export function Drawer({ path }: { path: Path }) {
  const { draft, review, format, rename } = useEditor();
  const [section, entry, , nodeName] = path;
  const flow = review.blueprint.flows.find((flow) => section === "flows" && flow.name === entry);
  const node = flow?.nodes.find((node) => node.name === nodeName);
  const part = flow?.is_tool_flow
    ? parts["tool flow"]
    : Object.values(parts).find((part) => part.section === section);
  const look = node ? (node.kind ? nodeLooks[node.kind] : unknownLook) : (part?.look ?? settingsLook);
  const name = String(path.at(-1) ?? "");

  return (
    <aside className="drawer pane" aria-label="Drawer">
      <div className="bar">
        <Glyph {...look} />
        {part ? (
          <>
            <TextInput
              className="drawer-name grow"
              label={`${node ? "Node" : look.label} name`}
              value={name}
              fold={withoutSpaces}
              onCommit={(to) => rename(path, to)}
              isDeliberate
            />
            <span className="muted">{look.label}</span>
            <IconButton
              icon={Trash2}
              label={`Delete ${name}`}
              onClick={() => void draft.edit([remove(path)])}
            />
          </>
        ) : (
          <h2>Project settings</h2>
        )}
      </div>
      <div className="scroll stack">
        {node ? (
          <NodeForm path={path} node={node} />
        ) : part ? (
          <EntryForm path={path} section={part.section} />
        ) : (
          <RecordForm path={path} schema={format.root} elsewhere={SECTIONS} />
        )}
      </div>
    </aside>
  );
}

function EntryForm({ path, section }: { path: Path; section: string }) {
  const { review, format } = useEditor();
  const kinds = namesAt(review.definition, path).filter((key) => section === "tools" && key in toolKinds);
  return (
    <RecordForm
      path={path}
      schema={format.entryOf(section)}
      fixed={kinds.slice(0, 1)}
      elsewhere={section === "flows" ? ["nodes"] : []}
      offers={(key) => !(key in toolKinds) || (!kinds.length && !isHidden(review.definition, key))}
    />
  );
}

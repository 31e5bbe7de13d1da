import type { Flow, NodeKind } from "../api/types";
import { Dialog, Glyph, Pending, Worded } from "../ui";
import { nodeLooks } from "../ui/looks";
import { useAllowed, useEditor } from "./context";
import { type Data, type Edit, freeName, set } from "./project";
import { isHidden } from "./sections";

interface Props {
  flow: Flow;
  /** Leads a way out to the new node. */
  wire?: (to: string) => Edit;
  onClose: () => void;
}

/** The kinds of node that the checker takes in this flow. */
export function NodeMenu({ flow, wire, onClose }: Props) {
  const { draft, review, format, select } = useEditor();
  const schemaOf = (kind: string) => format.keyOf(format.named("Node"), kind);

  const kinds = (Object.keys(nodeLooks) as NodeKind[]).filter((kind) => !isHidden(review.definition, kind));
  const pathOf = (kind: string) => {
    const names = flow.nodes.map((node) => node.name);
    return ["flows", flow.name, "nodes", freeName(kind, names)];
  };
  const blank = (kind: NodeKind): Data => ({
    [kind]: format.blank(format.shapes(schemaOf(kind))[0]),
    ...(kind === "agent" && flow.is_tool_flow && { exits: [{ response: true }] }),
  });
  const offered = useAllowed(pathOf("new"), kinds, blank);

  async function add(kind: NodeKind) {
    const path = pathOf(kind);
    const name = path.at(-1) ?? kind;
    const edits = [set(path, blank(kind))];
    if (wire) edits.push(wire(name));
    else if (!flow.nodes.length) edits.push(set(["flows", flow.name, "start"], name));
    onClose();
    if (await draft.edit(edits)) select(path);
  }
  return (
    <Dialog title="Add a node" onClose={onClose}>
      {offered ? (
        <div className="node-menu">
          {offered.map((kind) => (
            <button key={kind} aria-label={nodeLooks[kind].label} onClick={() => void add(kind)}>
              <Glyph {...nodeLooks[kind]} />
              <strong>{nodeLooks[kind].label}</strong>
              <span className="muted">
                <Worded text={schemaOf(kind).description} />
              </span>
            </button>
          ))}
        </div>
      ) : (
        <Pending />
      )}
    </Dialog>
  );
}

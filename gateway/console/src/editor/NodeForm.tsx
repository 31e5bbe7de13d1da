import type { Flow } from "../api/types";
import { Section } from "../ui";
import { nodeLooks } from "../ui/looks";
import { useAllowed, useEditor } from "./context";
import { Exits } from "./Exits";
import { Field } from "./form/Field";
import { labelOf, RecordForm } from "./form/RecordForm";
import { dataOf, type Path } from "./project";

/** What a node does, and its ways out. */
export function NodeForm({ path, node }: { path: Path; node: Flow["nodes"][number] }) {
  const { format } = useEditor();
  const schema = format.named("Node");
  const kind = node.kind ?? "";
  const own = format.keyOf(schema, kind);
  const [shape, ...otherShapes] = format.shapes(own);

  const keys = Object.keys(schema.properties ?? {}).filter((key) => !(key in nodeLooks) && key !== "exits");
  const withKey = (key: string) => ({
    ...dataOf(node.settings),
    [key]: format.blank(format.shapes(format.keyOf(schema, key))[0]),
  });
  const offered = useAllowed(path, keys, withKey);
  const isNeeded = (key: string) => (kind === "agent" ? ["on_error"] : ["next", "else"]).includes(key);

  return (
    <>
      {shape?.kind === "record" && !otherShapes.length ? (
        <RecordForm path={[...path, kind]} schema={shape.schema} />
      ) : (
        kind && <Field label={labelOf(kind)} path={[...path, kind]} schema={own} isRequired />
      )}
      <Section title={node.ways.length ? "Ways out" : "More"}>
        <Exits node={path} />
        <RecordForm
          path={path}
          schema={schema}
          fixed={node.ways.map((way) => way.label).filter(isNeeded)}
          elsewhere={[kind, "exits"]}
          offers={(key) => offered?.includes(key) ?? false}
        />
      </Section>
    </>
  );
}

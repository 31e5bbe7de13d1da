import { ArrowUp, Plus } from "lucide-react";

import { IconButton } from "../../ui";
import { useEditor } from "../context";
import { freeName, itemsOf, namesAt, type Path, remove, set, valueAt } from "../project";
import { Field } from "./Field";
import { entrySchema, type Schema } from "./format";
import { Problems } from "./Problems";
import { TextInput } from "./TextInput";

interface Props {
  label: string;
  path: Path;
  schema: Schema;
}

/** Moves an item one place up, unless it is the first. */
export function Raise({ label, path }: Omit<Props, "schema">) {
  const { draft } = useEditor();
  if (path.at(-1) === 0) return null;
  const raise = () => void draft.edit([{ kind: "raise", path }]);
  return <IconButton icon={ArrowUp} label={`Move ${label} up`} onClick={raise} />;
}

function Add({ label, path, schema }: Props) {
  const { draft, format } = useEditor();
  const add = () => void draft.edit([set(path, format.blank(format.shapes(schema)[0]))]);
  return (
    <div className="chips">
      <button className="more" aria-label={`Add to ${label}`} onClick={add}>
        <Plus />
        Add
      </button>
    </div>
  );
}

export function ListForm({ label, path, schema }: Props) {
  const { draft, review } = useEditor();
  const indices = [...itemsOf(valueAt(review.definition, path)).keys()];
  const item = schema.items ?? {};
  return (
    <div className="form nested">
      <Problems path={path} except={indices} />
      {indices.map((index) => (
        <Field
          key={index}
          label={`${label} ${index + 1}`}
          heading={
            <>
              <span className="field-label muted">{index + 1}</span>
              <Raise label={`${label} ${index + 1}`} path={[...path, index]} />
            </>
          }
          path={[...path, index]}
          schema={item}
          isRequired
          onRemove={() => void draft.edit([remove([...path, index])])}
        />
      ))}
      <Add label={label} path={[...path, indices.length]} schema={item} />
    </div>
  );
}

export function MapForm({ label, path, schema }: Props) {
  const { draft, review, format } = useEditor();
  const keys = namesAt(review.definition, path);
  const [section] = format.sectionsAt([...path, "?"]);
  const unused = (section ? namesAt(review.definition, [section]) : []).filter(
    (name) => !keys.includes(name),
  );
  const next = unused[0] ?? freeName(schema.propertyNames ? "default" : "name", keys);

  function heading(key: string) {
    const rename = async (to: string) =>
      to && to !== key && draft.edit([{ kind: "rename", path: [...path, key], to }]);
    const name = `Name of ${key}`;
    if (!section)
      return <TextInput className="field-key" label={name} value={key} onCommit={rename} isDeliberate />;
    return (
      <select
        className="field-key"
        aria-label={name}
        value={key}
        onChange={(event) => void rename(event.target.value)}
      >
        {[key, ...unused].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    );
  }
  return (
    <div className="form nested">
      <Problems path={path} except={keys} />
      {keys.map((key) => (
        <Field
          key={key}
          label={key}
          heading={heading(key)}
          path={[...path, key]}
          schema={entrySchema(schema)}
          isRequired
          onRemove={() => void draft.edit([remove([...path, key])])}
        />
      ))}
      <Add label={label} path={[...path, next]} schema={entrySchema(schema)} />
    </div>
  );
}

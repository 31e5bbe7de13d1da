import { X } from "lucide-react";
import { type ReactNode, useState } from "react";

import { IconButton, Worded } from "../../ui";
import { words } from "../../ui/format";
import { useEditor } from "../context";
import { type Path, remove, set, snakeCase, valueAt } from "../project";
import { ListForm, MapForm } from "./Collections";
import { ANYTHING, type Schema, type Shape, shapeOf } from "./format";
import { NamePicker, NamesPicker } from "./Pickers";
import { Problems } from "./Problems";
import { RecordForm } from "./RecordForm";
import { TextInput } from "./TextInput";

/** The keys whose texts tend to be sentences. */
const PROSE = new Set("goal instructions description say text retry note trigger result".split(" "));

interface Props {
  label: string;
  path: Path;
  schema: Schema;
  /** Emptying it leaves an empty value, and does not take it out. */
  isRequired?: boolean;
  onRemove?: () => void;
  /** Stands in place of the label. */
  heading?: ReactNode;
}

/** Edits the value at `path`, in whichever of its schema's shapes it has. */
export function Field({ label, path, schema, isRequired, onRemove, heading }: Props) {
  const { draft, review, format } = useEditor();
  const value = valueAt(review.definition, path);
  const shapes = format.shapes(schema);
  const [wanted, setWanted] = useState(0);
  const shape = value === undefined ? shapes[wanted] : (shapeOf(value, shapes) ?? shapeOf(value, ANYTHING));
  const isChoice = shapes.every(({ kind }) => kind === "word") && typeof (value ?? "") === "string";
  const isName = format.sectionsAt(path).length > 0;

  function reshape(index: number) {
    setWanted(index);
    const next = shapes[index];
    const isEmpty = value === undefined && next?.kind === "text";
    if (!isEmpty) void draft.edit([set(path, format.blank(next, value))]);
  }
  return (
    <div className="field" role="group" aria-label={`${label} field`}>
      <div className="field-head" title={schema.description}>
        {heading ?? <span className="field-label">{label}</span>}
        {shapes.length > 1 && !isChoice && (
          <select
            className="field-shape"
            aria-label={`Form of ${label}`}
            value={shape && shapes.indexOf(shape)}
            onChange={(event) => reshape(Number(event.target.value))}
          >
            {shapes.map(({ kind, label }, index) => (
              <option key={index} value={index}>
                {kind === "text" && isName ? "Name" : words(label)}
              </option>
            ))}
          </select>
        )}
        {onRemove && <IconButton icon={X} label={`Remove ${label}`} onClick={onRemove} />}
      </div>
      {isChoice ? (
        <Choice label={label} path={path} shapes={shapes} isRequired={isRequired} />
      ) : (
        shape && <Control label={label} path={path} schema={schema} shape={shape} isRequired={isRequired} />
      )}
    </div>
  );
}

function Choice({ label, path, shapes, isRequired }: Omit<Props, "schema"> & { shapes: Shape[] }) {
  const { draft, review } = useEditor();
  const value = (valueAt(review.definition, path) ?? "") as string;
  const choose = (word: string) => void draft.edit([word ? set(path, word) : remove(path)]);
  return (
    <>
      <select aria-label={label} value={value} onChange={(event) => choose(event.target.value)}>
        <option value="" disabled={isRequired}>
          Default
        </option>
        {[...new Set([...shapes.map((shape) => shape.label), value])].filter(Boolean).map((word) => (
          <option key={word}>{word}</option>
        ))}
      </select>
      <Problems path={path} />
    </>
  );
}

function Control({ shape, ...props }: Props & { shape: Shape }) {
  const { format } = useEditor();
  const { label, path } = props;
  if (shape.kind === "record") return <RecordForm path={path} schema={shape.schema} isNested />;
  if (shape.kind === "map") return <MapForm label={label} path={path} schema={shape.schema} />;
  const holdsNames = shape.kind === "list" && format.sectionsAt([...path, 0]).length > 0;
  if (shape.kind === "list" && !holdsNames)
    return <ListForm label={label} path={path} schema={shape.schema} />;
  return (
    <>
      {holdsNames ? <NamesPicker label={label} path={path} /> : <Scalar shape={shape} {...props} />}
      <Problems path={path} />
    </>
  );
}

function Scalar({ label, path, schema, shape, isRequired }: Props & { shape: Shape }) {
  const { draft, review, format } = useEditor();
  const value = valueAt(review.definition, path);
  const write = (value: unknown) =>
    draft.edit([value === "" && !isRequired ? remove(path) : set(path, value)], JSON.stringify(path));

  if (shape.kind === "boolean") {
    return (
      <label className="field-check">
        <input
          type="checkbox"
          aria-label={label}
          checked={value === true}
          onChange={(event) => void draft.edit([set(path, event.target.checked)])}
        />
        <span>
          <Worded text={schema.description} />
        </span>
      </label>
    );
  }
  if (shape.kind === "number") {
    const shown = typeof value === "number" ? String(value) : "";
    return (
      <TextInput label={label} type="number" value={shown} onCommit={(text) => write(text && Number(text))} />
    );
  }
  if (shape.kind !== "text") return null;
  if (format.sectionsAt(path).length) return <NamePicker label={label} path={path} isRequired={isRequired} />;
  const text = typeof value === "string" ? value : "";
  const key = String(path.at(-1));
  return (
    <TextInput
      label={label}
      value={text}
      onCommit={write}
      fold={key === "outcome" && path.at(-3) === "exits" ? snakeCase : undefined}
      isLong={
        (PROSE.has(key) && path.at(-3) !== "selectors") || key.endsWith("_message") || text.includes("\n")
      }
    />
  );
}

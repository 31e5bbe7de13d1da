import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";

import { words } from "../../ui/format";
import { useEditor } from "../context";
import { namesAt, type Path, remove, set } from "../project";
import { Field } from "./Field";
import type { Schema } from "./format";
import { Problems } from "./Problems";

/** The optional keys that show while they are unset. The others wait behind a button. */
const USUAL = new Set(
  "goal instructions tools fills description outcome say text type to name base_url".split(" "),
);

const LABELS: Record<string, string> = { fills: "Variables it fills", to: "Leads to", if: "Condition" };

export const labelOf = (key: string) =>
  LABELS[key] ?? words(key).replace(/^./, (first) => first.toUpperCase());

interface Props {
  path: Path;
  schema: Schema;
  /** Keys that are always shown and cannot be removed, beside those that the schema requires. */
  fixed?: string[];
  /** Keys that are edited elsewhere. */
  elsewhere?: string[];
  /** Whether a key that is unset may be added. */
  offers?: (key: string) => boolean;
  isNested?: boolean;
  /** Stands above the fields. */
  children?: ReactNode;
}

/** A field for each key of a schema. */
export function RecordForm({ path, schema, fixed = [], elsewhere = [], offers, isNested, children }: Props) {
  const { draft, review, format } = useEditor();
  const [revealed, setRevealed] = useState<string[]>([]);
  const written = namesAt(review.definition, path);
  const keys = [...new Set([...Object.keys(schema.properties ?? {}), ...written])].filter(
    (key) => !elsewhere.includes(key),
  );
  const isFixed = (key: string) => fixed.includes(key) || !!schema.required?.includes(key);
  const isOffered = (key: string) => offers?.(key) ?? true;
  const isUsual = (key: string) => USUAL.has(key) && isOffered(key);
  const shown = keys.filter(
    (key) => isFixed(key) || isUsual(key) || written.includes(key) || revealed.includes(key),
  );
  const more = keys.filter((key) => !shown.includes(key) && isOffered(key));

  const reveal = (key: string) => setRevealed((keys) => (keys.includes(key) ? keys : [...keys, key]));
  function add(key: string) {
    reveal(key);
    const [shape] = format.shapes(format.keyOf(schema, key));
    if (key === "schema") void draft.edit([set([...path, key], { type: "object", properties: {} })]);
    else if (shape?.kind === "boolean") void draft.edit([set([...path, key], true)]);
  }
  function drop(key: string) {
    setRevealed(revealed.filter((other) => other !== key));
    void draft.edit([remove([...path, key])]);
  }
  return (
    <div className={isNested ? "form nested" : "form"}>
      <Problems path={path} except={[...shown, ...elsewhere]} />
      {children}
      {shown.map((key) => (
        // A field that is emptied must not vanish under the caret.
        <div key={key} onInput={() => reveal(key)}>
          <Field
            label={labelOf(key)}
            path={[...path, key]}
            schema={format.keyOf(schema, key)}
            isRequired={isFixed(key)}
            onRemove={isFixed(key) || isUsual(key) ? undefined : () => drop(key)}
          />
        </div>
      ))}
      {more.length > 0 && (
        <div className="chips">
          {more.map((key) => (
            <button
              key={key}
              className="more"
              aria-label={`Add ${labelOf(key).toLowerCase()}`}
              title={schema.properties?.[key]?.description}
              onClick={() => add(key)}
            >
              <Plus />
              {labelOf(key)}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

import { Plus, Trash2 } from "lucide-react";

import type { Sort } from "../api/types";
import { Glyph, IconButton } from "../ui";
import { sortLooks } from "../ui/looks";
import { useAllowed, useEditor } from "./context";
import { Raise } from "./form/Collections";
import { Problems } from "./form/Problems";
import { RecordForm } from "./form/RecordForm";
import { dataOf, freeName, itemsOf, type Path, remove, set, valueAt } from "./project";

interface ExitKind {
  /** The key that makes an exit one of this kind. */
  key: string;
  sort: Sort;
  label: string;
}

const OUTCOME: ExitKind = { key: "outcome", sort: "ai", label: "Outcome" };
const KINDS: ExitKind[] = [
  OUTCOME,
  { key: "tool", sort: "tool", label: "Tool exit" },
  { key: "response", sort: "response", label: "Response exit" },
  { key: "selectors", sort: "selector", label: "Selector exit" },
];

/** A node's exits, and a button for each kind that the checker would take one more of. */
export function Exits({ node }: { node: Path }) {
  const { draft, review } = useEditor();
  const path = [...node, "exits"];
  const exits = itemsOf(valueAt(review.definition, path)).map(dataOf);
  const attached = itemsOf(valueAt(review.definition, [...node, "agent", "tools"]));
  const blanks: Record<string, unknown> = {
    outcome: freeName(
      "outcome",
      exits.map((exit) => exit.outcome),
    ),
    tool: attached.find((tool) => !exits.some((exit) => exit.tool === tool)),
    response: true,
    selectors: [{ if: "" }],
  };
  const blank = ({ key }: ExitKind) => ({ [key]: blanks[key] });
  const end = [...path, exits.length];
  const possible = KINDS.filter(({ key }) => blanks[key] !== undefined);
  const offered = useAllowed(end, possible, blank) ?? [];

  if (!exits.length && !offered.length) return null;
  return (
    <>
      <Problems path={path} except={[...exits.keys()]} />
      {exits.map((exit, index) => (
        <Exit
          key={index}
          path={[...path, index]}
          kind={KINDS.findLast(({ key }) => key in exit) ?? OUTCOME}
        />
      ))}
      <div className="chips">
        {offered.map((kind) => (
          <button
            key={kind.key}
            className="more"
            aria-label={`Add ${kind.label.toLowerCase()}`}
            onClick={() => void draft.edit([set(end, blank(kind))])}
          >
            <Plus />
            {kind.label}
          </button>
        ))}
      </div>
    </>
  );
}

function Exit({ path, kind }: { path: Path; kind: ExitKind }) {
  const { draft, format } = useEditor();
  const name = `exit ${Number(path.at(-1)) + 1}`;
  const isOutcome = kind === OUTCOME;
  const offers = (key: string) =>
    key === kind.key ||
    (KINDS.every((other) => other.key !== key) && (isOutcome || !["description", "examples"].includes(key)));
  return (
    <div className="exit" role="group" aria-label={name}>
      <div className="exit-head">
        <Glyph {...sortLooks[kind.sort]} />
        <strong className="grow">{kind.label}</strong>
        <Raise label={name} path={path} />
        <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => void draft.edit([remove(path)])} />
      </div>
      <RecordForm
        path={path}
        schema={format.named("Exit")}
        fixed={isOutcome ? [] : [kind.key]}
        elsewhere={kind.key === "response" ? [kind.key] : []}
        offers={offers}
      />
    </div>
  );
}

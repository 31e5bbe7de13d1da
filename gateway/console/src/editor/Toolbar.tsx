import { Check, CircleAlert, FileCode, MessageCircle, Redo2, RotateCcw, Undo2, Upload } from "lucide-react";
import { useEffect, useState } from "react";

import { Findings } from "../flows/Details";
import type { Trial } from "../trial/trial";
import { Badge, Button, Dialog, IconButton } from "../ui";
import { plural } from "../ui/format";
import { useEditor } from "./context";
import type { DraftState } from "./draft";
import type { Path } from "./project";
import { SECTIONS } from "./sections";

interface Props {
  title: string;
  state: DraftState;
  trial: Trial;
  showsYaml: boolean;
  onToggleYaml: () => void;
}

/** What is done to the draft as a whole. */
export function Toolbar({ title, state, trial, showsYaml, onToggleYaml }: Props) {
  const { draft, review } = useEditor();
  const errors = review.problems.filter(({ finding }) => finding.severity === "error").length;
  const isChanged = review.changes.length > 0;
  const [wasPublished, setPublished] = useState(false);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      // A text field has an undo of its own.
      const isTyping = event.target instanceof Element && event.target.matches("input, textarea");
      const key = event.key.toLowerCase();
      if (isTyping || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
      event.preventDefault();
      if (key === "y" || event.shiftKey) draft.redo();
      else draft.undo();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [draft]);

  async function publish() {
    setPublished(await draft.publish());
  }
  return (
    <div className="bar toolbar">
      <h1 className="clip">{title}</h1>
      <span className="grow row" role="status">
        {isChanged && <Badge tone="amber">Draft</Badge>}
        {wasPublished && !isChanged && (
          <Badge tone="green" icon={Check}>
            Published
          </Badge>
        )}
      </span>
      <ProblemList errors={errors} />
      <IconButton icon={Undo2} label="Undo" disabled={!state.past.length} onClick={() => draft.undo()} />
      <IconButton icon={Redo2} label="Redo" disabled={!state.future.length} onClick={() => draft.redo()} />
      <DiscardButton disabled={!isChanged} />
      <Button icon={FileCode} aria-pressed={showsYaml} onClick={onToggleYaml}>
        YAML
      </Button>
      <Button
        icon={MessageCircle}
        aria-pressed={trial.traced !== undefined}
        disabled={errors > 0 && !trial.traced}
        onClick={() => (trial.traced ? trial.end() : trial.begin(undefined))}
      >
        Try it
      </Button>
      <Button
        icon={Upload}
        variant="primary"
        disabled={errors > 0 || !isChanged}
        onClick={() => void publish()}
      >
        Publish
      </Button>
    </div>
  );
}

function DiscardButton({ disabled }: { disabled: boolean }) {
  const { draft } = useEditor();
  const discard = () => {
    if (confirm("Discard the draft, and go back to the files on disk?")) draft.discard();
  };
  return <IconButton icon={RotateCcw} label="Discard the draft" disabled={disabled} onClick={discard} />;
}

/** The node or the entry whose form shows a finding. */
function ownerOf(path: Path) {
  if (!SECTIONS.includes(String(path[0])) || path.length < 2) return [];
  return path.slice(0, path[0] === "flows" && path[2] === "nodes" && path.length > 3 ? 4 : 2);
}

function ProblemList({ errors }: { errors: number }) {
  const { review, select } = useEditor();
  const [isOpen, setOpen] = useState(false);
  if (!review.problems.length) return null;
  function show(path: Path) {
    setOpen(false);
    select(ownerOf(path));
  }
  return (
    <>
      <Button
        className="problems"
        icon={CircleAlert}
        data-tone={errors ? "red" : "amber"}
        onClick={() => setOpen(true)}
      >
        {errors ? plural(errors, "error") : plural(review.problems.length, "warning")}
      </Button>
      {isOpen && (
        <Dialog title="Findings in the draft" onClose={() => setOpen(false)}>
          {review.problems.map(({ path, finding }, index) => (
            <div className="row problem-row" key={index}>
              <Findings findings={[finding]} />
              <Button onClick={() => show(path)}>Show</Button>
            </div>
          ))}
        </Dialog>
      )}
    </>
  );
}

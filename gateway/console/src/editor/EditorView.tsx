import { useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useEffect, useState, useSyncExternalStore } from "react";

import { api, body } from "../api/client";
import "../flows/flows.css";
import { go, href } from "../shell/route";
import type { ViewProps } from "../shell/views";
import { useTrial } from "../trial/trial";
import { TrialPanel } from "../trial/TrialPanel";
import { Button, Failure, Notice, Pending } from "../ui";
import { download } from "../ui/download";
import { type Editor, EditorContext } from "./context";
import { CreateDialog, type Creation } from "./CreateDialog";
import { draftOf, type DraftState } from "./draft";
import { Drawer } from "./Drawer";
import "./editor.css";
import { Format } from "./form/format";
import "./form/form.css";
import { Outline } from "./Outline";
import { isSame, isWithin, type Path, valueAt } from "./project";
import { FlowStage, MapStage } from "./Stage";
import { Toolbar } from "./Toolbar";
import { YamlPane } from "./YamlPane";

export function EditorView({ session, item }: ViewProps) {
  const draft = draftOf(session.edited_folder ?? "");
  const state = useSyncExternalStore(draft.subscribe, draft.snapshot);
  const { data: format, error } = useQuery({
    queryKey: ["format"],
    queryFn: async () => new Format(await body(api.GET("/console/api/editor/format"))),
    staleTime: Infinity,
  });
  useEffect(() => {
    draft.refresh();
    // Whoever comes back from a text editor may have changed the files.
    addEventListener("focus", draft.refresh);
    return () => removeEventListener("focus", draft.refresh);
  }, [draft, session.version]);

  const { review, revision } = state;
  if (!review || !format) return <Pending error={error ?? state.error} />;
  return <Workbench loaded={{ draft, review, revision, format }} state={state} item={item} />;
}

interface Props {
  loaded: Omit<Editor, "select" | "rename" | "create">;
  state: DraftState;
  /** The flow that the address names. */
  item?: string;
}

function Workbench({ loaded, state, item }: Props) {
  const { draft, review } = loaded;
  const flow = review.blueprint.flows.find((flow) => flow.name === item);
  const [creation, create] = useState<Creation>();
  const [showsYaml, setShowsYaml] = useState(() => innerWidth >= 1400);

  // What was chosen may have been deleted or undone, or lie in a flow that is no longer shown.
  const [chosen, setChosen] = useState<Path>([]);
  const isAtHand =
    chosen.length > 0 &&
    valueAt(review.definition, chosen) !== undefined &&
    (chosen[0] !== "flows" || chosen[1] === flow?.name);
  const selected = isAtHand ? chosen : flow ? ["flows", flow.name] : [];
  function select(path: Path) {
    setChosen(path);
    if (path[0] === "flows") go("editor", String(path[1]));
    else if (!path.length || path[0] === "agents") go("editor");
  }

  async function rename(path: Path, to: string) {
    if (!to || to === path.at(-1) || !(await draft.edit([{ kind: "rename", path, to }]))) return;
    setChosen((chosen) => (isWithin(chosen, path) ? chosen.with(path.length - 1, to) : chosen));
    const isShown = isSame(path, ["flows", item ?? ""]) && location.hash === href("editor", item);
    if (isShown) location.replace(href("editor", to));
  }

  const trial = useTrial("draft", (start) => draft.beginTrial(start));
  const followed = trial.place && href("editor", trial.place.flow);
  useEffect(() => {
    if (followed) location.replace(followed);
  }, [followed]);

  return (
    <EditorContext value={{ ...loaded, select, rename, create }}>
      <div className="flows editor" aria-busy={state.pending > 0}>
        <Outline selected={selected} />
        <div className="stage pane">
          <Toolbar
            title={flow?.name ?? "Map"}
            state={state}
            trial={trial}
            showsYaml={showsYaml && !trial.traced}
            onToggleYaml={() => {
              setShowsYaml(!showsYaml || trial.traced !== undefined);
              if (trial.traced) trial.end();
            }}
          />
          <Failure error={state.error ?? (trial.traced ? null : trial.error)} />
          {review.files.map(
            (file) =>
              file.is_stale && (
                <Notice key={file.name} tone="amber" icon={TriangleAlert}>
                  <p>
                    {file.name} has changed on disk since this draft began, and will not be overwritten.
                    Download your version to merge the two, then discard the draft.
                  </p>
                  <div className="row">
                    <Button onClick={() => download(file.name, file.text)}>Download my version</Button>
                  </div>
                </Notice>
              ),
          )}
          <div className="workbench">
            {flow ? (
              <FlowStage key={flow.name} flow={flow} selected={selected} trial={trial} />
            ) : (
              <MapStage selected={selected} trial={trial} />
            )}
            {(isAtHand || !trial.traced) && <Drawer key={JSON.stringify(selected)} path={selected} />}
            {showsYaml && !trial.traced && <YamlPane selected={selected} />}
            <TrialPanel trial={trial} blueprint={review.blueprint} />
          </div>
        </div>
      </div>
      {creation && <CreateDialog {...creation} onClose={() => create(undefined)} />}
    </EditorContext>
  );
}

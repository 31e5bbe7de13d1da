import { RotateCcw, Save } from "lucide-react";
import { Activity, useState } from "react";

import type { Blueprint } from "../api/types";
import { Trace } from "../trace/Trace";
import { IconButton, Switch } from "../ui";
import { Chat } from "./Chat";
import { Saved } from "./Saved";
import type { Trial } from "./trial";
import "./trial.css";

/** The chat and the trace of a trial that has begun. */
export function TrialPanel({ trial, blueprint }: { trial: Trial; blueprint: Blueprint }) {
  const [tab, setTab] = useState<"Chat" | "Trace">("Chat");
  const { traced, saving } = trial;
  if (!traced) return null;
  const starts = blueprint.parties.filter((party) => !["entry", "human"].includes(party.kind));
  return (
    <aside className="trial pane" aria-label="Try it">
      <div className="bar">
        <Switch label="Show" options={["Chat", "Trace"]} value={tab} onChange={setTab} />
        <select
          className="grow"
          aria-label="Start at"
          value={trial.start ?? ""}
          onChange={(event) => trial.begin(event.target.value || undefined)}
        >
          <option value="">From the start</option>
          {starts.map(({ name }) => (
            <option key={name} value={name}>
              From {name}
            </option>
          ))}
        </select>
        <IconButton icon={RotateCcw} label="Start over" onClick={() => trial.begin(trial.start)} />
        <IconButton
          icon={Save}
          label="Save as a scenario"
          disabled={!trial.state?.messages.length || saving.isPending}
          onClick={() => saving.mutate()}
        />
      </div>
      <Activity mode={tab === "Chat" ? "visible" : "hidden"}>
        <Chat key={traced.id} trial={trial} />
      </Activity>
      {tab === "Trace" && <Trace traced={traced} />}
      {saving.data && <Saved saved={saving.data} onClose={saving.reset} />}
    </aside>
  );
}

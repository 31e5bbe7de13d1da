import { ChevronRight, ListTree } from "lucide-react";
import { useState } from "react";

import type { Schemas } from "../api/types";
import { Button, Data, Empty, Glyph, Pending } from "../ui";
import { count, duration, moment, plural, words } from "../ui/format";
import { describe } from "./describe";
import { RequestDialog } from "./RequestDialog";
import "./trace.css";
import { type Traced, useTurns } from "./turns";

type Turn = Schemas["TracedTurn"];

/** Every turn as a timeline, newest first. */
export function Trace({ traced }: { traced: Traced }) {
  const { data: turns, error, hasNextPage, fetchNextPage } = useTurns(traced);
  if (!turns) return <Pending error={error} />;
  if (!turns.length && !hasNextPage) {
    return (
      <Empty icon={ListTree} title="No turns yet">
        Each turn shows here, with the ways that it took and why.
      </Empty>
    );
  }
  return (
    <div className="trace scroll grow">
      {turns.map((turn, index) => (
        <TurnTimeline key={turn.id} turn={turn} traced={traced} isLatest={index === 0} />
      ))}
      {hasNextPage && <Button onClick={() => void fetchNextPage()}>Earlier turns</Button>}
    </div>
  );
}

function title({ entries }: Turn) {
  for (const { what } of entries) {
    if (what.kind === "message" && what.role !== "assistant") return what.text;
    if (what.kind === "event") return `Event ${what.name}`;
    if (what.kind === "operator") return `${what.name ?? "Operator"}: ${words(what.action)}`;
  }
  return "A timer or a page";
}

function TurnTimeline({ turn, traced, isLatest }: { turn: Turn; traced: Traced; isLatest: boolean }) {
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? isLatest;
  const tokens = turn.entries.reduce(
    (sum, { what }) => sum + (what.kind === "model" ? what.input_tokens + what.output_tokens : 0),
    0,
  );
  const facts = [
    moment(turn.at),
    turn.has_ended ? duration(turn.duration_ms) : "running",
    tokens && plural(tokens, "token"),
  ];
  return (
    <div className="turn">
      <button className="turn-head" aria-expanded={isOpen} onClick={() => setChosen(!isOpen)}>
        <ChevronRight />
        <strong className="clip">{title(turn)}</strong>
        <span className="muted">{facts.filter(Boolean).join(" · ")}</span>
      </button>
      {isOpen && (
        <ol className="timeline">
          {turn.entries.map((entry, index) => (
            <Entry key={index} entry={entry} total={turn.duration_ms} traced={traced} />
          ))}
        </ol>
      )}
    </div>
  );
}

function Entry({ entry, total, traced }: { entry: Schemas["TraceEntry"]; total: number; traced: Traced }) {
  const { what, offset_ms, duration_ms } = entry;
  const { line, ...look } = describe(what);
  const [showsRequest, setShowsRequest] = useState(false);
  const share = (milliseconds: number) => `${(100 * milliseconds) / (total || 1)}%`;
  return (
    <li data-tone={look.tone}>
      <Glyph {...look} />
      <div className="grow">
        <p className="prose">{line}</p>
        {duration_ms != null && (
          <div className="row">
            <span className="span grow">
              <span style={{ marginLeft: share(offset_ms), width: share(duration_ms) }} />
            </span>
            <small className="span-time">{duration(duration_ms)}</small>
          </div>
        )}
        {what.kind === "model" && (
          <small className="row wrap">
            <button className="link" onClick={() => setShowsRequest(true)}>
              Request and answer
            </button>
            {count(what.input_tokens)} tokens in, {count(what.output_tokens)} out
          </small>
        )}
        {what.kind === "model" && showsRequest && (
          <RequestDialog traced={traced} call={what} onClose={() => setShowsRequest(false)} />
        )}
        {what.kind === "tool" && (
          <details>
            <summary className="link">Arguments and result</summary>
            {what.args != null && <Data value={what.args} />}
            {(what.error ?? what.result) != null && <Data value={what.error ?? what.result} />}
          </details>
        )}
      </div>
    </li>
  );
}

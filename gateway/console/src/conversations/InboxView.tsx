import { CircleCheck, Inbox } from "lucide-react";
import { useState } from "react";

import type { ViewProps } from "../shell/views";
import { Empty, Switch } from "../ui";
import { ConversationList } from "./ConversationList";
import { ConversationPane } from "./ConversationPane";
import "./conversations.css";
import { type Search, useConversations } from "./list";

const kinds = {
  All: {},
  Handovers: { owner: "human" },
  Approvals: { awaits_approval: true },
} satisfies Record<string, Search>;

type Kind = keyof typeof kinds;

/** The conversations that need a person, longest waiting first. */
export function InboxView({ session, item }: ViewProps) {
  const [kind, setKind] = useState<Kind>("All");
  const [queue, setQueue] = useState("");
  const { data: all = [] } = useConversations({ needs_person: true });
  const queues = new Set([queue, ...all.map((it) => it.handover?.queue ?? "")].sort());
  queues.delete("");
  return (
    <div className="split" data-open={item !== undefined || undefined}>
      <div className="split-list pane">
        <div className="bar">
          <h1 className="unseen">Inbox</h1>
          <Switch label="Show" options={Object.keys(kinds) as Kind[]} value={kind} onChange={setKind} />
          {queues.size > 0 && (
            <select
              className="grow"
              aria-label="Queue"
              value={queue}
              onChange={(event) => setQueue(event.target.value)}
            >
              <option value="">Any queue</option>
              {[...queues].map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
        </div>
        <ConversationList
          view="inbox"
          search={{ needs_person: true, ...kinds[kind], queue: queue || undefined }}
          shown={item}
        >
          <Empty icon={CircleCheck} title="Nobody is waiting">
            Handovers and approvals appear here as they come.
          </Empty>
        </ConversationList>
      </div>
      {item === undefined ? (
        <Empty icon={Inbox} title="Choose a conversation">
          Those that have waited longest come first.
        </Empty>
      ) : (
        <ConversationPane key={item} id={item} view="inbox" session={session} />
      )}
    </div>
  );
}

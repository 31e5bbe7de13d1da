import { Headset, ShieldCheck } from "lucide-react";

import type { Conversation } from "../api/types";
import { Badge, Pairs } from "../ui";
import { words } from "../ui/format";
import { partyLooks } from "../ui/looks";
import { awaitsApproval } from "./list";

function Owner({ conversation: { owner, handover } }: { conversation: Conversation }) {
  if (handover) {
    const label = handover.taken ? `With ${handover.operator ?? "an operator"}` : "Waits for a person";
    return (
      <Badge tone={handover.taken ? "green" : "amber"} icon={Headset}>
        {label}
      </Badge>
    );
  }
  return <Badge {...partyLooks[owner.kind === "agent" ? "agent" : "flow"]}>{owner.name}</Badge>;
}

/** Who has a conversation, and what it waits for. */
export function Tags({ conversation }: { conversation: Conversation }) {
  const { handover, status } = conversation;
  const approval = awaitsApproval(conversation);
  return (
    <span className="row tags">
      {approval && (
        <Badge tone="violet" icon={ShieldCheck}>
          Needs approval
        </Badge>
      )}
      {(handover ?? !approval) && <Owner conversation={conversation} />}
      {handover?.queue && <Badge tone="slate">{handover.queue}</Badge>}
      {!handover && !approval && status && (
        <Badge tone={status === "failed" ? "red" : "slate"}>{words(status)}</Badge>
      )}
    </span>
  );
}

export function Standing({ conversation, maxHops }: { conversation: Conversation; maxHops?: number }) {
  const { node, status, transfers } = conversation;
  return (
    <Pairs
      pairs={[
        ["Owner", <Owner conversation={conversation} />],
        ["Node", <p className="clip">{node ?? "none"}</p>],
        ["Status", <p className="clip">{words(status ?? "none")}</p>],
        ["Hops", maxHops === undefined ? transfers : `${transfers} of ${maxHops}`],
      ]}
    />
  );
}

export function Variables({ conversation }: { conversation: Conversation }) {
  const variables = Object.entries<unknown>(conversation.variables);
  if (!variables.length) return <p className="muted">None set</p>;
  return (
    <Pairs
      pairs={variables.map(([name, value]) => [name, <code className="prose">{JSON.stringify(value)}</code>])}
    />
  );
}

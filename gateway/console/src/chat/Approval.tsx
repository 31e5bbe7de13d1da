import { Check, ShieldCheck, X } from "lucide-react";

import type { Gate } from "../api/types";
import { Button, Data, Notice } from "../ui";
import { moment } from "../ui/format";

/** The confirmations that wait for an operator. Each answer names its gate, so it can settle no other. */
export function Approvals({
  gates,
  onSettle,
}: {
  gates: Gate[];
  onSettle: (gate: number, approved: boolean) => void;
}) {
  return gates
    .filter((gate) => gate.by === "operator")
    .map(({ id, text, tool, args, deadline }) => (
      <Notice key={id} tone="amber" icon={ShieldCheck} role="group" aria-label={`Approval ${id}`}>
        <strong className="prose">{text}</strong>
        {tool && <Data value={`${tool} ${JSON.stringify(args, null, 2)}`} />}
        <div className="row wrap">
          <Button icon={Check} variant="primary" onClick={() => onSettle(id, true)}>
            Approve
          </Button>
          <Button icon={X} onClick={() => onSettle(id, false)}>
            Reject
          </Button>
          <span className="muted">
            Approval {id}, open until {moment(deadline)}
          </span>
        </div>
      </Notice>
    ));
}

import { useMutation } from "@tanstack/react-query";
import { Headset, Undo2 } from "lucide-react";

import { api, queries } from "../api/client";
import type { Conversation, Schemas, Session } from "../api/types";
import { Approvals } from "../chat/Approval";
import { Composer } from "../chat/Composer";
import { subjectOf } from "../trace/turns";
import { Button, Failure } from "../ui";

/** Whoever has the API key acts under this name, so that no operator takes a conversation from under them. */
const ADMIN = "admin";

/** What an operator can do with a conversation as it stands. */
export function Actions({ conversation, session }: { conversation: Conversation; session: Session }) {
  const { id, handover, gates } = conversation;
  const me = session.operator ?? ADMIN;
  const {
    mutate: act,
    mutateAsync,
    error,
  } = useMutation({
    mutationFn: (request: Schemas["OperatorRequest"]) =>
      api.POST("/v1/conversations/{id}/operator", {
        params: { path: { id } },
        body: { operator: me, ...request },
      }),
    onSettled: () => void queries.invalidateQueries({ queryKey: [subjectOf({ id, is_trial: false })] }),
  });
  const holder = handover?.operator;

  return (
    <div className="chat-foot stack">
      <Approvals
        gates={gates}
        onSettle={(gate, approved) => act({ action: approved ? "approve" : "reject", gate })}
      />
      <Failure error={error} />
      {holder === me && (
        <Composer
          label="Reply to the customer"
          autoFocus
          onSend={(text, id) => mutateAsync({ action: "say", text, id })}
        />
      )}
      <div className="row">
        <span className="grow muted" role="status">
          {holder === me && "You have this conversation."}
          {holder && holder !== me && `${holder} has this conversation.`}
          {!holder &&
            (handover ? "The customer waits for a person." : "The assistant has this conversation.")}
        </span>
        {!holder && (
          <Button
            icon={Headset}
            variant={handover ? "primary" : undefined}
            onClick={() => act({ action: "take_over" })}
          >
            Take over
          </Button>
        )}
        {holder === me && (
          <Button icon={Undo2} onClick={() => act({ action: "release" })}>
            Release
          </Button>
        )}
        {holder && holder !== me && !session.operator && (
          <Button icon={Undo2} onClick={() => act({ action: "release", operator: undefined })}>
            Release for {holder}
          </Button>
        )}
      </div>
    </div>
  );
}

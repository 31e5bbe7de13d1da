import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, CircleCheck, PanelRight, SearchX, StickyNote } from "lucide-react";
import { useState } from "react";

import { api, body, useLive } from "../api/client";
import { isFinal } from "../api/failure";
import type { Session } from "../api/types";
import { go } from "../shell/route";
import { Trace } from "../trace/Trace";
import { subjectOf } from "../trace/turns";
import { Empty, IconButton, Notice, Pending, Section } from "../ui";
import { Actions } from "./Actions";
import { Standing, Tags, Variables } from "./Standing";
import { Transcript } from "./Transcript";

/** One conversation, live: its transcript, what can be done, and beside them where it stands and its trace. */
export function ConversationPane({ id, view, session }: { id: string; view: string; session: Session }) {
  const traced = { id, is_trial: false };
  const subject = subjectOf(traced);
  const { data, error } = useQuery({
    queryKey: [subject, "standing"],
    queryFn: () => body(api.GET("/v1/conversations/{id}", { params: { path: { id } } })),
    // An operator's stream ends when the conversation leaves the inbox, to which it may come back.
    refetchInterval: ({ state }) => (state.error ? 3000 : false),
  });
  const isGone = isFinal(error);
  const conversation = isGone ? undefined : data;
  useLive(isGone ? undefined : `/v1/conversations/${encodeURIComponent(id)}/events`, subject);
  const [showsSide, setShowsSide] = useState(false);

  return (
    <div className="conversation" data-side={showsSide || undefined}>
      <div className="bar">
        <IconButton
          className="narrow-only"
          icon={ArrowLeft}
          label="Back to the list"
          onClick={() => go(view)}
        />
        <div className="conversation-title grow">
          <h2 className="clip">{id}</h2>
          {conversation && <Tags conversation={conversation} />}
        </div>
        <IconButton
          className="side-toggle"
          icon={PanelRight}
          label="Details"
          aria-pressed={showsSide}
          onClick={() => setShowsSide(!showsSide)}
        />
      </div>
      <div className="conversation-main pane">
        {conversation?.handover?.note && (
          <Notice tone="amber" icon={StickyNote} role="note">
            <p className="prose">{conversation.handover.note}</p>
          </Notice>
        )}
        {conversation && <Transcript id={id} length={conversation.last_seq} />}
        {conversation && <Actions conversation={conversation} session={session} />}
        {!conversation && !isGone && <Pending error={error} />}
        {isGone && error.status === 403 && (
          <Empty icon={CircleCheck} title="All done here">
            This conversation needs no person now.
          </Empty>
        )}
        {isGone && error.status !== 403 && (
          <Empty icon={SearchX} title="Not found">
            {error.message}
          </Empty>
        )}
      </div>
      {conversation && (
        <aside className="conversation-side pane" aria-label="Where it stands">
          <div className="conversation-facts stack scroll" tabIndex={0}>
            <Section title="Session">
              <Standing conversation={conversation} />
            </Section>
            <Section title="Variables">
              <Variables conversation={conversation} />
            </Section>
          </div>
          {!session.operator && (
            <>
              <h3 className="eyebrow">Trace</h3>
              <Trace traced={traced} />
            </>
          )}
        </aside>
      )}
    </div>
  );
}

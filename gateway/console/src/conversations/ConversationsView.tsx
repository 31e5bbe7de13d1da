import { MessagesSquare } from "lucide-react";
import { useState } from "react";

import { go } from "../shell/route";
import type { ViewProps } from "../shell/views";
import { Empty } from "../ui";
import { ConversationList } from "./ConversationList";
import { ConversationPane } from "./ConversationPane";

/** Every conversation, to read and to trace. */
export function ConversationsView({ session, item }: ViewProps) {
  const [id, setId] = useState("");
  return (
    <div className="split" data-open={item !== undefined || undefined}>
      <div className="split-list pane">
        <form
          className="bar"
          role="search"
          onSubmit={(event) => {
            event.preventDefault();
            go("conversations", id.trim());
          }}
        >
          <h1 className="unseen">Conversations</h1>
          <input
            className="grow"
            aria-label="Open by id"
            placeholder="Open by id"
            value={id}
            onChange={(event) => setId(event.target.value)}
          />
        </form>
        <ConversationList view="conversations" search={{ newest_first: true }} shown={item}>
          <Empty icon={MessagesSquare} title="No conversations yet">
            They begin through a channel or the API.
          </Empty>
        </ConversationList>
      </div>
      {item === undefined ? (
        <Empty icon={MessagesSquare} title="Choose a conversation">
          Read it, and see why each turn went as it did.
        </Empty>
      ) : (
        <ConversationPane key={item} id={item} view="conversations" session={session} />
      )}
    </div>
  );
}

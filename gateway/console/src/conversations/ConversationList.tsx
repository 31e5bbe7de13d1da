import type { ReactNode } from "react";

import { href } from "../shell/route";
import { Button, Pending } from "../ui";
import { age } from "../ui/format";
import { awaitsApproval, type Search, useConversations } from "./list";
import { Tags } from "./Standing";

interface Props {
  view: string;
  search: Search;
  shown: string | undefined;
  /** Stands in for an empty list. */
  children: ReactNode;
}

export function ConversationList({ view, search, shown, children }: Props) {
  const { data, dataUpdatedAt, error, hasNextPage, fetchNextPage } = useConversations(search);
  if (!data) return <Pending error={error} />;
  if (!data.length) return children;
  return (
    <nav className="entries scroll" aria-label="Conversations">
      {data.map((conversation) => {
        const { id, since, handover } = conversation;
        const gist = awaitsApproval(conversation)?.text ?? handover?.note;
        return (
          <a key={id} href={href(view, id)} aria-current={id === shown}>
            <span className="row">
              <strong className="grow clip">{id}</strong>
              <time className="muted" dateTime={since}>
                {age(since, dataUpdatedAt)}
              </time>
            </span>
            {gist && <span className="muted clip">{gist}</span>}
            <Tags conversation={conversation} />
          </a>
        );
      })}
      {hasNextPage && <Button onClick={() => void fetchNextPage()}>Show more</Button>}
    </nav>
  );
}

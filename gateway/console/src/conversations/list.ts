import { useInfiniteQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import type { paths } from "../api/schema";
import type { Conversation } from "../api/types";

export type Search = NonNullable<paths["/v1/conversations"]["get"]["parameters"]["query"]>;

/** Conversations, a page at a time. The inbox's event stream refreshes those that need a person. */
export function useConversations(search: Search) {
  return useInfiniteQuery({
    queryKey: [search.needs_person ? "inbox" : "conversations", search],
    queryFn: ({ pageParam: after }) =>
      body(api.GET("/v1/conversations", { params: { query: { ...search, after, limit: 50 } } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.conversations),
    // A hidden tab has no event stream, and its title is to show who waits.
    refetchInterval: search.needs_person ? 15_000 : 5000,
    refetchIntervalInBackground: search.needs_person,
  });
}

export const awaitsApproval = ({ gates }: Conversation) => gates.find((gate) => gate.by === "operator");

/** How many conversations wait for somebody to act, as a badge shows it. */
export function useWaiting() {
  const { data = [], hasNextPage } = useConversations({ needs_person: true });
  const waiting = data.filter((it) => awaitsApproval(it) ?? !it.handover?.taken).length;
  return waiting || hasNextPage ? `${waiting}${hasNextPage ? "+" : ""}` : undefined;
}

import { skipToken, useInfiniteQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";

/** A conversation or a trial. */
export interface Traced {
  id: string;
  is_trial: boolean;
}

/** The first part of the key of every query about it, by which its event stream refreshes them. */
export const subjectOf = ({ id, is_trial }: Traced) => `${is_trial ? "trial" : "conversation"} ${id}`;

/** Its turns, newest first. */
export function useTurns(traced: Traced | undefined) {
  return useInfiniteQuery({
    queryKey: [traced && subjectOf(traced), "turns"],
    queryFn: traced
      ? ({ pageParam: until }) =>
          body(api.GET("/console/api/turns", { params: { query: { ...traced, until } } }))
      : skipToken,
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page.earlier,
    select: ({ pages }) => pages.flatMap((page) => page.turns.toReversed()),
  });
}

import { useQueries } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useLayoutEffect, useRef } from "react";

import { api, body } from "../api/client";
import { Bubble } from "../chat/Bubble";
import { subjectOf } from "../trace/turns";

const PAGE = 100;
const pageOf = (index: number) => Math.floor(index / PAGE);

/** A transcript of any length. It opens at its end, and reads and draws only the part that is in view. */
export function Transcript({ id, length }: { id: string; length: number }) {
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing here is compiled or memoised
  const list = useVirtualizer({
    count: length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 64,
    overscan: 8,
    paddingStart: 10,
    paddingEnd: 10,
    anchorTo: "end",
    followOnAppend: true,
    scrollEndThreshold: 80,
  });
  const rows = list.getVirtualItems();
  useLayoutEffect(() => list.scrollToEnd(), [list]);

  const pages = useQueries({
    queries: [...new Set(rows.map((row) => pageOf(row.index)))].map((page) => ({
      queryKey: [subjectOf({ id, is_trial: false }), "transcript", page],
      queryFn: ({ signal }: { signal: AbortSignal }) => {
        const params = { path: { id }, query: { after: page * PAGE, limit: PAGE } };
        return body(api.GET("/v1/conversations/{id}/transcript", { params, signal }));
      },
      staleTime: Infinity,
    })),
  });
  const messages = new Map(pages.flatMap((page) => page.data?.messages ?? []).map((it) => [it.seq, it]));

  return (
    <div className="transcript scroll grow" ref={scroller} role="region" aria-label="Transcript" tabIndex={0}>
      <div style={{ height: list.getTotalSize() }}>
        {rows.map(({ index, start }) => {
          const message = messages.get(index + 1);
          return (
            <div
              key={index}
              data-index={index}
              ref={list.measureElement}
              style={{ translate: `0 ${start}px` }}
            >
              {message ? <Bubble message={message} viewer="business" /> : <div className="transcript-gap" />}
            </div>
          );
        })}
      </div>
    </div>
  );
}

import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";

import { api, body, useLive } from "../api/client";
import type { Schemas } from "../api/types";
import { wayId } from "../canvas/card";
import { START } from "../canvas/cards";
import { subjectOf, useTurns } from "../trace/turns";

/** Begins a trial on the gateway, at the project's start or at another agent or flow. */
export type Begin = (start: string | undefined) => Promise<{ id: string }>;

export type Trial = ReturnType<typeof useTrial>;

/** Where a trial stands: at a node of a flow, or with an agent. */
function placeOf(state: Schemas["TrialState"] | undefined, turns: Schemas["TracedTurn"][] = []) {
  if (!state) return undefined;
  const { flow, node, owner } = state.conversation;
  if (flow && node) return { flow, card: node };
  if (owner.kind === "agent") return { flow: undefined, card: owner.name };
  const ending = turns[0]?.entries.map((entry) => entry.what).findLast((what) => what.kind === "ended");
  if (ending) return { flow: ending.flow, card: ending.node };
  return owner.kind === "flow" ? { flow: owner.name, card: START } : undefined;
}

/** The `wayId`s that were taken in each flow, since it last began. */
function pathsOf(turns: Schemas["TracedTurn"][] = []) {
  const paths = new Map<string, Set<string>>();
  for (const { what } of turns.toReversed().flatMap((turn) => turn.entries)) {
    if (what.kind === "began") paths.set(what.flow, new Set([wayId(START, "start")]));
    if (what.kind === "took") paths.get(what.flow)?.add(wayId(what.node, what.exit));
  }
  return paths;
}

/** One trial at a time. The tab remembers it under `name`, so that it outlasts a reload or a visit to the inbox. */
export function useTrial(name: string, begin: Begin) {
  const storedAs = `turnwise.trial.${name}`;
  const [open, setOpen] = useState(
    () => JSON.parse(sessionStorage.getItem(storedAs) ?? "{}") as { id?: string; start?: string },
  );
  const { id, start } = open;
  const traced = useMemo(() => (id ? { id, is_trial: true } : undefined), [id]);
  const subject = traced ? subjectOf(traced) : "";
  const params = { path: { id: id ?? "" } };

  const { preview } = useLive(id && `/console/api/trials/${id}/events`, subject);
  const state = useQuery({
    queryKey: [subject, "state"],
    queryFn: id ? () => body(api.GET("/console/api/trials/{id}", { params })) : skipToken,
  });
  const { data: turns } = useTurns(traced);
  const paths = useMemo(() => pathsOf(turns), [turns]);

  const action = useMutation({
    mutationFn: (action: Schemas["TrialAction"]) =>
      api.POST("/console/api/trials/{id}/actions", { params, body: action }),
  });
  const saving = useMutation({
    mutationFn: () => body(api.POST("/console/api/trials/{id}/scenario", { params })),
  });

  function replace(next: typeof open) {
    // The gateway ends forgotten trials by itself, so a failure here is no matter.
    if (id) api.DELETE("/console/api/trials/{id}", { params }).catch(() => undefined);
    sessionStorage.setItem(storedAs, JSON.stringify(next));
    setOpen(next);
    action.reset();
    saving.reset();
  }
  const beginning = useMutation({ mutationFn: begin, onSuccess: ({ id }, start) => replace({ id, start }) });

  return {
    traced,
    start,
    state: state.data,
    preview,
    place: placeOf(state.data, turns),
    paths,
    error: beginning.error ?? action.error ?? saving.error ?? state.error,
    saving,
    begin: beginning.mutate,
    end: () => replace({}),
    /** Rejects as well as showing the error. */
    send: action.mutateAsync,
    act: action.mutate,
  };
}

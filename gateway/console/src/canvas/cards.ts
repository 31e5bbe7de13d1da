import { Play } from "lucide-react";

import type { Blueprint, Figures, Flow, Way } from "../api/types";
import { nodeLooks, partyLooks, unknownLook } from "../ui/looks";
import type { Card, CardWay } from "./card";

/** The id of the card that holds a flow's `start` and its own ways. No node can have this name. */
export const START = " start";

const sum = (rows: { count: number }[]) => rows.reduce((total, row) => total + row.count, 0);

function byNode<Row extends { flow: string; node: string }>(rows: Row[] | undefined, flow: Flow) {
  return Map.groupBy(rows?.filter((row) => row.flow === flow.name) ?? [], (row) => row.node);
}

function ordered(ways: CardWay[]) {
  return ways.toSorted((one, other) => Number(one.isSystem) - Number(other.isSystem));
}

/** A flow's cards. With `figures`, they tell how often each way was taken and where customers dropped out. */
export function flowCards(flow: Flow, figures?: Figures): Card[] {
  const exits = byNode(figures?.exits, flow);
  const endings = byNode(figures?.endings, flow);

  const nodes = flow.nodes.map((node): Card => {
    const taken = exits.get(node.name) ?? [];
    const ended = endings.get(node.name) ?? [];
    const unfinished = ended.filter((ending) => ending.name !== "completed");
    const visits = sum(taken) + sum(ended);
    const measure = (count: number) => ({ count, share: visits && count / visits });
    const way = (way: Way): CardWay => ({
      ...way,
      isSystem: way.sort === "error",
      taken: figures && measure(sum(taken.filter((row) => row.name === way.label))),
    });
    return {
      ...node,
      id: node.name,
      title: node.name,
      look: node.kind ? nodeLooks[node.kind] : unknownLook,
      ways: ordered(node.ways.map(way)),
      dropped: unfinished.length
        ? { ...measure(sum(unfinished)), byStatus: unfinished.map((row) => [row.name, row.count]) }
        : undefined,
    };
  });

  const start = { label: "start", caption: "start", to: flow.start, confirmed: false, inherited: false };
  const entry: Card = {
    id: START,
    title: "Start",
    look: { icon: Play, tone: "accent", label: "" },
    summary: "",
    isEntry: true,
    findings: flow.findings,
    ways: [
      { ...start, sort: "fixed", isSystem: false },
      ...flow.ways.map((way) => ({ ...way, isSystem: true })),
    ],
  };
  return [entry, ...nodes];
}

/** The cards of the map of agents and flows. */
export function mapCards({ parties }: Blueprint): Card[] {
  return parties.map((party) => ({
    ...party,
    title: party.name,
    look: party.kind === "entry" ? { ...partyLooks.entry, label: "" } : partyLooks[party.kind],
    isEntry: party.kind === "entry",
    ways: party.ways.map((way) => ({ ...way, isSystem: false })),
  }));
}

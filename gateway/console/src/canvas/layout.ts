import type { XYPosition } from "@xyflow/react";
import ELK, { type ElkNode } from "elkjs/lib/elk-api.js";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";
import { useEffect, useMemo, useState } from "react";

import { type Card, HEAD, shapeOf, wayId } from "./card";

export interface Layout {
  positions: Map<string, XYPosition>;
  /** The corners of each wire, by `wayId`. */
  routes: Map<string, XYPosition[]>;
  width: number;
  height: number;
}

/** Beyond this many cards, a quick layout matters more than a straight one, and only those in view are drawn. */
export const MANY = 80;

// The content security policy takes the address of a script only from this named source.
const policy = window.trustedTypes?.createPolicy("layout-worker", { createScriptURL: (url: string) => url });
const elk = new ELK({
  workerFactory: () => new Worker((policy?.createScriptURL(workerUrl) ?? workerUrl) as string),
});

function graphOf(cards: Card[]): ElkNode {
  const ids = new Set(cards.map((card) => card.id));
  const inlet = (card: string) => JSON.stringify([card]);
  return {
    id: "[]",
    layoutOptions: {
      "elk.algorithm": "layered",
      "elk.direction": "RIGHT",
      "elk.edgeRouting": "ORTHOGONAL",
      "elk.padding": "[top=12,left=0,bottom=12,right=0]",
      "elk.spacing.nodeNode": "28",
      "elk.spacing.edgeNode": "18",
      "elk.spacing.nodeSelfLoop": "18",
      "elk.layered.spacing.nodeNodeBetweenLayers": "40",
      "elk.layered.spacing.edgeNodeBetweenLayers": "26",
      "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
      "elk.layered.nodePlacement.strategy": cards.length > MANY ? "BRANDES_KOEPF" : "NETWORK_SIMPLEX",
      "elk.layered.thoroughness": cards.length > MANY ? "1" : "20",
    },
    children: cards.map((card) => {
      const { width, height, handles } = shapeOf(card);
      const port = (id: string, x: number, y = 0) => {
        return { id, x, y, layoutOptions: { "elk.port.side": x ? "EAST" : "WEST" } };
      };
      const outlets = card.ways.map((way, index) => port(wayId(card.id, way.label), width, handles[index]));
      const layoutOptions = { "elk.portConstraints": "FIXED_POS" };
      return {
        id: card.id,
        width,
        height,
        layoutOptions,
        ports: [port(inlet(card.id), 0, HEAD / 2), ...outlets],
      };
    }),
    edges: cards.flatMap((card) =>
      card.ways.flatMap(({ label, to, inherited }) => {
        const id = wayId(card.id, label);
        return to && ids.has(to) && !inherited ? [{ id, sources: [id], targets: [inlet(to)] }] : [];
      }),
    ),
  };
}

async function lay(graph: ElkNode): Promise<Layout> {
  const { children = [], edges = [], width = 0, height = 0 } = await elk.layout<ElkNode>(graph);
  const routes = edges.map(({ id, sections = [] }) => {
    const corners = sections.flatMap((it) => [it.startPoint, ...(it.bendPoints ?? []), it.endPoint]);
    return [id, corners] as const;
  });
  const positions = new Map(children.map(({ id, x = 0, y = 0 }) => [id, { x, y }]));
  return { positions, routes: new Map(routes), width, height };
}

/** Lays cards out in a worker, anew only when a size or a wire changes. The last layout serves meanwhile. */
export function useLayout(cards: Card[]) {
  const graph = useMemo(() => JSON.stringify(graphOf(cards)), [cards]);
  const [result, setResult] = useState<{ layout?: Layout; error?: Error }>({});
  useEffect(() => {
    let isWanted = true;
    lay(JSON.parse(graph) as ElkNode).then(
      (layout) => {
        if (isWanted) setResult({ layout });
      },
      (cause: unknown) => {
        if (isWanted) setResult({ error: new Error("This flow could not be laid out.", { cause }) });
      },
    );
    return () => {
      isWanted = false;
    };
  }, [graph]);
  return result;
}

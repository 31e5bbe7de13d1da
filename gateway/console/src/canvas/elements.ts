import { Position } from "@xyflow/react";

import { type Card, HEAD, shapeOf, wayId } from "./card";
import type { CardNodeType } from "./CardNode";
import type { Layout } from "./layout";
import type { WireType } from "./Wire";

/** React Flow's nodes. They come with their sizes and handles, so that none has to be drawn to be wired. */
export function nodesOf(cards: Card[], layout: Layout): CardNodeType[] {
  const ids = new Set(cards.map((card) => card.id));
  return cards.flatMap((card) => {
    const position = layout.positions.get(card.id);
    if (!position) return [];
    const shape = shapeOf(card);
    const { width, height } = shape;
    const outlets = card.ways.map(({ label }, index) => {
      return {
        id: label,
        type: "source",
        position: Position.Right,
        x: width,
        y: shape.handles[index] ?? 0,
      } as const;
    });
    const unwired = card.ways.filter(({ to }) => !to || !ids.has(to)).map((way) => way.label);
    return {
      id: card.id,
      type: "card",
      position,
      width,
      height,
      measured: { width, height },
      handles: [{ type: "target", position: Position.Left, x: 0, y: HEAD / 2 }, ...outlets],
      ariaLabel: `${card.look.label} ${card.title}`.trim(),
      data: { card, shape, unwired, isCurrent: false },
    };
  });
}

export function wiresOf(cards: Card[], layout: Layout, taken?: ReadonlySet<string>): WireType[] {
  return cards.flatMap((card) =>
    card.ways.flatMap(({ label, to, sort, confirmed }) => {
      const id = wayId(card.id, label);
      const route = layout.routes.get(id);
      if (!route || !to) return [];
      const line = { route, sort, confirmed, isTaken: taken?.has(id) };
      const ariaLabel = `${card.title}: ${label} leads to ${to}`;
      return {
        id,
        type: "wire",
        source: card.id,
        sourceHandle: label,
        target: to,
        ariaLabel,
        data: { line },
      };
    }),
  );
}

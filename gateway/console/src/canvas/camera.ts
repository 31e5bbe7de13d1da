import { getViewportForBounds, useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent } from "react";

import type { CardNodeType } from "./CardNode";
import type { Layout } from "./layout";

/** The least zoom at which a flow opens. One that does not fit opens at its start. */
const READABLE = 0.75;
/** An author who wires nodes needs both ends in view more than their small print. */
const WIRABLE = 0.4;
/** A trial takes room from the canvas. A flow that fits the rest at this zoom is shown whole while it is followed. */
const FOLLOWABLE = 0.5;
const MARGIN = 28;

/** Frames the graph when the canvas opens or changes size, and keeps the current and the selected card in view. */
export function useCamera(
  layout: Layout,
  nodes: CardNodeType[],
  current?: string,
  selected?: string,
  isEdited = false,
) {
  const flow = useReactFlow();
  const width = useViewportStore((view) => view.width);
  const height = useViewportStore((view) => view.height);
  const isReady = flow.viewportInitialized && width > 0;
  const fitsAt = (zoom: number) =>
    Math.min(width - layout.width * zoom, height - layout.height * zoom) >= 2 * MARGIN;
  const least = isEdited ? WIRABLE : current !== undefined && fitsAt(FOLLOWABLE) ? FOLLOWABLE : READABLE;

  const reveal = useEffectEvent((id: string | undefined, view = flow.getViewport(), duration = 250) => {
    const node = nodes.find((node) => node.id === id);
    if (!node) return;
    const { shape } = node.data;
    const [left, top] = [node.position.x * view.zoom + view.x, node.position.y * view.zoom + view.y];
    const [right, bottom] = [left + shape.width * view.zoom, top + shape.height * view.zoom];
    if (left >= 0 && top >= 0 && right <= width && bottom <= height && view.zoom >= least) return;
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const options = { zoom: Math.max(view.zoom, least), duration: isStill ? 0 : duration };
    void flow.setCenter(node.position.x + shape.width / 2, node.position.y + shape.height / 2, options);
  });

  const frame = useEffectEvent(() => {
    const bounds = { x: 0, y: 0, width: layout.width, height: layout.height };
    const view = getViewportForBounds(bounds, width, height, least, 1, `${MARGIN}px`);
    const entry = nodes[0]?.position ?? bounds;
    if (view.x < 0) view.x = MARGIN - entry.x * view.zoom;
    if (view.y < 0) view.y = height / 2 - entry.y * view.zoom;
    void flow.setViewport(view);
    reveal(selected ?? current, view, 0);
  });

  // An edit lays the cards out anew. While all of them fit, all stay in view.
  const refit = useEffectEvent(() => {
    if (isEdited && fitsAt(least)) frame();
    else reveal(selected);
  });

  useEffect(() => {
    if (isReady) frame();
  }, [isReady, width, height, least]);
  useEffect(() => {
    if (isReady) reveal(current);
  }, [isReady, current]);
  useEffect(() => {
    if (isReady) reveal(selected);
  }, [isReady, selected]);
  useEffect(() => {
    if (isReady) refit();
  }, [isReady, layout]);
}

import {
  Background,
  Controls,
  type OnConnectEnd,
  type OnNodesChange,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  useViewportStore,
} from "@xyflow/react";
import { type KeyboardEvent, type ReactNode, useMemo } from "react";

import "@xyflow/react/style.css";
import { Pending } from "../ui";
import { useCamera } from "./camera";
import "./canvas.css";
import type { Card } from "./card";
import { CardNode, type CardNodeType } from "./CardNode";
import { nodesOf, wiresOf } from "./elements";
import { type Layout, MANY, useLayout } from "./layout";
import { Legend } from "./Legend";
import { Wire, type WireType } from "./Wire";

/** Makes a canvas editable. The canvas changes nothing itself: it draws the cards that it is given next. */
export interface Editing {
  /** A way's handle was dragged onto a card, or with `to` null onto the empty canvas. */
  onWire: (card: string, way: string, to: string | null) => void;
  /** Delete was pressed on a card. */
  onDelete: (card: string) => void;
}

export interface CanvasProps {
  label: string;
  cards: Card[];
  selected?: string;
  onSelect: (card: string | undefined) => void;
  /** A card was double-clicked. */
  onOpen?: (card: string) => void;
  /** The card at which a conversation stands. */
  current?: string;
  /** The `wayId`s that the conversation took. */
  taken?: ReadonlySet<string>;
  editing?: Editing;
  /** Floats above the canvas. */
  children?: ReactNode;
}

const nodeTypes = { card: CardNode };
const edgeTypes = { wire: Wire };
/** Below this zoom, text cannot be read and is not drawn. */
const FAR = 0.3;

/** Draws cards and their wires. Give it a `key` for each flow, so that each opens with a view of its own. */
export function Canvas(props: CanvasProps) {
  const { layout, error } = useLayout(props.cards);
  return (
    <section className="canvas" aria-label={props.label}>
      {layout ? (
        <ReactFlowProvider>
          <Graph {...props} layout={layout} />
        </ReactFlowProvider>
      ) : (
        <Pending error={error} />
      )}
      {props.children}
    </section>
  );
}

const cardAt = (element: EventTarget | null) =>
  element instanceof Element ? element.closest<HTMLElement>(".react-flow__node")?.dataset.id : undefined;

function Graph({
  cards,
  layout,
  selected,
  onSelect,
  onOpen,
  current,
  taken,
  editing,
}: CanvasProps & { layout: Layout }) {
  const plain = useMemo(() => nodesOf(cards, layout), [cards, layout]);
  const nodes = useMemo(
    () =>
      plain.map((node): CardNodeType => {
        const isCurrent = node.id === current;
        if (!isCurrent && node.id !== selected) return node;
        const domAttributes = { "aria-current": isCurrent && ("step" as const) };
        return { ...node, selected: node.id === selected, domAttributes, data: { ...node.data, isCurrent } };
      }),
    [plain, selected, current],
  );
  const edges = useMemo(() => wiresOf(cards, layout, taken), [cards, layout, taken]);
  const isFar = useViewportStore((view) => view.transform[2] < FAR);
  useCamera(layout, plain, current, selected, editing !== undefined);

  const onNodesChange: OnNodesChange<CardNodeType> = (changes) => {
    const selections = [...changes].filter((change) => change.type === "select");
    if (selections.length) onSelect(selections.find((change) => change.selected)?.id);
  };
  const onConnectEnd: OnConnectEnd = (event, { fromHandle, toNode }) => {
    const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
    if (!fromHandle?.id || !pointer) return;
    const to = toNode?.id ?? cardAt(document.elementFromPoint(pointer.clientX, pointer.clientY));
    editing?.onWire(fromHandle.nodeId, fromHandle.id, to ?? null);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const card = cardAt(event.target);
    if (card && ["Delete", "Backspace"].includes(event.key)) editing?.onDelete(card);
  };

  return (
    <ReactFlow<CardNodeType, WireType>
      className={isFar ? "far" : undefined}
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      onNodesChange={onNodesChange}
      onNodeDoubleClick={(_, node) => onOpen?.(node.id)}
      onConnectEnd={onConnectEnd}
      onKeyDown={onKeyDown}
      nodesConnectable={editing !== undefined}
      nodesDraggable={false}
      edgesFocusable={false}
      connectOnClick={false}
      zoomOnDoubleClick={false}
      deleteKeyCode={null}
      selectionKeyCode={null}
      multiSelectionKeyCode={null}
      onlyRenderVisibleElements={cards.length > MANY}
      minZoom={0.1}
      maxZoom={1.6}
    >
      <Background gap={20} size={1.4} />
      <Controls showInteractive={false} position="bottom-right" orientation="horizontal" />

      <Panel position="bottom-left">
        <Legend cards={cards} />
      </Panel>
    </ReactFlow>
  );
}

import type { Finding, Way } from "../api/types";
import type { Look } from "../ui";

/** One box on the canvas: a node of a flow, or a party on the map. */
export interface Card {
  id: string;
  title: string;
  look: Look;
  summary: string;
  ways: CardWay[];
  findings: Finding[];
  /** What the project's files say of it. */
  settings?: unknown;
  /** Nothing leads to it: it is where a flow or the map begins. */
  isEntry?: boolean;
  /** The executions that ended here unfinished, by their status. */
  dropped?: { byStatus: [string, number][]; count: number; share: number };
}

export interface CardWay extends Way {
  /** It stands under the System divider. */
  isSystem: boolean;
  taken?: { count: number; share: number };
}

/** Names one way out of one card. */
export const wayId = (card: string, label: string) => JSON.stringify([card, label]);

// Sizes are known before anything is drawn, so that a large flow is laid out without rendering it. They match
// canvas.css.
export const HEAD = 40;
const SUMMARY_LINE = 17;
const LETTERS_A_LINE = 32;
const GAP = 8;
const WAY = 26;
const DIVIDER = 18;

export interface Shape {
  width: number;
  height: number;
  summaryLines: number;
  /** The height of each way's handle, in the order of `ways`. */
  handles: number[];
}

export function shapeOf({ summary, ways, isEntry }: Card): Shape {
  const summaryLines = Math.min(2, Math.ceil(summary.length / LETTERS_A_LINE));
  const top = HEAD + (summaryLines && summaryLines * SUMMARY_LINE + GAP);
  const handles = ways.map((way, index) => top + index * WAY + WAY / 2 + (way.isSystem ? DIVIDER : 0));
  const divider = ways.some((way) => way.isSystem) ? DIVIDER : 0;
  const height = top + ways.length * WAY + divider + (ways.length && 4);
  return { width: isEntry && ways.length === 1 ? 104 : 224, height, summaryLines, handles };
}

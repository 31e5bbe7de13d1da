import type { Edge, EdgeProps, XYPosition } from "@xyflow/react";
import { memo } from "react";

import type { Sort } from "../api/types";
import { sortLooks } from "../ui/looks";

interface Line {
  route: XYPosition[];
  sort: Sort;
  confirmed: boolean;
  isTaken?: boolean;
}

export type WireType = Edge<{ line: Line }, "wire">;

const CORNER = 10;
/** Browsers work out every dash of a line for each frame, in view or not, so a longer wire has only its colour. */
const LONG = 2500;

function towards(from: XYPosition, to: XYPosition) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const part = length && Math.min(CORNER, length / 2) / length;
  return `${from.x + (to.x - from.x) * part} ${from.y + (to.y - from.y) * part}`;
}

function rounded(route: XYPosition[]) {
  const pieces = route.map((point, index) => {
    const [before, after] = [route[index - 1], route[index + 1]];
    if (!before) return `M${point.x} ${point.y}`;
    if (!after) return `L${point.x - 4} ${point.y}`;
    return `L${towards(point, before)}Q${point.x} ${point.y} ${towards(point, after)}`;
  });
  return pieces.join("");
}

/** A transition. Its sort shows in its dashes as well as its colour, and a confirmation as a gate across it. */
export function Stroke({ route, sort, confirmed, isTaken }: Line) {
  const [first, last] = [route.at(0), route.at(-1)];
  if (!first || !last) return null;
  const path = rounded(route);
  return (
    <g
      className="wire"
      data-tone={sortLooks[sort].tone}
      data-sort={sort}
      data-long={Math.hypot(last.x - first.x, last.y - first.y) > LONG || undefined}
      data-confirmed={confirmed || undefined}
      data-taken={isTaken || undefined}
    >
      {isTaken && <path className="wire-halo" d={path} />}
      <path className="wire-line" d={path} />
      <path className="wire-head" d={`M${last.x - 1} ${last.y}l-7 -4v8z`} />
      {confirmed && <path className="wire-gate" d={`M${first.x + 9} ${first.y}l7 -7 7 7 -7 7z`} />}
    </g>
  );
}

export const Wire = memo(function Wire({ data }: EdgeProps<WireType>) {
  return data && <Stroke {...data.line} />;
});

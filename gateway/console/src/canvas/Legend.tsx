import type { Sort } from "../api/types";
import { sortLooks } from "../ui/looks";
import type { Card } from "./card";
import { Stroke } from "./Wire";

const route = [
  { x: 0, y: 8 },
  { x: 36, y: 8 },
];

/** Explains the sorts of wire that these cards have. */
export function Legend({ cards }: { cards: Card[] }) {
  const ways = cards.flatMap((card) => card.ways);
  const sorts = (Object.keys(sortLooks) as Sort[]).filter((sort) => ways.some((way) => way.sort === sort));
  const entries = sorts.map((sort) => ({ label: sortLooks[sort].label, sort, confirmed: false }));
  if (ways.some((way) => way.confirmed)) entries.push({ label: "Confirmed", sort: "fixed", confirmed: true });
  return (
    <ul className="legend wide-only" aria-label="Sorts of transition">
      {entries.map(({ label, ...line }) => (
        <li key={label}>
          <svg width="36" height="16" aria-hidden>
            <Stroke route={route} {...line} />
          </svg>
          {label}
        </li>
      ))}
    </ul>
  );
}

import type { Schemas } from "../api/types";
import "./trace.css";

/** The history as models see it. */
export function History({ lines }: { lines: Schemas["HistoryLine"][] }) {
  if (!lines.length) return <p className="muted">Empty</p>;
  return (
    <ol className="history">
      {lines.map(({ source, text }, index) => (
        <li key={index}>
          <span className="muted">{source}</span>
          <span className="prose">{text}</span>
        </li>
      ))}
    </ol>
  );
}

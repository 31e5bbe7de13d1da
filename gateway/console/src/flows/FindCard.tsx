import { useId, useState } from "react";

import type { Card } from "../canvas/card";

/** Selects a card by its name, however far out of view it is. */
export function FindCard({ cards, onSelect }: { cards: Card[]; onSelect: (card: string) => void }) {
  const [text, setText] = useState("");
  const list = useId();
  const wanted = text.trim().toLowerCase();
  const matches = cards.filter((card) => card.title.toLowerCase().includes(wanted));
  return (
    <form
      className="find wide-only"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        const best = matches.find((card) => card.title.toLowerCase() === wanted) ?? matches[0];
        if (best) onSelect(best.id);
      }}
    >
      <input
        aria-label="Find a node"
        placeholder="Find a node"
        list={list}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <datalist id={list}>
        {matches.slice(0, 20).map((card) => (
          <option key={card.id} value={card.title} />
        ))}
      </datalist>
    </form>
  );
}

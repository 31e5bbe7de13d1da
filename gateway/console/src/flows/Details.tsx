import { CircleAlert, ShieldCheck, X } from "lucide-react";
import { type ReactNode, useState } from "react";

import type { Finding } from "../api/types";
import type { Card } from "../canvas/card";
import { Badge, Button, Data, Dialog, Glyph, IconButton, Notice, Pairs, Section, Worded } from "../ui";
import { count, plural, words } from "../ui/format";
import { sortLooks } from "../ui/looks";

export function Findings({ findings }: { findings: Finding[] }) {
  return findings.map(({ code, severity, message, help, place }, index) => (
    <Notice key={index} tone={severity === "error" ? "red" : "amber"} icon={CircleAlert}>
      <p>
        <Worded text={message} />
      </p>
      <p className="muted">
        <Worded text={help} />
      </p>
      <code className="muted">
        {code} · {place}
      </code>
    </Notice>
  ));
}

/** The findings that have no card to show on. */
export function ProjectFindings({ findings }: { findings: Finding[] }) {
  const [isOpen, setOpen] = useState(false);
  if (!findings.length) return null;
  return (
    <>
      <Button icon={CircleAlert} onClick={() => setOpen(true)}>
        {plural(findings.length, "finding")}
      </Button>
      {isOpen && (
        <Dialog title="Findings in the project" onClose={() => setOpen(false)}>
          <Findings findings={findings} />
        </Dialog>
      )}
    </>
  );
}

interface Props {
  card: Card;
  cards: Card[];
  onSelect: (card: string | undefined) => void;
  children?: ReactNode;
}

/** All that a card has no room for. Its links walk the graph without a mouse. */
export function Details({ card, cards, onSelect, children }: Props) {
  return (
    <aside
      className="details pane"
      aria-label="Details"
      onKeyDown={({ key }) => {
        if (key === "Escape") onSelect(undefined);
      }}
    >
      <div className="bar">
        <Glyph {...card.look} />
        <h2 className="grow clip">{card.title}</h2>
        <IconButton icon={X} label="Close details" onClick={() => onSelect(undefined)} />
      </div>
      <div className="scroll stack" tabIndex={0}>
        {card.summary && <p className="prose">{card.summary}</p>}
        {children}
        <Findings findings={card.findings} />
        {card.ways.length > 0 && (
          <Section title="Ways out">
            {card.ways.map((way, index) => {
              const target = cards.find((card) => card.id === way.to);
              return (
                <div className="details-way" key={index}>
                  <Glyph {...sortLooks[way.sort]} />
                  <div className="grow">
                    {way.caption} →{" "}
                    {target ? (
                      <button className="link" onClick={() => onSelect(target.id)}>
                        {target.title}
                      </button>
                    ) : (
                      <Badge tone="red">unwired</Badge>
                    )}
                    {way.detail && <p className="muted prose">{way.detail}</p>}
                    {way.confirmed && (
                      <Badge tone="amber" icon={ShieldCheck}>
                        Needs confirmation
                      </Badge>
                    )}
                  </div>
                </div>
              );
            })}
          </Section>
        )}
        {card.dropped && (
          <Section title="Dropped out here">
            <Pairs pairs={card.dropped.byStatus.map(([status, number]) => [words(status), count(number)])} />
          </Section>
        )}
        {card.settings != null && (
          <details>
            <summary className="eyebrow">Definition</summary>
            <Data value={card.settings} />
          </details>
        )}
      </div>
    </aside>
  );
}

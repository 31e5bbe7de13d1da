import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { CircleAlert, LogOut, ShieldCheck } from "lucide-react";
import { Fragment, memo } from "react";

import { Badge, Glyph } from "../ui";
import { count, percent, plural } from "../ui/format";
import { sortLooks } from "../ui/looks";
import { type Card, type CardWay, type Shape } from "./card";

export type CardNodeType = Node<{ card: Card; shape: Shape; unwired: string[]; isCurrent: boolean }, "card">;

export const CardNode = memo(function CardNode({ data, isConnectable }: NodeProps<CardNodeType>) {
  const { card, shape, unwired, isCurrent } = data;
  const firstSystem = card.ways.find((way) => way.isSystem);
  const hasError = card.findings.some((finding) => finding.severity === "error");
  return (
    <div
      className="card"
      data-tone={card.look.tone}
      data-current={isCurrent || undefined}
      data-broken={hasError || undefined}
    >
      <div className="card-head">
        {!card.isEntry && (
          <Handle
            type="target"
            position={Position.Left}
            isConnectable={isConnectable}
            isConnectableStart={false}
          />
        )}
        <Glyph {...card.look} />
        <strong className="grow clip" title={card.title}>
          {card.title}
        </strong>
        <span className="card-kind">{card.look.label}</span>
      </div>
      {shape.summaryLines > 0 && (
        <p className="card-summary" data-lines={shape.summaryLines}>
          {card.summary}
        </p>
      )}
      {card.ways.map((way) => (
        <Fragment key={way.label}>
          {way === firstSystem && <div className="card-divider">System</div>}
          <WayRow way={way} isUnwired={unwired.includes(way.label)} isConnectable={isConnectable} />
        </Fragment>
      ))}
      <div className="card-flags">
        {card.dropped && (
          <Badge tone="red" icon={LogOut}>
            {count(card.dropped.count)} dropped out · {percent(card.dropped.share)}
          </Badge>
        )}
        {card.findings.length > 0 && (
          <Badge tone={hasError ? "red" : "amber"} icon={CircleAlert}>
            {plural(card.findings.length, "finding")}
          </Badge>
        )}
      </div>
    </div>
  );
});

function WayRow({
  way,
  isUnwired,
  isConnectable,
}: {
  way: CardWay;
  isUnwired: boolean;
  isConnectable: boolean;
}) {
  const { icon: Icon, tone, label } = sortLooks[way.sort];
  return (
    <div
      className="card-way"
      data-tone={tone}
      data-way={way.label}
      data-unwired={isUnwired || undefined}
      title={way.detail ?? undefined}
    >
      {way.taken && <span className="card-share" style={{ scale: `${way.taken.share} 1` }} />}
      <Icon role="img" aria-hidden={false} aria-label={label} />
      <span className="grow clip">
        {way.caption}
        {way.inherited && <span className="muted"> → {way.to}</span>}
      </span>
      {way.confirmed && (
        <ShieldCheck className="card-gate" role="img" aria-hidden={false} aria-label="Needs confirmation" />
      )}
      {isUnwired && <Badge tone="red">unwired</Badge>}
      {way.taken && (
        <span className="card-count">
          {count(way.taken.count)}
          {way.taken.count > 0 && <span className="muted"> · {percent(way.taken.share)}</span>}
        </span>
      )}
      <Handle type="source" id={way.label} position={Position.Right} isConnectable={isConnectable} />
    </div>
  );
}

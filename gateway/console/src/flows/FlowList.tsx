import { Waypoints } from "lucide-react";
import type { ReactNode } from "react";

import type { Blueprint, Flow } from "../api/types";
import { Badge } from "../ui";
import { partyLooks } from "../ui/looks";

interface Props {
  blueprint: Blueprint;
  /** The flow that is shown. Without one it is the map. */
  shown: string | undefined;
  onShow: (flow: string | undefined) => void;
  children?: ReactNode;
}

/** The map and every flow, to choose from. */
export function FlowList({ blueprint, shown, onShow, children }: Props) {
  const entry = (flow: Flow) => {
    const Icon = partyLooks[flow.is_tool_flow ? "tool_flow" : "flow"].icon;
    const findings = [...flow.findings, ...flow.nodes.flatMap((node) => node.findings)];
    const tone = findings.some((finding) => finding.severity === "error") ? "red" : "amber";
    return (
      <button key={flow.name} aria-current={flow.name === shown} onClick={() => onShow(flow.name)}>
        <Icon />
        <span className="grow clip">{flow.name}</span>
        {findings.length > 0 && <Badge tone={tone}>{findings.length}</Badge>}
      </button>
    );
  };
  const groups = Map.groupBy(
    blueprint.flows.toSorted((one, other) => Number(one.is_tool_flow) - Number(other.is_tool_flow)),
    (flow) => (flow.is_tool_flow ? "Tool flows" : "Flows"),
  );
  return (
    <nav className="flow-list" aria-label="Flows">
      <button aria-current={shown === undefined} onClick={() => onShow(undefined)}>
        <Waypoints />
        <span className="grow">Map</span>
      </button>
      {[...groups].flatMap(([title, flows]) => [
        <p className="eyebrow wide-only" key={` ${title}`}>
          {title}
        </p>,
        ...flows.map(entry),
      ])}
      {children}
    </nav>
  );
}

import {
  ArrowRight,
  ArrowRightLeft,
  CircleAlert,
  Flag,
  Headset,
  MessageSquare,
  Play,
  Power,
  Route,
  ShieldCheck,
  Sparkles,
  UserRound,
  Wrench,
  Zap,
} from "lucide-react";
import type { ReactNode } from "react";

import type { Schemas } from "../api/types";
import { Badge, type Look, type Tone, Worded } from "../ui";
import { words } from "../ui/format";

const purposes: Record<Schemas["Purpose"], string> = {
  agent: "",
  fill: "for an exit’s data",
  opening: "where the message belongs",
  route: "where the message belongs",
  repair: "what the answer means",
  summary: "for a summary",
};

const causeTones: Partial<Record<Schemas["Cause"], Tone>> = {
  model: "violet",
  selector: "teal",
  router: "green",
  tool: "blue",
};

const failures: Record<Schemas["ModelFailure"], ReactNode> = {
  not_configured: <Badge tone="amber">no model is configured</Badge>,
  no_usable_answer: <Badge tone="red">no usable answer</Badge>,
};

/** A branch's arms have no names, and the engine's `if_2` is written nowhere in the project. */
function way(label: string) {
  const [, arm, declined] = /^if_(\d+)(\.on_decline)?$/.exec(label) ?? [];
  return arm ? `its condition ${arm}${declined ? ", declined," : ""}` : <code>{label}</code>;
}

const why = (cause: Schemas["Cause"]) =>
  cause !== "fixed" && <Badge tone={causeTones[cause] ?? "slate"}>by {cause}</Badge>;

/** One happening, as a line of a timeline. */
export function describe(what: Schemas["Happening"]): Omit<Look, "label"> & { line: ReactNode } {
  switch (what.kind) {
    case "message": {
      const icon = { customer: UserRound, assistant: MessageSquare, operator: Headset }[what.role];
      return {
        icon,
        tone: "slate",
        line: (
          <>
            <span className="muted">{what.operator ?? what.role}:</span> {what.text}
          </>
        ),
      };
    }
    case "event":
      return {
        icon: Zap,
        tone: "accent",
        line: (
          <>
            Event <b>{what.name}</b>
          </>
        ),
      };
    case "operator":
      return {
        icon: Headset,
        tone: "amber",
        line: (
          <>
            <b>{what.name ?? "Operator"}</b>: {words(what.action)}
          </>
        ),
      };
    case "began":
      return {
        icon: Play,
        tone: "blue",
        line: (
          <>
            Flow <b>{what.flow}</b> begins at <b>{what.node}</b>
          </>
        ),
      };
    case "took":
      return {
        icon: ArrowRight,
        tone: "blue",
        line: (
          <>
            <b>{what.node}</b> takes {way(what.exit)} to <b>{what.to}</b> {why(what.by)}
          </>
        ),
      };
    case "ended": {
      const tone = what.status === "completed" ? "green" : "red";
      const outcome = what.outcome ? `: ${what.outcome}` : "";
      return {
        icon: Flag,
        tone,
        line: (
          <>
            Flow <b>{what.flow}</b> ends at <b>{what.node}</b>{" "}
            <Badge tone={tone}>
              {words(what.status)}
              {outcome}
            </Badge>
          </>
        ),
      };
    }
    case "handoff": {
      const hop = what.hop != null && <Badge tone="accent">hop {what.hop}</Badge>;
      return {
        icon: ArrowRightLeft,
        tone: "accent",
        line: (
          <>
            Handoff from <b>{what.from.name}</b> to <b>{what.to.name}</b> {hop} {why(what.by)}
          </>
        ),
      };
    }
    case "handover": {
      const { queue, note } = what.handover;
      return {
        icon: Headset,
        tone: "amber",
        line: (
          <>
            Waits for a person
            {queue && (
              <>
                {" "}
                in <b>{queue}</b>
              </>
            )}
            {note && `: ${note}`}
          </>
        ),
      };
    }
    case "gate":
      return {
        icon: ShieldCheck,
        tone: "amber",
        line: `Confirmation ${what.gate.id} asks the ${what.gate.by}: ${what.gate.text}`,
      };
    case "gate_settled":
      return {
        icon: ShieldCheck,
        tone: what.approved ? "green" : "red",
        line: `Confirmation ${what.id} is ${what.approved ? "" : "not "}approved`,
      };
    case "model": {
      const failure = what.failure && failures[what.failure];
      return {
        icon: Sparkles,
        tone: "violet",
        line: (
          <>
            <b>{what.agent}</b> asks the model {purposes[what.purpose]} {failure}
          </>
        ),
      };
    }
    case "router":
      return {
        icon: Route,
        tone: "green",
        line: (
          <>
            The router guesses <b>{what.best ?? "nothing"}</b>, and is {what.sure ? "" : "not "}sure
          </>
        ),
      };
    case "tool":
      return {
        icon: Wrench,
        tone: "teal",
        line: (
          <>
            Tool <b>{what.tool}</b> {what.error != null && <Badge tone="red">failed</Badge>}
          </>
        ),
      };
    case "problem":
      return { icon: CircleAlert, tone: "red", line: <Worded text={what.message} /> };
    case "session_ended":
      return { icon: Power, tone: "slate", line: "The session ends" };
  }
}

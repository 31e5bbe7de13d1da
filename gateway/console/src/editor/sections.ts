import { Cpu, Settings, Variable, Wrench } from "lucide-react";

import type { Look } from "../ui";
import { partyLooks } from "../ui/looks";
import { type Data, valueAt } from "./project";

export type Noun = "flow" | "tool flow" | "agent" | "tool" | "variable" | "model";

interface Part {
  /** The top-level key that holds it. */
  section: string;
  look: Look;
  blank: Data;
}

/** The parts of a project that have a list and a form of their own. */
export const parts: Record<Noun, Part> = {
  flow: { section: "flows", look: partyLooks.flow, blank: { start: "" } },
  "tool flow": { section: "flows", look: partyLooks.tool_flow, blank: { kind: "tool", start: "" } },
  agent: { section: "agents", look: partyLooks.agent, blank: {} },
  tool: { section: "tools", look: { icon: Wrench, tone: "teal", label: "Tool" }, blank: {} },
  variable: {
    section: "variables",
    look: { icon: Variable, tone: "slate", label: "Variable" },
    blank: { type: "string" },
  },
  model: { section: "models", look: { icon: Cpu, tone: "slate", label: "Model" }, blank: {} },
};

export const SECTIONS = [...new Set(Object.values(parts).map((part) => part.section))];

export const settingsLook: Look = { icon: Settings, tone: "slate", label: "Project" };

const SETTINGS: Record<string, string> = { transfer: "transfer_node", route_to_flow: "route_to_flow_tool" };

/** Whether the project's `editor` settings keep a kind of node or tool out of the menus. */
export const isHidden = (definition: unknown, kind: string) =>
  valueAt(definition, ["editor", SETTINGS[kind] ?? ""]) === false;

/** The kinds of tool, by their key. */
export const toolKinds: Record<string, string> = {
  http: "HTTP request",
  route_to_flow: "Route to Flow",
  run_flow: "Execute Tool Flow",
  mcp: "MCP server",
  call_control: "Call control",
  native: "Native function",
};

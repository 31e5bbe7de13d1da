import {
  ArrowRight,
  ArrowRightLeft,
  Bot,
  CircleQuestionMark,
  Clock,
  Cog,
  CornerDownLeft,
  Flag,
  Funnel,
  Headset,
  MessageCircleQuestionMark,
  MessageSquare,
  Reply,
  Sparkles,
  Split,
  TriangleAlert,
  Variable,
  Workflow,
  Wrench,
  Zap,
} from "lucide-react";

import type { NodeKind, PartyKind, Sort } from "../api/types";
import type { Look } from ".";

export const nodeLooks: Record<NodeKind, Look> = {
  say: { icon: MessageSquare, tone: "blue", label: "Say" },
  ask: { icon: MessageCircleQuestionMark, tone: "blue", label: "Ask" },
  set: { icon: Variable, tone: "slate", label: "Set" },
  branch: { icon: Split, tone: "teal", label: "Branch" },
  call: { icon: Wrench, tone: "teal", label: "Call" },
  agent: { icon: Sparkles, tone: "violet", label: "Agent" },
  run: { icon: Workflow, tone: "teal", label: "Run" },
  wait: { icon: Clock, tone: "slate", label: "Wait" },
  handover: { icon: Headset, tone: "amber", label: "Handover" },
  transfer: { icon: ArrowRightLeft, tone: "violet", label: "Transfer" },
  result: { icon: CornerDownLeft, tone: "green", label: "Result" },
  end: { icon: Flag, tone: "green", label: "End" },
};

/** A draft's node that has no kind yet. */
export const unknownLook: Look = { icon: CircleQuestionMark, tone: "red", label: "No kind" };

export const partyLooks: Record<PartyKind, Look> = {
  entry: { icon: Zap, tone: "accent", label: "Entry" },
  agent: { icon: Bot, tone: "violet", label: "Agent" },
  flow: { icon: Workflow, tone: "blue", label: "Flow" },
  tool_flow: { icon: Cog, tone: "teal", label: "Tool flow" },
  human: { icon: Headset, tone: "amber", label: "People" },
};

export const sortLooks: Record<Sort, Look> = {
  ai: { icon: Sparkles, tone: "violet", label: "AI" },
  selector: { icon: Funnel, tone: "teal", label: "Selector" },
  fixed: { icon: ArrowRight, tone: "slate", label: "Fixed" },
  tool: { icon: Wrench, tone: "blue", label: "Tool" },
  response: { icon: Reply, tone: "green", label: "Response" },
  error: { icon: TriangleAlert, tone: "red", label: "System" },
};

import { Inbox, type LucideIcon, MessagesSquare, PencilRuler, Workflow } from "lucide-react";
import { type ComponentType, lazy } from "react";

import type { Session } from "../api/types";
import { ConversationsView } from "../conversations/ConversationsView";
import { InboxView } from "../conversations/InboxView";

export interface ViewProps {
  session: Session;
  /** What the address names within the view: a flow, or a conversation. */
  item?: string;
}

interface View {
  path: string;
  label: string;
  icon: LucideIcon;
  component: ComponentType<ViewProps>;
  /** Whether to offer it. The gateway decides for itself what a key reaches. */
  isFor: (session: Session) => boolean;
}

const hasFullKey = (session: Session) => !session.operator;

// Operators never load the canvas.
const FlowsView = lazy(async () => ({ default: (await import("../flows/FlowsView")).FlowsView }));
const EditorView = lazy(async () => ({ default: (await import("../editor/EditorView")).EditorView }));

export const views: View[] = [
  { path: "flows", label: "Flows", icon: Workflow, component: FlowsView, isFor: hasFullKey },
  {
    path: "editor",
    label: "Editor",
    icon: PencilRuler,
    component: EditorView,
    isFor: (session) => !!session.edited_folder,
  },
  {
    path: "conversations",
    label: "Conversations",
    icon: MessagesSquare,
    component: ConversationsView,
    isFor: hasFullKey,
  },
  { path: "inbox", label: "Inbox", icon: Inbox, component: InboxView, isFor: () => true },
];

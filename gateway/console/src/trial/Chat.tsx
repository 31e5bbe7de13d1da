import { FastForward, Headset, MessageCircle } from "lucide-react";
import { useState } from "react";

import type { Schemas } from "../api/types";
import { Approvals } from "../chat/Approval";
import { Bubble } from "../chat/Bubble";
import { Composer } from "../chat/Composer";
import { Button, Empty, Failure, Notice, Switch } from "../ui";
import { HeldCall, valueOf } from "./HeldCall";
import type { Trial } from "./trial";

const parts = {
  Customer: { label: "Write as the customer", action: (text: string) => ({ kind: "write", text }) },
  Operator: { label: "Write as an operator", action: (text: string) => ({ kind: "say", text }) },
  Event: {
    label: "An event’s name, then any JSON",
    action(text: string) {
      const [, name = "", data] = /^\s*(\S+)\s*(.*)$/s.exec(text) ?? [];
      return { kind: "event", name, data: data ? valueOf(data) : undefined };
    },
  },
} satisfies Record<string, { label: string; action: (text: string) => Schemas["TrialAction"] }>;

type Part = keyof typeof parts;

/** The trial's messages, and all that the person can do next. */
export function Chat({ trial }: { trial: Trial }) {
  const { state, preview, act, send } = trial;
  const [part, setPart] = useState<Part>("Customer");
  const messages = state?.messages ?? [];
  const menu = messages.findLast((message) => message.role === "customer" || message.buttons.length);
  return (
    <>
      {/* A reversed column stays at its end as it grows. */}
      <div className="trial-log scroll grow" role="log" aria-label="Messages" tabIndex={0}>
        {messages.length === 0 && (
          <Empty icon={MessageCircle} title="Say something">
            This conversation is yours alone. It reaches no channel, inbox or figure.
          </Empty>
        )}
        <div>
          {messages.map((message) => (
            <Bubble
              key={message.seq}
              message={message}
              viewer="customer"
              onPress={message === menu ? (id) => act({ kind: "press", id, of: message.seq }) : undefined}
            />
          ))}
          {preview && <Bubble message={{ role: "assistant", text: preview }} viewer="customer" />}
        </div>
      </div>
      <div className="chat-foot stack">
        {state?.held.map((call) => (
          <HeldCall
            key={call.id}
            call={call}
            onSettle={(verdict) => act({ kind: "settle_call", id: call.id, verdict })}
          />
        ))}
        <Approvals
          gates={state?.conversation.gates ?? []}
          onSettle={(gate, approved) => act({ kind: "settle_gate", gate, approved })}
        />
        {state?.conversation.handover && (
          <Notice tone="amber" icon={Headset}>
            <div className="row">
              <span className="grow">A person has the conversation.</span>
              <Button onClick={() => act({ kind: "release" })}>Release</Button>
            </div>
          </Notice>
        )}
        <Failure error={trial.error} />
        <div className="row">
          <Switch label="Your part" options={Object.keys(parts) as Part[]} value={part} onChange={setPart} />
          <span className="grow" />
          <Button
            variant="quiet"
            icon={FastForward}
            title="Moves the clock to the next timer"
            onClick={() => act({ kind: "skip_wait" })}
          >
            Skip wait
          </Button>
        </div>
        <Composer label={parts[part].label} autoFocus onSend={(text) => send(parts[part].action(text))} />
      </div>
    </>
  );
}

import { SendHorizontal } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";

import { randomId } from "../api/stream";
import { IconButton } from "../ui";

interface Props {
  label: string;
  /** `id` stays the same when the same text is sent again after a failure. */
  onSend: (text: string, id: string) => Promise<unknown>;
  autoFocus?: boolean;
}

/** A field for one message. Messages leave in order, and a text that could not be sent comes back. */
export function Composer({ label, onSend, autoFocus }: Props) {
  const [text, setText] = useState("");
  const failed = useRef<{ text: string; id: string }>(undefined);
  const sending = useRef<Promise<unknown>>(Promise.resolve());

  function send() {
    if (!text.trim()) return;
    const id = failed.current?.text === text ? failed.current.id : randomId();
    failed.current = undefined;
    setText("");
    sending.current = sending.current
      .then(() => onSend(text, id))
      .catch(() => {
        failed.current = { text, id };
        setText((typed) => (typed ? `${text}\n${typed}` : text));
      });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  }

  return (
    <div className="composer">
      <textarea
        rows={1}
        dir="auto"
        aria-label={label}
        placeholder={label}
        autoFocus={autoFocus}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <IconButton icon={SendHorizontal} variant="primary" label="Send" onClick={send} />
    </div>
  );
}

import type { Message } from "../api/types";
import { moment } from "../ui/format";
import "./chat.css";

interface Props {
  message: Pick<Message, "role" | "text"> & Partial<Message>;
  /** Whose messages stand on the right. */
  viewer: "customer" | "business";
  /** Makes the message's buttons pressable. */
  onPress?: (button: string) => void;
}

export function Bubble({ message: { role, text, operator, at, buttons = [] }, viewer, onPress }: Props) {
  const isOwn = (role === "customer") === (viewer === "customer");
  const showsSender = viewer === "business" || role === "operator";
  return (
    <div className="message" data-own={isOwn || undefined} data-role={role}>
      <p className={showsSender ? "message-sender" : "unseen"}>
        {operator ?? { customer: "Customer", assistant: "Assistant", operator: "Operator" }[role]}
        {at && viewer === "business" && <time dateTime={at}> · {moment(at)}</time>}
      </p>
      <p className="bubble prose" dir="auto">
        {text || <i>No text</i>}
      </p>
      {buttons.length > 0 && (
        <div className="row wrap">
          {buttons.map(({ id, label }, index) => (
            <button key={index} className="choice" disabled={!onPress} onClick={() => onPress?.(id)}>
              {label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

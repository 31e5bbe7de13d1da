import { Hand } from "lucide-react";
import { useState } from "react";

import type { Schemas } from "../api/types";
import { Button, Data, Notice } from "../ui";

/** JSON, or else the text itself. */
export function valueOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

interface Props {
  call: Schemas["HeldCall"];
  onSettle: (verdict: Schemas["Verdict"]) => void;
}

/** Asks before a tool that is not idempotent runs. */
export function HeldCall({ call, onSettle }: Props) {
  const [result, setResult] = useState("{}");
  return (
    <Notice tone="amber" icon={Hand} role="group" aria-label={`Call of ${call.tool}`}>
      <p role="alert">
        <strong>Run {call.tool} for real?</strong> It is not idempotent, so it may change something.
      </p>
      {call.args != null && <Data value={JSON.stringify(call.args)} />}
      <div className="row">
        <Button variant="primary" onClick={() => onSettle("run")}>
          Run it
        </Button>
        <Button onClick={() => onSettle("refuse")}>Make it fail</Button>
      </div>
      <div className="row">
        <Button onClick={() => onSettle({ pretend: valueOf(result) })}>Pretend it returns</Button>
        <input
          className="grow"
          aria-label="Pretended result"
          value={result}
          onChange={(event) => setResult(event.target.value)}
        />
      </div>
    </Notice>
  );
}

import { Standing, Variables } from "../conversations/Standing";
import { History } from "../trace/History";
import { Section } from "../ui";
import type { Trial } from "./trial";

/** What the session holds, under the canvas. */
export function TrialState({ trial: { state } }: { trial: Trial }) {
  return (
    <div className="trial-state wide-only">
      {state && (
        <>
          <Section title="Session">
            <Standing conversation={state.conversation} maxHops={state.max_transfers} />
          </Section>
          <Section title="Variables">
            <div className="scroll" tabIndex={0}>
              <Variables conversation={state.conversation} />
            </div>
          </Section>
          <Section title={`History window · ${state.history.length} of ${state.max_history}`}>
            <div className="scroll trial-history" tabIndex={0}>
              <History lines={state.history} />
            </div>
          </Section>
        </>
      )}
    </div>
  );
}

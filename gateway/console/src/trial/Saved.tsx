import { CircleAlert, CircleCheck } from "lucide-react";

import type { Schemas } from "../api/types";
import { Button, Data, Dialog, Notice } from "../ui";
import { download } from "../ui/download";

export function Saved({ saved, onClose }: { saved: Schemas["SavedScenario"]; onClose: () => void }) {
  const { file, yaml, unwritten, failure } = saved;
  const isWell = !unwritten && !failure;
  return (
    <Dialog title="Scenario" onClose={onClose}>
      <Notice tone={isWell ? "green" : "amber"} icon={isWell ? CircleCheck : CircleAlert}>
        <p>
          {unwritten ? (
            `It could not be written beside the project: ${unwritten}.`
          ) : (
            <>
              Saved as <code>{file}</code>.
            </>
          )}{" "}
          {failure ? "It does not pass as it is:" : "It passes."}
        </p>
        {failure && <Data value={failure} />}
      </Notice>
      <Data value={yaml} />
      <Button onClick={() => download(file, yaml)}>Download</Button>
    </Dialog>
  );
}

import { useQuery } from "@tanstack/react-query";

import { api, body } from "../api/client";
import type { Schemas } from "../api/types";
import { Data, Dialog, Pending, Section } from "../ui";
import { History } from "./History";
import type { Traced } from "./turns";

interface Props {
  traced: Traced;
  call: Schemas["ModelCall"];
  onClose: () => void;
}

/** What a model was shown, and what it answered. */
export function RequestDialog({ traced, call: { agent, step, index, answer }, onClose }: Props) {
  const query = { ...traced, step, index };
  const { data: request, error } = useQuery({
    queryKey: ["request", query],
    queryFn: () => body(api.GET("/console/api/request", { params: { query } })),
    gcTime: 0,
  });
  const text = (title: string, text: string | null | undefined) =>
    text && (
      <Section title={title}>
        <p className="prose">{text}</p>
      </Section>
    );
  return (
    <Dialog title={`What the model saw at ${agent}`} onClose={onClose}>
      {request ? (
        <>
          {text("Model", request.model)}
          {text("Goal", request.goal)}
          {text("Instructions", request.instructions)}
          {text("Summary", request.summary)}
          <Section title="History">
            <History lines={request.history} />
          </Section>
          {text("Page", request.page)}
          <Offers title="Outcomes" offers={request.exits} />
          <Offers title="Tools" offers={request.tools} />
          <Offers title="Variables" offers={request.fills} />
          <Offers title="Routes" offers={request.routes} />
          {answer.length > 0 && (
            <Section title="Its answer">
              <History lines={answer} />
            </Section>
          )}
        </>
      ) : (
        <Pending error={error} />
      )}
    </Dialog>
  );
}

function Offers({ title, offers }: { title: string; offers: Schemas["Offered"][] }) {
  if (!offers.length) return null;
  return (
    <Section title={title}>
      {offers.map(({ name, description, schema, examples, value }) => (
        <div className="offer prose" key={name}>
          <b>{name}</b>
          {value != null && ` = ${JSON.stringify(value)}`} <span className="muted">{description}</span>
          {examples.length > 0 && <p className="muted">Such as: {examples.join("; ")}</p>}
          {schema != null && <Data value={JSON.stringify(schema)} />}
        </div>
      ))}
    </Section>
  );
}

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartNoAxesColumn, MessageCircle } from "lucide-react";
import { useEffect, useMemo, useState } from "react";

import { api, body } from "../api/client";
import type { Blueprint, Session } from "../api/types";
import { Canvas } from "../canvas/Canvas";
import { flowCards, mapCards } from "../canvas/cards";
import { go, href } from "../shell/route";
import type { ViewProps } from "../shell/views";
import { useTrial } from "../trial/trial";
import { TrialPanel } from "../trial/TrialPanel";
import { TrialState } from "../trial/TrialState";
import { Button, Failure, Pending } from "../ui";
import { Details, ProjectFindings } from "./Details";
import { FindCard } from "./FindCard";
import { FlowList } from "./FlowList";
import "./flows.css";

const show = (flow: string | undefined) => go("flows", flow);

export function FlowsView({ session, item }: ViewProps) {
  const { data: blueprint, error } = useQuery({
    queryKey: ["blueprint", session.version],
    queryFn: () => body(api.GET("/console/api/blueprint")),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
  return blueprint ? (
    <Flows session={session} blueprint={blueprint} item={item} />
  ) : (
    <Pending error={error} />
  );
}

function Flows({ session, blueprint, item }: { session: Session; blueprint: Blueprint; item?: string }) {
  const flowNamed = (name: string | undefined) => blueprint.flows.find((flow) => flow.name === name);
  const flow = flowNamed(item);

  const [showsFigures, setShowsFigures] = useState(false);
  const counted = useQuery({
    queryKey: ["figures"],
    queryFn: () => body(api.GET("/console/api/figures")),
    enabled: showsFigures,
    refetchInterval: 5000,
  });
  const figures = showsFigures ? counted.data : undefined;
  const cards = useMemo(
    () => (flow ? flowCards(flow, figures) : mapCards(blueprint)),
    [blueprint, flow, figures],
  );

  const [selection, setSelection] = useState<{ flow?: string; card?: string }>({});
  const card = selection.flow === flow?.name ? cards.find((card) => card.id === selection.card) : undefined;
  const select = (card: string | undefined) => setSelection({ flow: flow?.name, card });

  const trial = useTrial("served", (start) => body(api.POST("/console/api/trials", { body: { start } })));
  const { place, traced } = trial;
  const followed = place && href("flows", place.flow);
  useEffect(() => {
    if (followed) location.replace(followed);
  }, [followed]);

  return (
    <div className="flows">
      <FlowList blueprint={blueprint} shown={flow?.name} onShow={show} />
      <div className="stage pane">
        <div className="bar">
          <h1 className="grow clip">{flow?.name ?? "Map"}</h1>
          <ProjectFindings findings={blueprint.findings} />
          <FindCard cards={cards} onSelect={select} />
          {flow && (
            <Button
              icon={ChartNoAxesColumn}
              aria-pressed={showsFigures}
              onClick={() => setShowsFigures(!showsFigures)}
            >
              Figures
            </Button>
          )}
          {session.can_try && (
            <Button
              icon={MessageCircle}
              variant={traced ? undefined : "primary"}
              aria-pressed={traced !== undefined}
              onClick={() => (traced ? trial.end() : trial.begin(undefined))}
            >
              Try it
            </Button>
          )}
        </div>
        <Failure error={counted.error ?? (traced ? null : trial.error)} />
        <Canvas
          key={flow?.name}
          label="Canvas"
          cards={cards}
          selected={card?.id}
          onSelect={select}
          onOpen={(card) => {
            if (!flow && flowNamed(card)) show(card);
          }}
          current={place?.flow === flow?.name ? place?.card : undefined}
          taken={flow && trial.paths.get(flow.name)}
        >
          {card && (
            <Details card={card} cards={cards} onSelect={select}>
              {!flow && flowNamed(card.id) && <Button onClick={() => show(card.id)}>Open the flow</Button>}
            </Details>
          )}
        </Canvas>
        {traced && <TrialState trial={trial} />}
      </div>
      <TrialPanel trial={trial} blueprint={blueprint} />
    </div>
  );
}

import { Plus, Workflow } from "lucide-react";
import { useMemo, useState } from "react";

import type { Flow } from "../api/types";
import { Canvas, type Editing } from "../canvas/Canvas";
import { flowCards, mapCards, START } from "../canvas/cards";
import type { Trial } from "../trial/trial";
import { Button, Empty } from "../ui";
import { useEditor } from "./context";
import { NodeMenu } from "./NodeMenu";
import { type Edit, type Path, remove } from "./project";

interface Props {
  selected: Path;
  trial: Trial;
}

/** A flow's canvas, on which nodes are added, wired and deleted. */
export function FlowStage({ flow, selected, trial }: Props & { flow: Flow }) {
  const { draft, select } = useEditor();
  const cards = useMemo(() => flowCards(flow), [flow]);
  const [menu, setMenu] = useState<{ wire?: (to: string) => Edit }>();
  const own = ["flows", flow.name];

  const editing: Editing = {
    onWire(card, way, to) {
      const node = card === START ? undefined : card;
      const wire = (to: string): Edit => ({ kind: "wire", flow: flow.name, node, way, to });
      if (to === null) setMenu({ wire });
      // A click on a handle ends on its own card. The drawer can wire a node to itself.
      else if (to !== card && to !== START) void draft.edit([wire(to)]);
    },
    onDelete(card) {
      if (card !== START) void draft.edit([remove([...own, "nodes", card])]);
    },
  };
  return (
    <>
      <Canvas
        label="Canvas"
        cards={cards}
        selected={selected[3]?.toString()}
        onSelect={(card) => select(card && card !== START ? [...own, "nodes", card] : own)}
        current={trial.place?.flow === flow.name ? trial.place.card : undefined}
        taken={trial.paths.get(flow.name)}
        editing={editing}
      >
        <Button className="add-node" icon={Plus} onClick={() => setMenu({})}>
          Add node
        </Button>
      </Canvas>
      {menu && <NodeMenu flow={flow} wire={menu.wire} onClose={() => setMenu(undefined)} />}
    </>
  );
}

/** The map of agents and flows, or the first step in a project that has none. */
export function MapStage({ selected, trial }: Props) {
  const { review, select, create } = useEditor();
  const { blueprint } = review;
  const cards = useMemo(() => mapCards(blueprint), [blueprint]);
  if (cards.length === 1) {
    return (
      <div className="first-step">
        <Empty icon={Workflow} title="Build your first flow">
          A flow is a fixed procedure, drawn on the canvas. An agent holds open conversation.
        </Empty>
        <div className="row">
          <Button variant="primary" onClick={() => create({ noun: "flow" })}>
            Create a flow
          </Button>
          <Button onClick={() => create({ noun: "agent" })}>Create an agent</Button>
        </div>
      </div>
    );
  }
  function open(card: string | undefined) {
    const kind = blueprint.parties.find((party) => party.id === card)?.kind;
    if (!card || kind === "entry" || kind === "human") select([]);
    else select([kind === "agent" ? "agents" : "flows", card]);
  }
  return (
    <Canvas
      label="Canvas"
      cards={cards}
      selected={selected[0] === "agents" ? selected[1]?.toString() : undefined}
      onSelect={open}
      current={trial.place?.flow ? undefined : trial.place?.card}
    />
  );
}

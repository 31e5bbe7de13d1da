import { Plus, Waypoints } from "lucide-react";
import { Fragment } from "react";

import { Badge, IconButton } from "../ui";
import { useEditor } from "./context";
import { isWithin, namesAt, type Path } from "./project";
import { type Noun, parts } from "./sections";

/** Every part of the project, to open or to add to. */
export function Outline({ selected }: { selected: Path }) {
  const { review, select, create } = useEditor();

  function namesOf(noun: Noun) {
    if (parts[noun].section !== "flows") return namesAt(review.definition, [parts[noun].section]);
    const flows = review.blueprint.flows.filter((flow) => flow.is_tool_flow === (noun === "tool flow"));
    return flows.map((flow) => flow.name);
  }
  function entry(noun: Noun, name: string) {
    const { section, look } = parts[noun];
    const path = [section, name];
    const problems = review.problems.filter((problem) => isWithin(problem.path, path));
    const tone = problems.some(({ finding }) => finding.severity === "error") ? "red" : "amber";
    return (
      <button key={name} aria-current={isWithin(selected, path)} onClick={() => select(path)}>
        <look.icon />
        <span className="grow clip">{name}</span>
        {problems.length > 0 && <Badge tone={tone}>{problems.length}</Badge>}
      </button>
    );
  }
  return (
    <nav className="flow-list" aria-label="Project">
      <button aria-current={!selected.length} onClick={() => select([])}>
        <Waypoints />
        <span className="grow">Map and settings</span>
      </button>
      {(Object.keys(parts) as Noun[]).map((noun) => (
        <Fragment key={noun}>
          <div className="outline-head">
            <span className="eyebrow grow">{noun}s</span>
            <IconButton icon={Plus} label={`New ${noun}`} onClick={() => create({ noun })} />
          </div>
          {namesOf(noun).map((name) => entry(noun, name))}
        </Fragment>
      ))}
    </nav>
  );
}

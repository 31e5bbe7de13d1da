import { CircleAlert } from "lucide-react";

import { Worded } from "../../ui";
import { useEditor } from "../context";
import { isWithin, type Path } from "../project";

/** The checker's findings at `path` and within it, but for those under the steps that show their own. */
export function Problems({ path, except = [] }: { path: Path; except?: Path }) {
  const problems = useEditor().review.problems.filter(
    (problem) => isWithin(problem.path, path) && !except.includes(problem.path[path.length] ?? -1),
  );
  return problems.map(({ finding }, index) => (
    <details className="problem" data-tone={finding.severity === "error" ? "red" : "amber"} key={index}>
      <summary>
        <CircleAlert />
        <span>
          <Worded text={finding.message} />
        </span>
      </summary>
      <Worded text={finding.help} />
    </details>
  ));
}

import { Download } from "lucide-react";
import { memo, useEffect, useRef, useState } from "react";

import { Badge, IconButton } from "../ui";
import { download } from "../ui/download";
import { useEditor } from "./context";
import { isSame, type Path, type Review } from "./project";

type File = Review["files"][number];

/** The draft's files, read-only, with the lines of what is selected marked. */
export function YamlPane({ selected }: { selected: Path }) {
  const { files } = useEditor().review;
  const key = JSON.stringify(selected);
  const [chosen, setChosen] = useState<{ key: string; name: string }>();
  const linesIn = (file: File) => file.entries.find((entry) => isSame(entry.path, selected));
  const file =
    files.find(({ name }) => chosen?.key === key && chosen.name === name) ?? files.find(linesIn) ?? files[0];
  const { first = 0, last = 0 } = (file && linesIn(file)) ?? {};

  const code = useRef<HTMLPreElement>(null);
  useEffect(() => {
    const line = code.current?.querySelector<HTMLElement>("[data-marked]");
    if (line) code.current?.scrollTo({ top: line.offsetTop - 72 });
  }, [key, first, file?.name]);

  if (!file) return null;
  return (
    <aside className="yaml pane" aria-label="YAML">
      <div className="bar">
        {files.length > 1 ? (
          <select
            className="grow"
            aria-label="File"
            value={file.name}
            onChange={(event) => setChosen({ key, name: event.target.value })}
          >
            {files.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        ) : (
          <code className="grow clip">{file.name}</code>
        )}
        {file.is_changed && <Badge tone="amber">changed</Badge>}
        <IconButton
          icon={Download}
          label={`Download ${file.name}`}
          onClick={() => download(file.name, file.text)}
        />
      </div>
      <pre ref={code} tabIndex={0}>
        {file.text.split(/\r\n?|\n/).map((text, index) => (
          <Line key={index} text={text} isMarked={first <= index + 1 && index + 1 <= last} />
        ))}
      </pre>
    </aside>
  );
}

const Line = memo(function Line({ text, isMarked }: { text: string; isMarked: boolean }) {
  const [, indent, key, rest = ""] = /^([\s-]*)([\w-]+(?=:(?: |$)))?(.*)/s.exec(text) ?? [];
  return (
    <span className="yaml-line" data-marked={isMarked || undefined}>
      {indent}
      <span className="yaml-key">{key}</span>
      <span className={rest.startsWith("#") ? "muted" : undefined}>{rest}</span>
      {"\n"}
    </span>
  );
});

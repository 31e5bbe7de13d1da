import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";

import { api, body } from "../api/client";
import type { Creation } from "./CreateDialog";
import type { Draft } from "./draft";
import type { Format } from "./form/format";
import type { Path, Review } from "./project";

export interface Editor {
  draft: Draft;
  review: Review;
  revision: number;
  format: Format;
  /** Opens a node, an entry of a section, or with `[]` the project's settings. */
  select: (path: Path) => void;
  /** Renames a node or an entry. It stays selected, unless the author has moved on meanwhile. */
  rename: (path: Path, to: string) => Promise<void>;
  /** Asks for the name of something new. */
  create: (creation: Creation) => void;
}

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor() {
  const editor = use(EditorContext);
  if (!editor) throw new Error("This belongs inside the editor.");
  return editor;
}

/** The choices whose values the engine's checker allows at `path`. It is undefined until the checker has answered. */
export function useAllowed<Choice>(path: Path, choices: Choice[], valueOf: (choice: Choice) => unknown) {
  const { review, revision } = useEditor();
  const values = choices.map(valueOf);
  const { data: allowed } = useQuery({
    queryKey: ["offers", revision, path, values],
    async queryFn() {
      const request = { changes: review.changes, path, values };
      const verdicts = await body(api.POST("/console/api/editor/offers", { body: request }));
      return choices.filter((_, index) => verdicts[index]);
    },
    enabled: choices.length > 0,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 10_000,
  });
  return choices.length ? allowed : [];
}

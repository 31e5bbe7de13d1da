import { api, body, queries } from "../api/client";
import type { Schemas } from "../api/types";
import type { Edit, Review } from "./project";

type Changes = Schemas["FileChange"][];

const UNDO_STEPS = 200;

export interface DraftState {
  review?: Review;
  /** Counts the reviews, so that what is derived from one can tell when it is old. */
  revision: number;
  past: Changes[];
  future: Changes[];
  /** The requests that are under way or waiting. */
  pending: number;
  error?: Error;
}

/** The draft of one folder's project. The browser stores it, and all of its tabs share it. */
export class Draft {
  private state: DraftState = { revision: 0, past: [], future: [], pending: 0 };
  private changes: Changes;
  private readonly storedAs: string;
  private readonly listeners = new Set<() => void>();
  private queue = Promise.resolve(true);
  /** The field that the last edit was typed into. */
  private typedInto?: string;

  constructor(folder: string) {
    this.storedAs = `turnwise.draft.${folder}`;
    this.changes = this.stored();
    addEventListener("storage", ({ key }) => {
      if (key !== this.storedAs) return;
      void this.enqueue(() => this.show(this.stored(), [], { past: [], future: [] }));
    });
  }

  readonly snapshot = () => this.state;

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Takes in what has changed on disk. */
  readonly refresh = () => void this.enqueue(() => this.show(this.changes, []), this.state.error);

  /** Makes edits as one step of the history, and tells whether they were made. Typing into one `field` is one step. */
  edit(edits: Edit[], field?: string) {
    return this.enqueue(async () => {
      const { changes } = this;
      const goesOn = field !== undefined && field === this.typedInto;
      await this.show(changes, edits);
      if (JSON.stringify(changes) === JSON.stringify(this.changes)) return;
      const past = goesOn ? this.state.past : [...this.state.past, changes].slice(-UNDO_STEPS);
      this.update({ past, future: [] });
      this.typedInto = field;
    });
  }

  undo() {
    void this.enqueue(async () => {
      const { past, future } = this.state;
      const step = past.at(-1);
      if (step) await this.show(step, [], { past: past.slice(0, -1), future: [this.changes, ...future] });
    });
  }

  redo() {
    void this.enqueue(async () => {
      const [step, ...future] = this.state.future;
      if (step) await this.show(step, [], { past: [...this.state.past, this.changes], future });
    });
  }

  /** Goes back to the files on disk. It can be undone. */
  discard() {
    void this.enqueue(() => this.show([], [], { past: [...this.state.past, this.changes], future: [] }));
  }

  publish() {
    return this.enqueue(async () => {
      const { changes } = this;
      const published = body(api.POST("/console/api/editor/publish", { body: { changes } }));
      const { unserved } = await published.catch(async (refusal: unknown) => {
        // The reason may be a change on disk, which the author has yet to see.
        await this.show(changes, []);
        throw refusal;
      });
      await this.show([], [], { past: [], future: [] });
      void queries.invalidateQueries({ queryKey: ["session"] });
      if (unserved)
        throw new Error(`The files are written, but the version before is still served: ${unserved}.`);
    });
  }

  async beginTrial(start: string | undefined) {
    await this.queue;
    return body(api.POST("/console/api/editor/trials", { body: { changes: this.changes, start } }));
  }

  private stored() {
    return JSON.parse(localStorage.getItem(this.storedAs) ?? "[]") as Changes;
  }

  private async show(changes: Changes, edits: Edit[], history?: Pick<DraftState, "past" | "future">) {
    const review = await body(api.POST("/console/api/editor/draft", { body: { changes, edits } }));
    this.changes = review.changes;
    this.typedInto = undefined;
    this.update({ review, revision: this.state.revision + 1, ...history });
    try {
      localStorage.setItem(this.storedAs, JSON.stringify(review.changes));
    } catch (cause) {
      const advice = "The browser has no room for this draft. Publish or download it before you leave.";
      this.update({ error: new Error(advice, { cause }) });
    }
  }

  /** Each task works on the draft that the one before has left. */
  private enqueue(task: () => Promise<void>, error?: Error) {
    this.update({ pending: this.state.pending + 1, error });
    this.queue = this.queue.then(async () => {
      try {
        await task();
        return true;
      } catch (error) {
        this.update({ error: error as Error });
        return false;
      } finally {
        this.update({ pending: this.state.pending - 1 });
      }
    });
    return this.queue;
  }

  private update(change: Partial<DraftState>) {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }
}

const drafts = new Map<string, Draft>();

/** The same draft each time, so that its history outlasts a visit to another view. */
export function draftOf(folder: string) {
  const draft = drafts.get(folder) ?? new Draft(folder);
  drafts.set(folder, draft);
  return draft;
}

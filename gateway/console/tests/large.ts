import type { Server } from "./server.ts";

/** A flow of `size` nodes, with branches, loops, and many ways into one node. */
export function largeFlow(size: number) {
  const name = (index: number) => (index < size - 2 ? `step_${index}` : "done");
  const node = (index: number) => {
    if (index % 5 === 1)
      return {
        branch: [
          { if: "answer == 'skip'", to: name(index + 3) },
          { if: "answer == 'back'", to: name(index - 1) },
        ],
        else: name(index + 1),
      };
    if (index % 5 > 1) return { say: `This is step ${index}.`, next: name(index + 1) };
    const ask = { ask: { text: `Question ${index}?`, into: "answer" }, next: name(index + 1) };
    return index % 25 ? ask : { ...ask, on_give_up: "person" };
  };
  const steps = Array.from({ length: size - 2 }, (_, index) => [name(index), node(index)] as const);
  const nodes = { ...Object.fromEntries(steps), person: { handover: {}, next: "done" }, done: { end: {} } };
  return JSON.stringify({
    variables: { answer: { type: "string" } },
    flows: { large: { start: "step_0", nodes } },
  });
}

/** Answers each message with 99 others, so that a long transcript is quickly made. */
export const chatterbox = JSON.stringify({
  variables: { count: { type: "integer", default: 0 } },
  flows: {
    chatter: {
      start: "count",
      nodes: {
        count: { set: { count: "{{ count + 1 }}" }, next: "say" },
        say: { say: "Reply {{ count }}{{ ' and so on' * (count % 23) }}", next: "again" },
        again: { branch: [{ if: "count % 99", to: "count" }], else: "done" },
        done: { end: {} },
      },
    },
  },
});

/** Gives a `chatterbox` conversation `length` messages. */
export function chatter(server: Server, id: string, length: number) {
  return server.write(id, ...Array.from({ length: length / 100 }, (_, index) => `Message ${index + 1}`));
}

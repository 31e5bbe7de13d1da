import { randomId } from "../src/api/stream";
import type { Schemas } from "../src/api/types";

/** An input that the gateway has not acknowledged. */
export interface Unsent {
  id: string;
  content: Schemas["VisitorContent"];
  /** What the chat shows of it meanwhile. */
  text: string;
  writtenAt: number;
}

/** After this long without a message, a browser no longer opens its conversation. */
const TOKEN_LIFE = 7 * 24 * 60 * 60 * 1000;

/** One stored value. Where the browser refuses to store, it lasts as long as the page. */
function slot<T>(storage: "localStorage" | "sessionStorage", name: string, initial: T) {
  let fallback = initial;
  return {
    get(): T {
      try {
        return (JSON.parse(window[storage].getItem(name) ?? "null") as T | null) ?? fallback;
      } catch {
        return fallback;
      }
    },
    set(value: T) {
      try {
        window[storage].setItem(name, JSON.stringify(value));
      } catch {
        fallback = value;
      }
    },
  };
}

/** What outlasts a page: the token in all of a site's tabs, and the rest in one. */
export function memoryOf(channel: string) {
  const token = slot("localStorage", `turnwise.token.${channel}`, { value: "", usedAt: 0 });
  const unsent = slot<Unsent[]>("sessionStorage", `turnwise.unsent.${channel}`, []);
  const knownToken = () => {
    const { value, usedAt } = token.get();
    return Date.now() - usedAt < TOKEN_LIFE ? value : undefined;
  };
  return {
    unsent,
    isOpen: slot("sessionStorage", `turnwise.open.${channel}`, false),
    readSeq: slot("sessionStorage", `turnwise.read.${channel}`, 0),
    knownToken,
    /** Nothing is stored until the visitor writes. */
    ensureToken() {
      const value = knownToken() ?? randomId();
      token.set({ value, usedAt: Date.now() });
      return value;
    },
    forget() {
      token.set({ value: "", usedAt: 0 });
      unsent.set([]);
    },
  };
}

export type Memory = ReturnType<typeof memoryOf>;

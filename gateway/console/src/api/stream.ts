import { createParser } from "eventsource-parser";

import { backOff, isFinal, Refusal } from "./failure";

export interface Listener {
  /** Asked anew for each connection. */
  url: () => URL;
  token: string;
  onEvent: (name: string, data: unknown) => void;
  onOpen?: () => void;
  /** The connection is lost. It is made again, unless the error is final. */
  onLoss?: (error: unknown) => void;
}

/** The gateway sends a comment every 15 seconds, so a longer silence is a dead connection. */
const SILENCE = 40_000;

/**
 * Follows server-sent events until the returned function is called. `EventSource` cannot send a token.
 *
 * A hidden tab lets go of its connection, since a browser has only six to one host.
 */
export function follow(listener: Listener) {
  let connection = new AbortController();
  const restart = () => {
    connection.abort();
    connection = new AbortController();
    if (!document.hidden) void keepListening(listener, connection.signal);
  };
  restart();
  document.addEventListener("visibilitychange", restart);
  return () => {
    document.removeEventListener("visibilitychange", restart);
    connection.abort();
  };
}

async function keepListening(listener: Listener, signal: AbortSignal) {
  for (let failures = 0; ; failures++) {
    const onOpen = () => {
      failures = 0;
      listener.onOpen?.();
    };
    const error = await listen({ ...listener, onOpen }, signal).catch((error: unknown) => error);
    if (signal.aborted) return;
    listener.onLoss?.(error);
    if (isFinal(error)) return;
    await backOff(failures);
  }
}

async function listen({ url, token, onEvent, onOpen }: Listener, stop: AbortSignal) {
  const silence = new AbortController();
  const expectMore = () => setTimeout(() => silence.abort(), SILENCE);
  let timer = expectMore();
  try {
    const signal = AbortSignal.any([stop, silence.signal]);
    const response = await fetch(url(), {
      headers: { authorization: `Bearer ${token}` },
      cache: "no-store",
      signal,
    });
    if (!response.ok || !response.body) throw await Refusal.of(response);
    onOpen?.();
    const parser = createParser({ onEvent: ({ event = "", data }) => onEvent(event, JSON.parse(data)) });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader.read(); !chunk.done && !signal.aborted; chunk = await reader.read()) {
      clearTimeout(timer);
      timer = expectMore();
      parser.feed(chunk.value);
    }
  } finally {
    clearTimeout(timer);
  }
}

/** The reply that is being written, after one more event. Any other event ends it. */
export function previewAfter(preview: string, name: string, data: unknown) {
  return name === "preview" ? preview + (data as { text: string }).text : "";
}

/** A random id. `crypto.randomUUID` is missing on pages that are served without TLS. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(20));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

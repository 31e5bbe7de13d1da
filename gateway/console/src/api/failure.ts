import type { Schemas } from "./types";

/** The gateway said no. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }

  static async of(response: Response) {
    const body = (await response.json().catch(() => null)) as Partial<Schemas["Error"]> | null;
    const message = body?.error?.message ?? `the gateway answered ${response.status}`;
    return new Refusal(`${message.charAt(0).toUpperCase()}${message.slice(1)}.`, response.status);
  }
}

/** Whether the same request can never succeed. */
export const isFinal = (error: unknown): error is Refusal =>
  error instanceof Refusal && error.status < 500 && ![408, 429].includes(error.status);

/** Waits before another attempt: longer each time, and not in step with other browsers. */
export function backOff(failures: number) {
  const wait = Math.min(8000, 250 * 2 ** failures) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => setTimeout(resolve, wait));
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const binary = resolve(
  process.env.TURNWISE_BIN ?? join(import.meta.dirname, "../../../target/debug/turnwise"),
);

export const KEY = "the-api-key";

/** The real `turnwise serve`, on a folder of its own. */
export class Server {
  url = "";
  /** The sign-in link that it printed. */
  link = "";
  private stopProcess = () => Promise.resolve();

  private constructor(
    readonly folder: string,
    private readonly env: Record<string, string>,
    private readonly flags: string[],
  ) {}

  /** Makes a folder with a copy of `project`, or an empty one, and does not start yet. */
  static async prepare(project: string | undefined, env: Record<string, string> = {}, flags: string[] = []) {
    const folder = await mkdtemp(join(tmpdir(), "turnwise-console-"));
    if (project)
      await cp(project, folder, { recursive: true, filter: (path) => !path.endsWith(".turnwise") });
    return new Server(folder, env, flags);
  }

  /** Starts it, on the same port and store as before. */
  async start() {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const flags = ["--listen", listen, "--log", "error", "--sign-in-link", ...this.flags];
    const child = spawn(binary, ["serve", this.folder, ...flags], {
      cwd: this.folder,
      env: { TURNWISE_API_KEY: KEY, ...this.env },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exit = once(child, "exit");
    this.stopProcess = async () => {
      child.kill("SIGKILL");
      await exit;
    };
    for await (const line of createInterface(child.stdout)) {
      [this.link = "", this.url = ""] = /(http:\/\/[^/]+)\/#\S+/.exec(line) ?? [];
      if (this.link) return this;
    }
    throw new Error(`${binary} ended without printing a link`);
  }

  /** Ends it as a crash would. */
  kill() {
    return this.stopProcess();
  }

  async remove() {
    await this.kill();
    await rm(this.folder, { recursive: true, force: true });
  }

  /** Calls the API with the full key, and fails unless that succeeds. */
  async call<T>(path: string, body?: unknown) {
    const response = await fetch(this.url + path, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: `Bearer ${KEY}` },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return (await response.json()) as T;
  }

  /** Writes as a customer, one message after another. */
  async write(conversation: string, ...texts: string[]) {
    for (const text of texts)
      await this.call(`/v1/conversations/${encodeURIComponent(conversation)}/messages`, { text });
  }
}

// Times the console on a large flow, a long transcript and a large store. CONVERSATIONS sets the store's size.
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";

import { chromium, type Page } from "@playwright/test";

import config from "../playwright.config.ts";
import { chatter, chatterbox, largeFlow } from "../tests/large.ts";
import { binary, KEY, Server } from "../tests/server.ts";

const conversations = process.env.CONVERSATIONS ?? "1000000";
const browser = await chromium.launch(config.use?.launchOptions);

async function withProject(yaml: string, measure: (server: Server) => Promise<void>) {
  const server = await Server.prepare(undefined, { TURNWISE_STORE: "store.db" });
  await writeFile(join(server.folder, "project.yaml"), yaml);
  await measure(server).finally(() => server.remove());
}

/** Loads a view with an empty cache, and prints how long `selector` takes to appear. */
async function open(what: string, server: Server, address: string, selector: string) {
  const page = await browser.newPage({ viewport: config.use?.viewport });
  await page.addInitScript(`sessionStorage.setItem("turnwise.key", "${KEY}")`);
  await page.goto(`${server.url}/#/${address}`, { waitUntil: "commit" });
  const shown = await page.waitForFunction((it) => document.querySelector(it) && performance.now(), selector);
  console.log(`${what} opens in ${Math.round(Number(await shown.jsonValue()))} ms`);
  return page;
}

/** Prints the time between frames, while `step` runs once a frame. */
async function frames(what: string, page: Page, step: string) {
  const gaps = await page.evaluate<number[]>(`(async () => {
    const gaps = [];
    for (let last = await new Promise(requestAnimationFrame); gaps.length < 120; ) {
      ${step};
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps.sort((one, other) => one - other);
  })()`);
  const at = (share: number) => Math.round(gaps[Math.floor(gaps.length * share)] ?? NaN);
  console.log(`${what}: a frame takes ${at(0.5)} ms, and ${at(0.95)} ms at the 95th percentile`);
  await page.close();
}

await withProject(largeFlow(500), async (server) => {
  const page = await open("A flow of 500 nodes", await server.start(), "flows/large", ".card");
  await page.mouse.move(1300, 200);
  await page.mouse.down();
  const move =
    "{ clientX: 1300 - 20 * gaps.length, clientY: 200 - 3 * gaps.length, buttons: 1, view: window }";
  await frames("Panning it", page, `dispatchEvent(new MouseEvent("mousemove", ${move}))`);
});

await withProject(chatterbox, async (server) => {
  await chatter(await server.start(), "long", 10_000);
  const page = await open(
    "A transcript of 10,000 messages",
    server,
    "conversations/long",
    "[data-index='9999'] .bubble",
  );
  await frames("Scrolling it", page, `document.querySelector(".transcript").scrollBy(0, -60)`);
});

await withProject(
  JSON.stringify({
    flows: {
      greet: { start: "hello", nodes: { hello: { say: "Hello.", next: "done" }, done: { end: {} } } },
    },
  }),
  async (server) => {
    const size = ["--conversations", conversations, "--turns", "1"];
    execFileSync(binary, ["load", ".", "--store", "store.db", ...size], {
      cwd: server.folder,
      stdio: "ignore",
    });
    await server.start();
    for (let index = 0; index < 200; index++) {
      await server.call(
        `/v1/conversations/load-${Math.floor((index * Number(conversations)) / 200)}/operator`,
        { action: "take_over" },
      );
    }
    await open(`The inbox of 200, among ${conversations} conversations,`, server, "inbox", ".entries > a");
  },
);

await browser.close();

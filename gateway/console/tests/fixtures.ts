import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

import { KEY, Server } from "./server.ts";
import { StandIn } from "./stand-in.ts";

export { expect };

export const PHONE = { width: 390, height: 780 };
export const MARKUP = `<img src=x onerror="document.title='ran'"><b>bold</b>`;

interface Fixtures {
  /** The project's YAML, in place of the shoe shop's. */
  yaml: string | undefined;
  standIn: StandIn;
  server: Server;
}

/** Each test has a gateway of its own, and fails if a page throws, breaks its policy or reaches another host. */
export const test = base.extend<Fixtures>({
  yaml: [undefined, { option: true }],
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async standIn({}, use) {
    const standIn = await new StandIn().start();
    await use(standIn);
    standIn.stop();
  },
  async server({ standIn, yaml }, use) {
    const server = await Server.prepare(undefined, { TURNWISE_OPERATOR_KEYS: "ana=anas-key,bo=bos-key" });
    const project = yaml ?? (await readFile(join(import.meta.dirname, "project/project.yaml"), "utf8"));
    await writeFile(join(server.folder, "project.yaml"), project.replaceAll("STAND_IN", standIn.url));
    await use(await server.start());
    await server.remove();
  },
  async context({ context }, use) {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("console", (message) => {
      if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
    });
    context.on("request", (request) => {
      if (!/^(blob:)?http:\/\/(127\.0\.0\.1|localhost):/.test(request.url())) faults.push(request.url());
    });
    await use(context);
    expect(faults).toEqual([]);
  },
});

/** Signs in, and opens the view at `address`. */
export async function open(page: Page, server: Server, address: string, key = KEY) {
  await page.goto(`${server.url}/#key=${key}`);
  await expect(page.getByRole("navigation", { name: "Views" })).toBeVisible();
  await page.goto(`${server.url}/#/${address}`);
}

export const card = (page: Page, id: string) => page.getByTestId(`rf__node-${id}`);

export const button = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true });

/** Types into the page's one message field, and sends. */
export async function write(page: Page, text: string) {
  await page.locator("textarea").fill(text);
  await page.keyboard.press("Enter");
}

/** Presses Tab until the element has the focus. */
export async function tabTo(page: Page, target: Locator) {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 60; presses++) {
    if (await target.evaluate((element) => element.matches(":focus"))) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`Tab never reaches ${String(target)}`);
}

/** Checks names, roles and contrast in both themes, and that nothing spills sideways. */
export async function expectAccessible(page: Page, name: string) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .withTags(["wcag2a", "wcag2aa"])
      .analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
    const folder = process.env.TURNWISE_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) });
  }
  expect(await page.evaluate(() => document.body.scrollWidth <= innerWidth)).toBe(true);
}

/** A customer who asks for a person during a return. */
export async function askForPerson(server: Server, standIn: StandIn, id: string, opening = "My boots leak") {
  standIn.script.push({ call: { start_return: {} } }, { say: "Would you like a refund, or another pair?" });
  await server.write(id, opening, "I would rather talk to a person");
}

/** A customer whose refund waits for an operator. */
export async function askForRefund(server: Server, standIn: StandIn, id: string, order: string) {
  standIn.script.push({ call: { start_return: {} } }, { call: { remember: { order }, refund: {} } });
  await server.write(id, `I want my money back for order ${order}`);
}

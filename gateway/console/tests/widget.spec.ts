import { EventEmitter, once } from "node:events";

import type { Page } from "@playwright/test";

import type { Schemas } from "../src/api/types.ts";
import { button, expect, expectAccessible, MARKUP, PHONE, tabTo, test } from "./fixtures.ts";
import type { Server } from "./server.ts";

const bubbles = (page: Page) => page.getByRole("log").locator("p");

const site = (server: Server, attributes = "") => `<!doctype html>
  <html lang="en"><title>Shop</title><meta name="viewport" content="width=device-width">
  <main><h1>Checkout</h1>
    <input aria-label="Card" name="card"> <textarea aria-label="Note" hidden>secret note</textarea>
    <div role="textbox" aria-label="Gift message" contenteditable></div>
    <p data-turnwise-private>secret address</p> <a href="/?session=secret">Back</a>
  </main>
  <script src="${server.url}/widget.js" data-title="Shoe shop" ${attributes} async></script>`;

async function say(page: Page, text: string) {
  await page.getByLabel("Write a message").fill(text);
  await page.keyboard.press("Enter");
}

async function conversations(server: Server) {
  return (await server.call<Schemas["Conversations"]>("/v1/conversations")).conversations.map((it) => it.id);
}

test.beforeEach(async ({ page, server, standIn }) => {
  standIn.site = site(server);
  await page.goto(standIn.url);
});

test("replies stream in, buttons answer, and all of it works by keyboard", async ({ page, standIn }) => {
  const model = new EventEmitter();
  const rest = once(model, "go on").then(() => "from nine to six.");
  standIn.script.push({ say: "Hello!" }, { say: "We are open ", rest });
  await tabTo(page, button(page, "Open the chat"));
  await page.keyboard.press("Enter");
  await page.keyboard.type("Hi\n");
  await expect(bubbles(page)).toHaveText(["Hi", "Hello!"]);
  await page.keyboard.type("When are you open?\n");
  await expect(page.getByText("We are open")).toBeVisible();
  model.emit("go on");
  await expect(bubbles(page).last()).toHaveText("We are open from nine to six.");
  await expect(page.getByText("We are open")).toHaveCount(1);

  standIn.script.push({ call: { start_return: {} } }, { call: { exchange: {} } });
  await page.keyboard.type("My new boots pinch\n");
  await expect(button(page, "42")).toBeVisible();
  await expectAccessible(page, "widget");
  await tabTo(page, button(page, "42"));
  await page.keyboard.press("Enter");
  await expect(bubbles(page).last()).toHaveText("Size 42 is on its way.");
  await expect(button(page, "41")).toBeDisabled();
  await page.keyboard.press("Escape");
  await expect(button(page, "Open the chat")).toBeFocused();
});

test("nothing is lost or doubled by a lost receipt, a crash or a reload", async ({
  page,
  server,
  standIn,
}) => {
  standIn.script.push({ say: "Hello!" }, { say: "Still here." });
  await page.route(
    "**/messages",
    async (route) => {
      await route.fetch();
      await route.abort();
    },
    { times: 1 },
  );
  await button(page, "Open the chat").click();
  await say(page, "Hi");
  await expect(bubbles(page)).toHaveText(["Hi", "Hello!"]);

  await server.kill();
  await say(page, "Are you there?");
  await expect(page.getByRole("status")).toHaveText("Reconnecting…");
  await page.goto("about:blank");
  await server.start();
  await page.goto(standIn.url);
  const soFar = ["Hi", "Hello!", "Are you there?", "Still here."];
  await expect(bubbles(page)).toHaveText(soFar);

  await page.route("**/events?*", (route) => route.abort());
  await server.kill();
  await server.start();
  const [id] = await conversations(server);
  await server.call(`/v1/conversations/${String(id)}/operator`, {
    action: "say",
    text: MARKUP,
    operator: "ana",
  });
  await page.unrouteAll();
  await expect(bubbles(page)).toHaveText([...soFar, MARKUP]);
  await expect(page.getByRole("status")).toBeEmpty();
});

test("a token opens one conversation, and none begins before the visitor writes", async ({
  page,
  server,
  standIn,
}) => {
  await button(page, "Open the chat").click();
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  standIn.script.push({ say: "Hello, first." }, { say: "Hello, second." });
  await say(page, "One");
  await expect(bubbles(page)).toHaveText(["One", "Hello, first."]);
  await button(page, "Start a new conversation").click();
  await say(page, "Two");
  await expect(bubbles(page)).toHaveText(["Two", "Hello, second."]);
  expect(await conversations(server)).toEqual([
    expect.stringMatching(/^web:/),
    expect.stringMatching(/^web:/),
  ]);
});

test("a page of another origin is refused, and told why", async ({ page, server, standIn }) => {
  await page.goto(standIn.url.replace("127.0.0.1", "localhost"));
  await button(page, "Open the chat").click();
  await say(page, "Hi");
  await expect(page.getByRole("status")).toContainText("origin");
  await expect(page.getByLabel("Write a message")).toHaveValue("Hi");
  expect(await conversations(server)).toEqual([]);
});

for (const optsIn of [true, false]) {
  const title = optsIn
    ? "a page that opts in is reported, without what is typed"
    : "no other page is reported";
  test(title, async ({ page, server, standIn }) => {
    const pages: string[] = [];
    page.on("request", (request) => {
      const content = (request.postDataJSON() as Schemas["VisitorInput"] | null)?.content;
      if (content && "page" in content) pages.push(content.page);
    });
    standIn.site = site(server, optsIn ? "data-report-page" : "");
    await page.reload();
    await page.getByLabel("Card").fill("secret 4242");
    await page.getByLabel("Card").evaluate((field) => field.setAttribute("value", "secret 4242"));
    await page.getByLabel("Gift message").fill("secret wishes");
    await button(page, "Open the chat").click();
    standIn.script.push({ call: { help_checkout: {} } });
    await say(page, "How do I pay?");
    await expect(bubbles(page).last()).toContainText("Press Pay");

    await page.locator("main").evaluate((main) => main.classList.add("order-confirmed"));
    if (!optsIn) await say(page, "B204");
    await expect(bubbles(page).last()).toHaveText("Thank you for your order.");
    expect(pages.at(-1)?.includes("order-confirmed")).toBe(optsIn || undefined);
    expect(pages.join()).not.toContain("secret");
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true });

  test("the chat fills the screen", async ({ page, standIn }) => {
    standIn.script.push({ call: { start_return: {} } }, { call: { exchange: {} } });
    await button(page, "Open the chat").tap();
    await say(page, "My new boots pinch");
    await expect(button(page, "42")).toBeInViewport();
    await expectAccessible(page, "phone-widget");
    expect(await page.getByRole("dialog").boundingBox()).toEqual({ x: 0, y: 0, ...PHONE });
  });
});

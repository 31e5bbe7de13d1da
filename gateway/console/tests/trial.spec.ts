import { readFile } from "node:fs/promises";
import { join } from "node:path";

import type { Page } from "@playwright/test";

import { button, card, expect, expectAccessible, MARKUP, open, test, write } from "./fixtures.ts";

const chat = (page: Page) => page.getByRole("log");
const region = (page: Page, name: string) => page.getByRole("region", { name });

test.beforeEach(async ({ page, server }) => {
  await open(page, server, "flows");
  await button(page, "Try it").click();
});

test("the current node lights up, with the owner, hops, variables and history in view", async ({
  page,
  standIn,
}) => {
  await expect(card(page, "assistant")).toHaveAttribute("aria-current", "step");
  standIn.script.push(
    { call: { start_return: {} } },
    { say: "Sorry to hear that. What is wrong with them?" },
  );
  await write(page, "I need to return the boots of order B204");
  await expect(chat(page)).toContainText("What is wrong with them?");
  await expect(card(page, "triage")).toHaveAttribute("aria-current", "step");

  for (const node of await page.locator(".react-flow__node").all())
    await expect(node).toBeInViewport({ ratio: 0.99 });

  standIn.script.push({ call: { remember: { order: "B204" }, exchange: {} } });
  await write(page, "They pinch at the toes");
  await expect(card(page, "ask_size")).toHaveAttribute("aria-current", "step");
  await expect(page.locator(".wire[data-taken]")).toHaveCount(2);
  await expect(region(page, "Session").getByRole("definition")).toHaveText([
    "returns",
    "ask_size",
    "waiting",
    "1 of 20",
  ]);
  await expect(region(page, "Variables")).toContainText('order"B204"');
  await expect(region(page, "History window")).toContainText("They pinch at the toes");
  await expectAccessible(page, "try");

  await page.reload();
  await button(page, "42").click();
  await expect(chat(page)).toContainText("Size 42 is on its way.");
  await expect(card(page, "exchanged")).toHaveAttribute("aria-current", "step");
});

test("a tool that is not idempotent runs only when it is allowed to", async ({ page, standIn }) => {
  const held = page.getByRole("group", { name: "Call of charge_card" });
  async function reachTheCall() {
    standIn.script.push({ call: { redeem_card: {} } }, { say: "Anything else?" });
    await write(page, "I have a gift card");
    await expect(card(page, "ask_pin")).toHaveAttribute("aria-current", "step");
    await write(page, "739215");
    await expect(held).toContainText('{"pin":"[redacted]"}');
  }
  const finished = (times: number) => expect(chat(page).getByText("Anything else?")).toHaveCount(times);

  await reachTheCall();
  await expectAccessible(page, "held");
  await button(held, "Make it fail").click();
  await expect(chat(page)).toContainText("The card was declined.");
  await finished(1);

  await reachTheCall();
  await page.getByLabel("Pretended result").fill('{"left": 7}');
  await button(held, "Pretend it returns").click();
  await expect(chat(page)).toContainText("The card has 7 euros left.");
  await finished(2);
  expect(standIn.charges).toEqual([]);

  await reachTheCall();
  // The tool's timeout does not run while the person makes up their mind.
  await page.waitForTimeout(5500);
  await button(held, "Run it").click();
  await expect(chat(page)).toContainText("The card has 30 euros left.");
  expect(standIn.charges).toEqual([{ pin: "739215" }]);
  await expect(page.locator("body")).not.toContainText("739215");
});

test("an idempotent tool runs unasked, and one click saves a scenario that passes", async ({
  page,
  server,
  standIn,
}) => {
  standIn.script.push(
    { call: { order_status: { order: "B204" } } },
    { say: `It is out for delivery. ${MARKUP}` },
  );
  await write(page, "Where is B204?");
  await expect(chat(page)).toContainText(`It is out for delivery. ${MARKUP}`);

  for (const file of ["trial_1.test.yaml", "trial_2.test.yaml"]) {
    await button(page, "Save as a scenario").click();
    await expect(page.getByRole("dialog")).toContainText(`Saved as ${file}. It passes.`);
    expect(await readFile(join(server.folder, file), "utf8")).toContain("Where is B204?");
    await page.keyboard.press("Escape");
  }
});

test("a trial plays the operator too, and leaves no mark on real conversations", async ({
  page,
  server,
  standIn,
}) => {
  await page.getByLabel("Start at").selectOption("returns");
  await expect(card(page, " start")).toHaveAttribute("aria-current", "step");
  await write(page, "A person, please");
  await expect(card(page, "person")).toHaveAttribute("aria-current", "step");
  await button(page, "Operator").click();
  await write(page, "How can I help?");
  await expect(chat(page)).toContainText("OperatorHow can I help?");

  expect(await server.call("/v1/conversations")).toMatchObject({ conversations: [] });
  expect(await server.call("/console/api/figures")).toEqual({ exits: [], endings: [] });

  standIn.script.push({ say: "Anything else?" });
  await button(page, "Release").click();
  await expect(card(page, "assistant")).toHaveAttribute("aria-current", "step");
});

test("a trial sends events and skips waits", async ({ page }) => {
  await button(page, "Event").click();
  await write(page, 'delivered {"order": "B204"}');
  await expect(card(page, "pause")).toHaveAttribute("aria-current", "step");
  await button(page, "Skip wait").click();
  await expect(chat(page)).toContainText("How do you like your shoes?");

  await button(page, "Trace").click();
  await expect(page.getByRole("listitem").filter({ hasText: "pause takes next" })).toContainText("by timer");
});

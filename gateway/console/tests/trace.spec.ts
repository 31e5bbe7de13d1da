import { askForPerson, button, expect, expectAccessible, open, test } from "./fixtures.ts";

test("a turn is a timeline of model calls, tools, handoffs and exits, with their reasons", async ({
  page,
  server,
  standIn,
}) => {
  await askForPerson(server, standIn, "whatsapp:+4915112345678");
  standIn.script.push(
    { call: { order_status: { order: "B204" } } },
    { say: "It is still on its way, but I can change the size.", call: { start_return: {} } },
    { call: { exchange: {} } },
  );
  await server.write("shop/7 #1", "Where is B204? I ordered the wrong size");

  await open(page, server, "conversations");
  await page.getByRole("link", { name: "shop/7 #1" }).click();
  const entries = page.locator(".timeline > li");
  await expect(entries).toContainText([
    "customer: Where is B204?",
    "assistant asks the model",
    "Tool order_status",
    "Tool read_order",
    "Handoff from assistant to returns hop 1",
    "returns.triage asks the model",
    "triage takes exchange to ask_size by model",
  ]);
  await expect(page.getByRole("button", { expanded: true })).toContainText(/\d m?s · 1.3K tokens/);
  await expect(entries.filter({ hasText: "triage asks" })).toContainText(/\d m?s.*412 tokens in, 23 out/);
  const tool = entries.filter({ hasText: "Tool read_order" });
  await tool.getByText("Arguments and result").click();
  await expect(tool.locator("pre")).toContainText(["B204", "out for delivery"]);
  await expectAccessible(page, "trace");

  await button(page, "Request and answer").last().click();
  const request = page.getByRole("dialog");
  await expect(request.getByRole("region", { name: "Goal" })).toContainText(
    "Find out what the customer wants",
  );
  await expect(request.getByRole("region", { name: "History" })).toContainText("I ordered the wrong size");
  await expect(request.getByRole("region", { name: "Outcomes" })).toContainText("the shoes do not fit");
  await expect(request.getByRole("region", { name: "Its answer" })).toContainText("exitexchange");
  await expectAccessible(page, "request");
  await page.keyboard.press("Escape");

  await page.getByLabel("Open by id").fill("whatsapp:+4915112345678");
  await page.keyboard.press("Enter");
  await expect(entries.filter({ hasText: "triage takes" })).toContainText("by selector");
});

test("a sensitive value reaches no part of a trace", async ({ page, server, standIn }) => {
  standIn.script.push({ call: { redeem_card: {} } }, { say: "Anything else?" });
  await server.write("anna", "I have a gift card", "739215");
  expect(standIn.charges).toEqual([{ pin: "739215" }]);

  await open(page, server, "conversations/anna");
  await button(page, "Request and answer").click();
  await expect(page.getByRole("region", { name: "History" })).toContainText("[redacted]");
  await expect(page.locator(".timeline > li", { hasText: "Tool charge_card" })).toContainText(
    '"pin": "[redacted]"',
  );
  expect(await page.content()).not.toContain("739215");
});

test.describe("with repair and no model", () => {
  test.use({
    yaml: `
repair: true
variables: {size: {type: integer}}
flows:
  fit:
    start: ask
    nodes:
      ask: {ask: {text: Which size?, into: size}, next: sort}
      sort: {branch: [{if: size < 30, to: done}, {if: size < 50, to: done}], else: done}
      done: {end: {say: Noted.}}
`,
  });

  test("a trace says that there is no model, and counts a branch's conditions", async ({ page, server }) => {
    await server.write("anna", "Hi", "rather large", "42");
    await open(page, server, "conversations/anna");
    const entries = page.locator(".timeline > li");
    await expect(entries.filter({ hasText: "sort takes" })).toContainText("its condition 2 to done");
    await page.locator(".turn-head", { hasText: "rather large" }).click();
    await expect(entries.filter({ hasText: "asks the model" })).toContainText("no model is configured");
  });
});

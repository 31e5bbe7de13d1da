import type { Page } from "@playwright/test";

import type { Schemas } from "../src/api/types.ts";
import {
  askForPerson,
  askForRefund,
  button,
  expect,
  expectAccessible,
  MARKUP,
  open,
  PHONE,
  tabTo,
  test,
  write,
} from "./fixtures.ts";

const entries = (page: Page) => page.getByRole("navigation", { name: "Conversations" }).getByRole("link");
const transcript = (page: Page) => page.getByRole("region", { name: "Transcript" });

test("an operator takes a handover over, replies and releases it, by keyboard", async ({
  page,
  server,
  standIn,
}) => {
  await open(page, server, "inbox", "anas-key");
  await expect(page.getByText("Nobody is waiting")).toBeVisible();
  await askForPerson(server, standIn, "telegram:40417");
  await askForRefund(server, standIn, "whatsapp:+4915112345678", "B200");
  await expect(page).toHaveTitle(/^\(2\)/);

  await tabTo(page, entries(page).first());
  await page.keyboard.press("Enter");
  await expect(page.getByRole("note")).toHaveText("The customer asked for a person during a return.");
  await expect(transcript(page)).toContainText("My boots leak");
  await tabTo(page, button(page, "Take over"));
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Reply to the customer")).toBeFocused();
  await page.keyboard.type("Hello, this is Ana. Where do they leak?\n");
  await expect(transcript(page)).toContainText("Where do they leak?");
  await server.write("telegram:40417", "At the left heel");
  await expect(transcript(page)).toContainText("At the left heel");
  await expectAccessible(page, "inbox");

  standIn.script.push({ say: "Anything else?" });
  await tabTo(page, button(page, "Release"));
  await page.keyboard.press("Enter");
  await expect(page.getByText("All done here")).toBeVisible();
  await expect(entries(page)).toHaveCount(1);
  const { messages } = await server.call<Schemas["Transcript"]>(
    "/v1/conversations/telegram:40417/transcript",
  );
  expect(messages.filter((message) => message.role === "operator")).toMatchObject([{ operator: "ana" }]);
});

test("two operators cannot both hold one conversation", async ({ page, context, server, standIn }) => {
  await askForPerson(server, standIn, "anna");
  // Bo's page hears no news, so it still offers what Ana has taken.
  const bo = await context.newPage();
  await bo.route("**/events", (route) => route.abort());
  await open(bo, server, "inbox/anna", "bos-key");
  await expect(button(bo, "Take over")).toBeVisible();
  await open(page, server, "inbox/anna", "anas-key");
  await button(page, "Take over").click();
  await expect(page.getByText("You have this conversation.")).toBeVisible();

  await button(bo, "Take over").click();
  await expect(bo.getByRole("alert")).toContainText(/ana/i);
  await expect(bo.getByText("ana has this conversation.", { exact: true })).toBeVisible();
  await expect(bo.getByLabel("Reply to the customer")).toBeHidden();
});

test("the API key frees a conversation that an operator has abandoned", async ({ page, server, standIn }) => {
  await askForPerson(server, standIn, "anna");
  await server.call("/v1/conversations/anna/operator", { action: "take_over", operator: "ana" });
  await open(page, server, "inbox/anna");
  standIn.script.push({ say: "Anything else?" });
  await button(page, "Release for ana").click();
  await expect(page.getByText("Nobody is waiting")).toBeVisible();
});

test("an approval names its gate and bears the operator's name", async ({ page, server, standIn }) => {
  await askForPerson(server, standIn, "anna");
  await askForRefund(server, standIn, "ben", "B100");
  await askForRefund(server, standIn, "cleo", "B200");
  await open(page, server, "inbox", "anas-key");
  await page.getByLabel("Queue").selectOption("returns");
  await expect(entries(page)).toContainText(["anna"]);
  await page.getByLabel("Queue").selectOption("");
  await button(page, "Approvals").click();
  await expect(entries(page)).toHaveText([/Refund order B100\?/, /Refund order B200\?/]);

  for (const [id, label, status] of [
    ["ben", "Approve", "completed"],
    ["cleo", "Reject", "cancelled"],
  ] as const) {
    const { gates } = await server.call<Schemas["Conversation"]>(`/v1/conversations/${id}`);
    await entries(page).filter({ hasText: id }).click();
    const sent = page.waitForRequest("**/operator");
    await button(page, label).click();
    expect((await sent).postDataJSON()).toMatchObject({ gate: gates[0]?.id });
    await expect(entries(page).filter({ hasText: id })).toBeHidden();
    expect(await server.call(`/v1/conversations/${id}`)).toMatchObject({ status });
  }

  await button(page, "Sign out").click();
  await open(page, server, "conversations/ben");
  await expect(page.locator(".timeline")).toContainText("ana: approve");
});

test("the inbox catches up after the gateway was away, and keeps a reply that could not be sent", async ({
  page,
  server,
  standIn,
}) => {
  await askForPerson(server, standIn, "anna");
  await open(page, server, "inbox/anna", "anas-key");
  await button(page, "Take over").click();
  await expect(page.getByLabel("Reply to the customer")).toBeVisible();

  await server.kill();
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await write(page, "Are you there?");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await expect(page.getByLabel("Reply to the customer")).toHaveValue("Are you there?");

  await server.start();
  await server.write("anna", "Hello?");
  await expect(transcript(page)).toContainText("Hello?");
  await button(page, "Send").click();
  await expect(transcript(page)).toContainText("Are you there?");
});

test("a customer's markup stays text", async ({ page, server, standIn }) => {
  await askForPerson(server, standIn, MARKUP, MARKUP);
  await open(page, server, "inbox");
  await entries(page).click();
  await expect(transcript(page)).toContainText(MARKUP);
  await expect(page.locator("main img, main b:text-is('bold')")).toHaveCount(0);
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true });

  test("the list and the conversation each fill the screen", async ({ page, server, standIn }) => {
    await askForPerson(server, standIn, "telegram:40417");
    await askForRefund(server, standIn, "whatsapp:+4915112345678", "B200");
    await open(page, server, "inbox", "anas-key");
    await expect(entries(page)).toHaveCount(2);
    await expectAccessible(page, "phone-inbox");

    await entries(page).last().tap();
    await expect(button(page, "Approve")).toBeInViewport({ ratio: 1 });
    await expectAccessible(page, "phone-approval");
    await button(page, "Back to the list").tap();
    await entries(page).first().tap();
    await button(page, "Take over").tap();
    await write(page, "Hello, this is Ana.");
    await expect(transcript(page).getByText("Hello, this is Ana.")).toBeInViewport();
    await expectAccessible(page, "phone-handover");
    await button(page, "Details").tap();
    await expect(page.getByRole("region", { name: "Session" })).toContainText("With ana");
  });
});

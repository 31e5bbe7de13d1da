import { button, card, expect, open, test } from "./fixtures.ts";
import { chatter, chatterbox, largeFlow } from "./large.ts";

test.describe("a flow of 500 nodes", () => {
  test.use({ yaml: largeFlow(500) });

  test("opens at its start, draws only what is in view, and finds any node", async ({ page, server }) => {
    await open(page, server, "flows/large");
    await expect(card(page, "step_0")).toBeInViewport({ timeout: 90_000 });
    expect(await page.locator(".card").count()).toBeLessThan(50);

    await page.getByLabel("Find a node").fill("step_480");
    await page.keyboard.press("Enter");
    await expect(card(page, "step_480")).toBeInViewport();
    await expect(card(page, "step_0")).not.toBeAttached();
  });
});

test.describe("a long conversation", () => {
  test.use({ yaml: chatterbox });

  test("of 10,000 messages opens at its end, and reads and draws only what is in view", async ({
    page,
    server,
  }) => {
    await chatter(server, "long", 10_000);
    let pagesRead = 0;
    page.on("request", (request) => (pagesRead += Number(request.url().includes("/transcript"))));
    await open(page, server, "conversations/long");
    const transcript = page.getByRole("region", { name: "Transcript" });
    await expect(transcript.getByText("Reply 9900 ")).toBeInViewport();
    await server.write("long", "One more");
    await expect(transcript.getByText("Reply 9999 ")).toBeInViewport();

    await transcript.evaluate((element) => element.scrollTo(0, 0));
    await expect(transcript.getByText("Message 1", { exact: true })).toBeInViewport();
    expect(await page.locator(".bubble").count()).toBeLessThan(60);
    expect(pagesRead).toBeLessThan(20);
  });

  test("has every turn in its trace, once", async ({ page, server }) => {
    await server.call("/v1/conversations/long/messages", { text: "Turn 0" });
    await server.call("/v1/conversations/long/operator", { action: "take_over" });
    const texts = Array.from({ length: 130 }, (_, index) => `Turn ${index + 1}`);
    await server.write("long", ...texts);
    await open(page, server, "conversations/long");
    await button(page, "Earlier turns").click();
    await expect(page.locator(".turn-head strong")).toHaveText([
      ...texts.toReversed(),
      "Operator: take over",
      "Turn 0",
    ]);
  });
});

test("an inbox of many comes a page at a time", async ({ page, server }) => {
  const take = async (id: string) => {
    await server.call(`/v1/conversations/${id}/messages`, { event: "delivered" });
    await server.call(`/v1/conversations/${id}/operator`, { action: "take_over" });
  };
  await Promise.all(Array.from({ length: 60 }, (_, index) => take(`customer-${index}`)));
  await open(page, server, "inbox");
  await expect(page.locator(".entries > a")).toHaveCount(50);
  await button(page, "Show more").click();
  await expect(page.locator(".entries > a")).toHaveCount(60);
});

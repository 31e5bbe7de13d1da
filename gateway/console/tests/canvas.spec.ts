import type { Page } from "@playwright/test";

import type { Blueprint } from "../src/api/types.ts";
import {
  askForPerson,
  askForRefund,
  button,
  card,
  expect,
  expectAccessible,
  open,
  tabTo,
  test,
} from "./fixtures.ts";

const wire = (page: Page, name: string) => page.getByLabel(name, { exact: true }).locator(".wire");
const details = (page: Page) => page.getByRole("complementary", { name: "Details" });

test("the map shows who hands over to whom, and opens a flow", async ({ page, server }) => {
  await open(page, server, "flows");
  await expect(wire(page, "assistant: start_return leads to returns")).toHaveAttribute("data-sort", "ai");
  await expect(wire(page, "assistant: order_status leads to look_up_order")).toHaveAttribute(
    "data-sort",
    "tool",
  );
  await expect(wire(page, "returns: back leads to assistant")).toBeAttached();
  await expect(card(page, " entry")).toContainText("event delivered");
  await expect(card(page, " people")).toContainText("Operators");
  await expectAccessible(page, "map");

  await card(page, "returns").dblclick();
  await expect(card(page, "triage")).toBeVisible();
});

test("every exit is a labelled handle, and each sort of transition looks different", async ({
  page,
  server,
}) => {
  await open(page, server, "flows/returns");
  const triage = card(page, "triage");
  await expect(triage.locator(".card-way:has(.source), .card-divider")).toHaveText([
    "refund",
    "exchange",
    "text (?i)person",
    "System",
    "on_error",
  ]);

  const wires = [
    "triage: exchange leads to ask_size",
    "triage: to_person_via_selector leads to person",
    "triage: on_error leads to person",
    "ask_size: next leads to exchanged",
  ];
  const looks = wires.map((name) =>
    wire(page, name)
      .locator(".wire-line")
      .evaluate((line) => {
        const { strokeDasharray, strokeWidth } = getComputedStyle(line);
        return `${strokeDasharray} ${strokeWidth}`;
      }),
  );
  expect(new Set(await Promise.all(looks)).size).toBe(wires.length);
  await expect(page.locator(".react-flow__edge .wire-gate")).toHaveCount(1);
  await expect(wire(page, "triage: refund leads to refunded").locator(".wire-gate")).toBeVisible();
});

test("a finding shows on its node", async ({ page, server }) => {
  await open(page, server, "flows/gift_card");
  await expect(card(page, "forgotten")).toContainText("1 finding");
  await card(page, "forgotten").click();
  await expect(details(page)).toContainText("unreachable-node");
  await expectAccessible(page, "finding");
});

test("an unwired exit shows on its node", async ({ page, server }) => {
  // No project with an unwired exit is served, so this is the blueprint of a draft.
  const blueprint = await server.call<Blueprint>("/console/api/blueprint");
  for (const way of blueprint.flows.flatMap((flow) => flow.nodes).flatMap((node) => node.ways)) {
    if (way.label === "exchange") way.to = null;
  }
  await page.route("**/blueprint", (route) => route.fulfill({ json: blueprint }));
  await open(page, server, "flows/returns");
  await expect(page.locator("[data-unwired]")).toHaveText(["exchangeunwired"]);
});

test("the keyboard walks a flow", async ({ page, server }) => {
  await open(page, server, "flows/returns");
  await tabTo(page, card(page, "triage"));
  await page.keyboard.press("Enter");
  await expect(details(page)).toContainText("the shoes do not fit");
  await tabTo(page, button(details(page), "ask_size"));
  await page.keyboard.press("Enter");
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("ask_size");
  await tabTo(page, button(details(page), "Close details"));
  await page.keyboard.press("Escape");
  await expect(details(page)).toBeHidden();
});

test("figures tell how often each exit is taken, and where customers drop out", async ({
  page,
  server,
  standIn,
}) => {
  await askForPerson(server, standIn, "anna");
  await askForRefund(server, standIn, "ben", "B100");
  await server.call("/v1/conversations/ben/operator", { action: "approve" });
  for (const [id, answer] of [
    ["cleo", "42"],
    ["dan", "cancel"],
  ] as const) {
    standIn.script.push({ call: { start_return: {} } }, { call: { exchange: {} } });
    await server.write(id, "They are too small", answer);
  }

  await open(page, server, "flows/returns");
  await button(page, "Figures").click();
  await expect(card(page, "triage").locator(".card-count")).toHaveText([
    "1 · 25%",
    "2 · 50%",
    "1 · 25%",
    "0",
  ]);
  await expect(card(page, "ask_size")).toContainText("1 dropped out · 50%");
  await expect(card(page, "exchanged")).not.toContainText("dropped out");
  await expectAccessible(page, "figures");
});

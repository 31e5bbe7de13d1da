import { appendFile, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

import type { Locator, Page } from "@playwright/test";

import { test as base, button, card, expect, expectAccessible, open, write } from "./fixtures.ts";
import { Server } from "./server.ts";

/** Here a gateway edits, and its folder is empty unless the test gives `yaml`. */
const test = base.extend({
  async server({ yaml }, use) {
    const server = await Server.prepare(undefined, {}, ["--edit"]);
    if (yaml) await writeFile(join(server.folder, "project.yaml"), yaml);
    await use(await server.start());
    await server.remove();
  },
});

const drawer = (page: Page) => page.getByRole("complementary", { name: "Drawer" });
const yamlPane = (page: Page) => page.getByRole("complementary", { name: "YAML" });
const outline = (page: Page) => page.getByRole("navigation", { name: "Project" });
const exit = (page: Page, number: number) => page.getByRole("group", { name: `exit ${number}`, exact: true });
const field = (within: Locator, label: string) => within.getByLabel(label, { exact: true });
const options = (within: Locator, label: string) => field(within, label).locator("option:enabled");
const menu = (page: Page) => page.getByRole("dialog").locator(".node-menu strong");
const onDisk = (server: Server) => readFile(join(server.folder, "project.yaml"), "utf8");
const settled = (page: Page) => expect(page.locator(".editor")).toHaveAttribute("aria-busy", "false");

async function press(within: Locator, name: string) {
  await button(within, name).click();
  await settled(within.page());
}

async function fill(within: Locator, texts: Record<string, string>) {
  for (const [label, text] of Object.entries(texts)) {
    await field(within, label).fill(text);
    await within.page().keyboard.press("Tab");
    await settled(within.page());
  }
}

async function choose(within: Locator, label: string, option: string) {
  await field(within, label).selectOption(option);
  await settled(within.page());
}

async function name(page: Page, name: string, kind?: string) {
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill(name);
  if (kind) await choose(dialog, "Kind", kind);
  await press(dialog, "Create");
}

async function pickNode(page: Page, kind: string, name: string) {
  await press(page.getByRole("dialog"), kind);
  await expect(field(drawer(page), "Node name")).toHaveValue(kind.toLowerCase());
  await fill(drawer(page), { "Node name": name });
  await expect(card(page, name)).toBeVisible();
}

async function addNode(page: Page, kind: string, name: string) {
  await button(page, "Add node").click();
  await pickNode(page, kind, name);
}

/** Drags a way's handle onto a node, or onto the empty canvas. */
async function drag(page: Page, from: string, way: string, to?: string) {
  await card(page, from).locator(`[data-way="${way}"] .react-flow__handle`).hover();
  await page.mouse.down();
  const target = to ? card(page, to) : page.getByRole("region", { name: "Canvas" });
  const { x = 0, y = 0, width = 0 } = (await target.boundingBox()) ?? {};
  await page.mouse.move(x + width / 2, y + 8, { steps: 3 });
  await page.mouse.up();
  if (to) await expect(page.getByLabel(`${from}: ${way} leads to ${to}`)).toBeAttached();
}

test("an author builds the returns router in an empty folder, publishes it and talks to it", async ({
  page,
  server,
  standIn,
}) => {
  test.slow();
  const form = drawer(page);
  await open(page, server, "editor");
  await expect(page.getByText("Build your first flow")).toBeVisible();
  await expectAccessible(page, "editor-empty");

  await press(outline(page), "New model");
  await name(page, "default");
  await fill(form, { Name: "scripted", "Base url": `${standIn.url}/v1` });
  await press(form, "Add decide");
  await choose(form, "Decide", "tools");

  await press(outline(page), "New flow");
  await name(page, "returns");
  await addNode(page, "Agent", "triage");
  await fill(form, {
    Goal: "Find out what the customer wants done about their shoes.",
    Instructions: "Ask one short question if it is unclear.\nFinish on not_a_return for anything else.",
  });
  const outcomes = {
    Refund: "the customer wants their money back",
    Exchange: "the shoes do not fit",
    "Not a Return": "the request is about something else",
  };
  for (const [index, [Outcome, Description]] of Object.entries(outcomes).entries()) {
    await press(form, "Add outcome");
    await fill(exit(page, index + 1), { Outcome, Description });
  }
  await press(form, "Add selector exit");
  await fill(exit(page, 4), { Condition: "node.turns > 4" });

  await press(form, "New tool");
  await name(page, "report_defect", "Execute Tool Flow");
  await fill(form, { Description: "Files a warranty claim." });
  await press(form, "Add parameters");
  await press(form, "Add to Parameters");
  await fill(form, { "Name of name": "defect" });
  await choose(form, "Run flow", "Create new flow…");
  await name(page, "file_claim");
  await outline(page).getByText("file_claim").click();
  await addNode(page, "Result", "filed");
  await fill(form, { Result: "Your claim is filed: {{ input.data.toolArgs.defect }}." });

  await outline(page).getByText("returns").click();
  await card(page, "triage").click();
  await press(form, "Add tool exit");
  await drag(page, "triage", "refund");
  await pickNode(page, "End", "send_label");
  await fill(form, { Say: "We have emailed you a return label." });
  await addNode(page, "End", "claim_filed");
  await fill(form, { Say: "{{ output }}" });
  await addNode(page, "Ask", "ask_size");
  await fill(form, { Text: "Which size would you like instead?" });
  await choose(form, "Into", "Create new variable…");
  await name(page, "size");
  await drag(page, "ask_size", "next");
  await pickNode(page, "End", "exchanged");
  await fill(form, { Say: "Size {{ size }} is on its way." });
  await addNode(page, "Handover", "person");
  await drag(page, "person", "next");
  await pickNode(page, "End", "helped");

  await expect(button(page, "Publish")).toBeDisabled();
  await expect(button(page, "Try it")).toBeDisabled();
  await drag(page, "triage", "exchange", "ask_size");
  await drag(page, "triage", "not_a_return", "person");
  await drag(page, "triage", "report_defect", "claim_filed");
  await drag(page, "triage", "on_error", "person");
  await card(page, "triage").click();
  await choose(exit(page, 4), "Leads to", "person");
  await expectAccessible(page, "editor");
  await outline(page).getByText("size").click();
  await choose(form, "Type", "integer");

  await page.reload();
  await button(page, "Try it").click();
  standIn.script.push({ call: { report_defect: { defect: "loose sole" } } });
  await write(page, "The sole came off");
  await expect(page.getByRole("log")).toContainText("Your claim is filed: loose sole.");
  await expectAccessible(page, "editor-trial");
  expect(await readdir(server.folder)).toEqual([".turnwise"]);

  await button(page, "Publish").click();
  await expect(page.getByText("Published", { exact: true })).toBeVisible();
  expect(await onDisk(server)).toContain("- outcome: not_a_return\n");
  standIn.script.push({ call: { exchange: {} } });
  await server.write("ana", "They pinch");
  const turn = await server.call("/v1/conversations/ana/messages", { text: "42" });
  expect(turn).toMatchObject({ messages: [{ text: "Size 42 is on its way." }] });
});

const SHOP = `# The shop.
start: help
tools:
  look_up: {description: Finds an order., run_flow: find}
  weather: {description: Tells the weather., http: {url: "http://127.0.0.1/"}}
flows:
  help:
    start: talk
    nodes:
      talk:
        agent: {goal: Help., tools: [look_up]}
        exits:
          - {response: true, to: done} # at once
        on_error: 'done'
      # The end.
      done: {end: {say: "Bye."}}
  find:
    kind: tool
    start: found
    nodes:
      found: {result: Here.}
`;

test.describe("in a project that exists", () => {
  test.use({ yaml: SHOP });
  test.beforeEach(({ page, server }) => open(page, server, "editor/help"));

  test("an agent node offers only the exits that the rules allow", async ({ page }) => {
    const form = drawer(page);
    await card(page, "talk").click();
    await press(form, "Add tool exit");
    await expect(options(exit(page, 2), "Tool")).toHaveText(["look_up"]);
    await expect(button(form, "Add response exit")).toHaveCount(0);
    await expect(options(form, "On error")).toHaveText(["talk", "done"]);
    await expect(button(form, "Remove On error")).toHaveCount(0);

    for (let count = 0; count < 5; count++) await press(form, "Add outcome");
    await expect(button(form, "Add outcome")).toHaveCount(0);
    await expect(button(form, "Add selector exit")).toBeVisible();

    await choose(exit(page, 3), "Leads to", "done");
    await field(exit(page, 3), "Outcome").clear();
    await page.keyboard.type("In Progress");
    await expect(field(exit(page, 3), "Outcome")).toHaveValue("in_progress");
    await expect(exit(page, 3)).toContainText("an outcome cannot be called in_progress");
    await expect(field(exit(page, 3), "Leads to")).toHaveValue("done");
    await fill(exit(page, 5), { Outcome: "outcome_2" });
    await expect(exit(page, 5)).toContainText("already has an outcome outcome_2");

    await press(exit(page, 3), "Add schema");
    await press(exit(page, 3), "Add to Properties");
    await press(exit(page, 3), "Add require confirmation");
    await expect(yamlPane(page)).toContainText(/schema:\s+type: object\s+properties:\s+name:\s+type: string/);
    await expect(yamlPane(page)).toContainText("require_confirmation: true");
  });

  test("menus follow the kind of flow, and the project's editor settings", async ({ page }) => {
    const form = drawer(page);
    const expectMenu = async (kinds: string) => {
      await button(page, "Add node").click();
      await expect(menu(page)).toHaveText(kinds.split(" "));
      await expectAccessible(page, "editor-menu");
      await page.keyboard.press("Escape");
    };
    await expectMenu("Say Ask Set Branch Call Agent Run Wait Handover Transfer End");
    await outline(page).getByText("find").click();
    await expectMenu("Say Set Branch Call Agent Result End");

    await outline(page).getByText("look_up").click();
    await expect(options(form, "Run flow")).toHaveText(["find", "Create new flow…"]);
    await press(outline(page), "New tool");
    await name(page, "get_help", "Route to Flow");
    await expect(options(form, "Flow")).toHaveText(["help", "Create new flow…"]);

    await outline(page).getByText("Map and settings").click();
    await press(form, "Add editor");
    for (const label of ["Transfer node", "Route to flow tool"]) {
      await press(form, `Add ${label.toLowerCase()}`);
      await field(form, label).click();
      await expect(field(form, label)).not.toBeChecked();
    }
    await outline(page).getByText("help", { exact: true }).click();
    await expectMenu("Say Ask Set Branch Call Agent Run Wait Handover End");
    await outline(page).getByText("get_help").click();
    await choose(form, "Flow", "help");
    await press(outline(page), "New tool");
    await expect(page.getByRole("dialog")).toContainText("Execute Tool Flow");
    await expect(page.getByRole("dialog")).not.toContainText("Route to Flow");
  });

  test("a rename keeps wires, comments and quotes, and a deletion can be undone", async ({
    page,
    server,
  }) => {
    await card(page, "done").click();
    await fill(drawer(page), { "Node name": "farewell" });
    await card(page, "farewell").click();
    await page.keyboard.press("Delete");
    await expect(card(page, "talk")).toContainText("unwired");
    await expect(button(page, "Publish")).toBeDisabled();
    await button(page, "Undo").click();
    await expect(card(page, "farewell")).toBeVisible();
    await button(page, "Redo").click();
    await expect(card(page, "farewell")).toHaveCount(0);
    await page.keyboard.press("Control+z");

    await button(page, "Publish").click();
    await expect.poll(() => onDisk(server)).toBe(SHOP.replaceAll("done", "farewell"));
  });

  test("a draft outlasts a restart, and never overwrites a file that changed on disk", async ({
    page,
    server,
  }) => {
    await card(page, "done").click();
    await fill(drawer(page), { Say: "See you." });
    await server.kill();
    await server.start();
    await page.reload();
    await expect(yamlPane(page)).toContainText('say: "See you."');

    await appendFile(join(server.folder, "project.yaml"), "# Mine.\n");
    await button(page, "Publish").click();
    await expect(page.getByRole("alert")).toContainText("has changed on disk");
    expect(await onDisk(server)).toBe(`${SHOP}# Mine.\n`);
    const saved = page.waitForEvent("download");
    await button(page, "Download my version").click();
    expect(await readFile(await (await saved).path(), "utf8")).toBe(SHOP.replace("Bye.", "See you."));

    page.once("dialog", (dialog) => void dialog.accept());
    await button(page, "Discard the draft").click();
    await expect(yamlPane(page)).toContainText("# Mine.");
  });
});

base("there is no editor without --edit", async ({ page, server }) => {
  await open(page, server, "editor");
  await expect(page.getByRole("link", { name: "Flows" })).toHaveAttribute("aria-current", "page");
  await expect(page.getByRole("link", { name: "Editor" })).toHaveCount(0);
});

test.describe("with a tool that has a secret", () => {
  test.use({ yaml: SHOP.replace("http://127.0.0.1/", "http://127.0.0.1/?key={{ env.KEY }}") });

  test("a change to its request is explained, and cannot be tried or published", async ({ page, server }) => {
    await open(page, server, "editor");
    await press(outline(page), "weather");
    await fill(drawer(page), { Url: "http://127.0.0.1:2/?key={{ env.KEY }}" });
    await expect(drawer(page)).toContainText("weather sends an environment variable");
    await expect(button(page, "Publish")).toBeDisabled();
    await expect(button(page, "Try it")).toBeDisabled();
    await expectAccessible(page, "editor-secret");
  });
});

import { button, expect, expectAccessible, open, test } from "./fixtures.ts";
import { KEY } from "./server.ts";

test("the printed link signs in once, and holds no lasting key", async ({ page, context, server }) => {
  expect(server.link).not.toContain(KEY);
  await page.goto(server.link);
  await expect(page.getByRole("heading", { name: "Map" })).toBeVisible();
  expect(page.url()).toBe(`${server.url}/`);

  const second = await context.newPage();
  await second.goto(server.link);
  await expect(second.getByRole("alert")).toContainText("has been used");
});

test("a key signs in until it signs out, and a wrong one does not", async ({ page, server }) => {
  await page.goto(server.url);
  await page.getByLabel("Key").fill("guess");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("does not know this key");
  await expectAccessible(page, "sign-in");

  await page.getByLabel("Key").fill(` ${KEY} `);
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle("shoe_shop · Turnwise");
  await page.reload();
  await button(page, "Sign out").click();
  await page.reload();
  await expect(page.getByLabel("Key")).toBeVisible();
});

test("an operator is offered the inbox alone", async ({ page, server }) => {
  await open(page, server, "flows/returns", "anas-key");
  await expect(page.getByRole("navigation", { name: "Views" }).getByRole("link")).toHaveText(["Inbox"]);
  await expect(page.getByText("Nobody is waiting")).toBeVisible();
});

test("the chosen theme outlasts a reload", async ({ page, server }) => {
  await open(page, server, "inbox");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(246, 246, 248)");
  await button(page, "Switch between light and dark").click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(16, 17, 23)");
});

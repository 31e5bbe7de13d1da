import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // Generous, so that the tests hold on a loaded machine. None of them measures time.
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 860 },
    actionTimeout: 20_000,
    launchOptions: {
      executablePath: process.env.TURNWISE_CHROMIUM,
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});

import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";

const chromium = (env.PATH ?? "")
  .split(":")
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

export default defineConfig({
  testDir: "browser",
  outputDir: "target/browser",
  workers: 1,
  projects: [{ name: "tests" }, { name: "benchmark", testMatch: "*.benchmark.ts" }],
  // Generous, since the machine may be busy with the other tests.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  // On a busy machine a step can come before the page is ready for it. The report lists a test that needed a second try as flaky.
  retries: 1,
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromium },
  },
});

import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/programs.js";

export default defineConfig({
  testDir: "tests",
  // Without a graphics card one page keeps two cores busy.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: { launchOptions, viewport: { width: 1100, height: 620 }, colorScheme: "dark" },
  // The viewer's tests run in both, but for those tagged @server: of watchers, of a file on disk, and of replays.
  projects: [
    { name: "server", testIgnore: "studio/*" },
    { name: "studio", grepInvert: /@server/, use: { inStudio: true, offline: true } },
  ],
});

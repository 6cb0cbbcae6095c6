import { expect } from "@playwright/test";
import { run } from "../scripts/programs.js";
import { bright, button, openReplay, pixels, shareGone, stepShown, test, writeScenario } from "./fixtures.js";

const markup = "</script><img src=x onerror=alert(1)><!-- <script>";

async function expectScrubbing(page, last) {
  await expect.poll(() => stepShown(page)).toBe(last);
  const end = await pixels(page, bright);
  expect(end.length).toBeGreaterThan(1500);
  await page.getByRole("slider", { name: "Frame" }).fill("3");
  await expect.poll(() => stepShown(page)).toBe(3);
  expect(shareGone(end, await pixels(page, bright))).toBeGreaterThan(0.3);
  await button(page, "Step").click();
  await expect.poll(() => stepShown(page)).toBe(4);
}

test("a replay plays from a file, with no server and no network", async ({ page, context }) => {
  await context.setOffline(true);
  await openReplay(page, "food-chain", "--steps", 30);
  await expect(page.getByRole("heading", { name: "Food chain" })).toBeVisible();
  await expectScrubbing(page, 30);
});

test("a tracks file plays, with a scrubber", async ({ page, view }) => {
  const path = test.info().outputPath("tracks.csv");
  run("run", "boids", "--steps", 20, "--tracks", path);
  await view(path);
  await expect(page.getByLabel("Legend")).toContainText("bird400");
  await expectScrubbing(page, 20);
});

for (const live of [true, false]) {
  test(`markup in a scenario stays text in ${live ? "the viewer" : "a replay"}`, async ({ page, view }) => {
    const path = writeScenario(`title = '${markup}'
about = '${markup}'
[species.bird]
count = 1
when = [{ if = "step == 0", say = '${markup}' }]
`);
    await (live ? view(path) : openReplay(page, path, "--steps", 2));
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
    await page.getByRole("tab", { name: "Events" }).click();
    await expect(page.getByRole("list")).toContainText(markup);
    await expect(page.locator("img")).toHaveCount(0);
  });
}

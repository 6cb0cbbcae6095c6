import { expect } from "@playwright/test";
import { button, openFiles, stepShown, test, writeFile, writeScenario } from "../fixtures.js";
import { apply, field, legend, linkTo, textOf } from "./helpers.js";

const stones = (count) => `[species.stone]\ncount = ${count}\n`;
/** For 100,000 stones this takes 10^11 sines. */
const slow = '"sum(sum(sin(id * i + j + step) for i in range(1000)) for j in range(1000))"';
const slowToStart = `${stones(100_000)}vars.x = ${slow}\n`;
const runaway = (step) => `${stones(100_000)}vars.x = 1
[[species.stone.when]]
if = "step >= ${step}"
set.x = ${slow}
`;

test("an edit that runs away is stopped, its text stays, and the old model comes back", async ({ page, view }) => {
  await view(writeScenario(stones(3)), "--steps", 0);
  await apply(page, slowToStart);
  await expect(button(page, "Stop")).toBeVisible();
  // The page is not frozen.
  await field(page).press("Control+End");
  await page.keyboard.type("# mine");
  await button(page, "Stop").click();
  await expect(page.locator(".verdict")).toContainText("was stopped");
  expect(await textOf(page)).toBe(`${slowToStart}# mine`);
  await button(page, "Step").click();
  await expect.poll(() => stepShown(page)).toBe(1);
  await expect(legend(page)).toContainText("stone3");
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a run that runs away later is stopped, and its text is still marked as not saved", async ({ page, view }) => {
  await view(writeScenario(stones(3)));
  await apply(page, runaway(30));
  await expect(legend(page)).toContainText("stone100,000");
  await button(page, "Stop").click();
  await expect(page.locator(".verdict")).toContainText("was stopped");
  expect(await textOf(page)).toBe(runaway(30));
  await expect(page.getByRole("tab", { name: /Text.*not saved/ })).toBeVisible();
  await apply(page, stones(4));
  await expect(legend(page)).toContainText("stone4");
});

test("a link whose model never starts can be stopped", async ({ page }) => {
  await page.goto(linkTo({ format: 1, name: "slow", text: slowToStart }));
  await button(page, "Stop").click();
  await expect(page.locator(".verdict")).toContainText("was stopped");
  await expect.poll(() => textOf(page)).toBe(slowToStart);
});

test("a model that outgrows the memory is refused, and the next one runs", async ({ page, view }) => {
  await view(writeScenario(stones(3)), "--steps", 0);
  await openFiles(page, writeFile("huge.toml", `run.max_agents = 2e9\n${stones(1e9)}`));
  await expect(page.locator(".verdict")).toContainText("not enough memory");
  await apply(page, stones(5));
  await expect(legend(page)).toContainText("stone5");
});

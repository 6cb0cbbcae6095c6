import { expect } from "@playwright/test";
import { readFileSync, statSync } from "node:fs";
import { built, run } from "../../scripts/programs.js";
import {
  button,
  downloaded,
  expectUsable,
  openFiles,
  openPage,
  openTab,
  stepShown,
  studioAddress,
  test,
  writeFile,
} from "../fixtures.js";
import { apply, field, legend, nativeHash, runTo, shownHash, textOf } from "./helpers.js";

const flock = (rule) => `world = { size = [60, 60], edges = "wrap" }
parameters.noise = { value = 0.5, min = 0, max = 2 }
parameters.reach = { value = 5, min = 1, max = 9 }
measures.order = "polarization(bird)"
[species.bird]
count = 80
sense.near = { radius = "reach" }
move = { speed = 1, heading = "${rule}" }
`;

async function sweep(page, settings) {
  const panel = await openTab(page, "Sweep");
  for (const [label, value] of Object.entries(settings)) {
    const control = panel.getByLabel(label, { exact: true });
    await (label.endsWith("parameter") ? control.selectOption(value) : control.fill(value));
  }
  await button(page, "Run the sweep").click();
  return panel;
}

function nativeTable(...words) {
  const path = test.info().outputPath("native.csv");
  run("sweep", ...words, "--out", path, "--overwrite");
  return readFileSync(path, "utf8");
}

const savedTable = async (page) => readFileSync(await downloaded(page, button(page, "Table as CSV")), "utf8");

for (const width of [1100, 390]) {
  test(`a student's whole job, at ${width} pixels`, async ({ page, context }) => {
    await page.setViewportSize({ width, height: 780 });
    await openPage(page);
    await openFiles(page, writeFile("homework.toml", flock("wander(noise)")));
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("homework.toml");

    await apply(page, flock("wander(noise) + alignment(nearr)"));
    await expect(page.locator(".verdict")).toContainText(/Line 8: .*Did you mean 'near'/);
    const mended = flock("wander(noise) + alignment(near)");
    await apply(page, mended);
    await expect(page.locator(".verdict")).toBeEmpty();
    await expectUsable(page);
    await openTab(page, "Model");
    await page.getByRole("slider", { name: "reach", exact: true }).fill("7");

    const file = writeFile("mended.toml", mended);
    const panel = await sweep(page, { "First parameter's values": "0:2:1", Replicates: "2", Steps: "40" });
    await expect(panel.getByRole("img", { name: "Plot of the sweep" }).locator("circle")).toHaveCount(3);
    await expect(panel.getByRole("row")).toHaveCount(1 + 6);
    await expectUsable(page);
    const design = ["--set", "reach=7", "--vary", "noise=0:2:1", "--replicates", 2, "--steps", 40];
    expect(await savedTable(page)).toBe(nativeTable(file, ...design));
    await expect(panel.locator("code")).toHaveText(
      `covey sweep homework.toml ${design.join(" ")} --seed 1 --out sweep.csv`,
    );

    const hash = await runTo(page, 30);
    expect(hash).toBe(nativeHash("run", file, "--set", "reach=7", "--steps", 30));
    await button(page, "Share").click();
    await expectUsable(page.getByRole("dialog"));
    const handedIn = await downloaded(page, button(page, "Save as page"));

    const teacher = await context.newPage();
    await openPage(teacher, handedIn);
    expect(await shownHash(teacher, 30)).toBe(hash);
    await openTab(teacher, "Text");
    expect(await textOf(teacher)).toBe(mended);
  });
}

test("two parameters give a map, on several workers, and failed runs have their rows", async ({ page, view }) => {
  const file = writeFile("two.toml", flock("wander(noise) + alignment(near) / reach * (1 / reach)"));
  await page.addInitScript(() => Object.defineProperty(globalThis.navigator, "hardwareConcurrency", { value: 3 }));
  await view(file, "--steps", 0, "--seed", 9);
  const panel = await sweep(page, {
    "First parameter's values": "0,1",
    "Second parameter": "reach",
    "Second parameter's values": "0,3,6",
    Steps: "20",
    "Average the last": "5",
  });
  await expect(panel.getByRole("status")).toContainText(/18 of 18 runs, on 3 workers\s+Run 0 failed/);
  await expect(panel.getByRole("img")).toContainText("order");
  const design = [
    "--vary",
    "noise=0,1",
    "--vary",
    "reach=0,3,6",
    "--replicates",
    3,
    "--steps",
    20,
    "--average-last",
    5,
  ];
  expect(() => nativeTable(file, ...design, "--seed", 9)).toThrow("6 of 18 runs failed");
  expect(await savedTable(page)).toBe(readFileSync(test.info().outputPath("native.csv"), "utf8"));
});

test("a sweep is refused with its cause, or can be stopped", async ({ page, view }) => {
  await view(writeFile("one.toml", flock("wander(noise)")), "--steps", 0);
  const panel = await sweep(page, { "First parameter's values": "0:1:0.0001" });
  await expect(panel.getByRole("status")).toContainText("That is 30003 runs, and the studio does up to 20000");
  await sweep(page, { "First parameter's values": "0,1", Steps: "1000000000" });
  await expect(panel.getByRole("status")).toContainText("0 of 6 runs");
  await button(page, "Stop the sweep").click();
  await expect(panel.getByRole("status")).toHaveText("The sweep was stopped.");
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a first visit shows the pond running, and offers the tutorial once", async ({ page }) => {
  expect(statSync(built("covey-studio.html")).size).toBeLessThanOrEqual(5_000_000);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await openPage(page);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Frog pond");
  await expect.poll(() => stepShown(page)).toBeGreaterThan(3);
  expect(requests.filter((address) => !address.startsWith("blob:"))).toEqual([studioAddress]);

  await button(page, "Start the tutorial").click();
  const lesson = page.getByRole("region", { name: "Tutorial" });
  const shown = [/fish/, /fish/, /shark/, /calm/, /calm/, /calm/];
  for (const [index, words] of shown.entries()) {
    await expect(lesson).toContainText(`${index + 1} of 6`);
    await expect(legend(page)).toContainText(words);
    await expect(field(page)).toContainText("Fish and sharks");
    await expect(page.locator(".verdict")).toBeEmpty();
    await button(page, index < 5 ? "Next" : "Finish").click();
  }
  await expect(lesson).toBeHidden();

  await page.goto("about:blank");
  await openPage(page);
  await expect(button(page, "Start the tutorial")).toBeHidden();
});

test("the offer, the File menu and the tutorial can be used at 390 pixels", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await openPage(page);
  await expectUsable(page);
  await button(page, "File").click();
  await expectUsable(page.getByRole("dialog"));
  await button(page, "Tutorial").click();
  await expect(button(page, "Next")).toBeVisible();
  await expectUsable(page);
});

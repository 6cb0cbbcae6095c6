import { test as base, expect } from "@playwright/test";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { PNG } from "pngjs";
import { built, run, serve, workerOf } from "../scripts/programs.js";

export const test = base.extend({
  inStudio: [false, { option: true }],

  /** The kinds of question that the page has `asked`, and whether the next gets a yes. */
  // eslint-disable-next-line no-empty-pattern
  questions: ({}, use) => use({ asked: [], accept: true }),

  /** Every test fails on an error in the page, on an alert, and on a request to anywhere but its own server. */
  page: async ({ page, questions }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => {
      if (dialog.type() === "alert") faults.push(dialog.message());
      questions.asked.push(dialog.type());
      return questions.accept ? dialog.accept() : dialog.dismiss();
    });
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().startsWith("Failed to load")) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (!/^(http:\/\/127\.0\.0\.1:|file:|blob:|data:)/.test(request.url())) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },

  /** Starts `covey view` and opens its page, or does the same in the studio. */
  view: async ({ page, inStudio }, use) => {
    const servers = [];
    await use(async (...words) => {
      if (inStudio) return viewInStudio(page, words);
      const server = await serve(...words, "--threads", 1);
      servers.push(server);
      await page.goto(server.address);
      await expect(page.getByRole("timer")).toContainText("step");
      return server;
    });
    for (const server of servers) server.stop();
  },
});

export const studioAddress = pathToFileURL(built("covey-studio.html")).href;

export async function openPage(page, address = studioAddress) {
  await page.goto(address.startsWith("/") ? pathToFileURL(address).href : address);
  await expect(page.getByRole("timer")).toContainText("step");
  return workerOf(page);
}

/** Chooses files in the studio's File menu. */
export async function openFiles(page, ...paths) {
  await button(page, "File").click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Open files").click()]);
  await chooser.setFiles(paths);
}

async function viewInStudio(page, words) {
  if (words[0].endsWith(".csv")) {
    await openPage(page);
    await openFiles(page, words[0]);
    return expect(button(page, "Back to the model")).toBeVisible();
  }
  const path = test.info().outputPath("studio.html");
  run("page", ...words, "--out", path);
  return openPage(page, path);
}

export function writeFile(name, text) {
  const path = test.info().outputPath(name);
  writeFileSync(path, text);
  return path;
}

export const writeScenario = (text) => writeFile("scenario.toml", text);

export async function openReplay(page, ...words) {
  const path = test.info().outputPath("replay.html");
  run("render", ...words, "--out", path);
  await page.goto(pathToFileURL(path).href);
  await expect(page.getByRole("timer")).toContainText("step");
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export async function openTab(page, name) {
  await page.getByRole("tab", { name }).click();
  return page.getByRole("tabpanel", { name });
}

/** The pixel of a point in a world of 100 by 100, which is drawn 620 - 2 * 76 pixels high. */
export async function pixelOf(page, x, y) {
  const { width, height } = await page.locator(".stage").boundingBox();
  return [width / 2 + (x - 50) * 4.68, height / 2 - (y - 50) * 4.68];
}

/** Pauses a recording or a replay at the frame with this index. */
export async function seek(page, index) {
  await button(page, "Step").click();
  await page.getByRole("slider", { name: "Frame" }).fill(String(index));
}

export async function stepShown(page) {
  return Number(/step (\d+)/.exec(await page.getByRole("timer").textContent())[1]);
}

/** A screenshot of the stage, with the controls hidden. */
export async function stagePicture(page) {
  const clip = await page.locator(".stage").boundingBox();
  const style = "main > :not(.stage) { visibility: hidden } .stage { outline: 0 }";
  return PNG.sync.read(await page.screenshot({ clip, style }));
}

/** The positions of the stage's pixels for which `matches(red, green, blue)` holds. */
export async function pixels(page, matches) {
  const { data, width } = await stagePicture(page);
  const found = [];
  for (let at = 0; at < data.length; at += 4) {
    if (matches(data[at], data[at + 1], data[at + 2]))
      found.push({ x: (at / 4) % width, y: Math.floor(at / 4 / width) });
  }
  return found;
}

/** Brighter than any scenery. */
export const bright = (red, green, blue) => red > 100 || green > 100 || blue > 135;
export const yellow = (red, green, blue) => red > 150 && green > 150 && blue < 60;

export function middle(places) {
  const mean = (axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length;
  return { x: mean("x"), y: mean("y") };
}

/** The share of the places in `before` that are not in `after`. */
export function shareGone(before, after) {
  const kept = new Set(after.map(({ x, y }) => `${x},${y}`));
  return before.filter(({ x, y }) => !kept.has(`${x},${y}`)).length / before.length;
}

/** Takes steps of a paused run, and waits until the page shows the last. */
export async function advance(page, server, steps) {
  for (let step = 0; step < steps; step++) await server.command({ do: "step" });
  const { step } = await server.header();
  await expect.poll(() => stepShown(page)).toBe(step);
}

export async function downloaded(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** The names of the controls that are too small to use, off the screen, or under something else. */
function unusableControls(within) {
  return within.locator("button:visible, input:visible, select:visible").evaluateAll((controls) =>
    controls.flatMap((control) => {
      if (control.closest("[role=tabpanel], dialog")) control.scrollIntoView({ block: "center" });
      const { left, top, width, height } = control.getBoundingClientRect();
      const isOnTop = ([x, y]) => control.contains(document.elementFromPoint(left + x * width, top + y * height));
      const spots = [0.2, 0.8].flatMap((x) => [0.2, 0.8].map((y) => [x, y]));
      const usable = width >= (control.type === "range" ? 60 : 12) && spots.every(isOnTop);
      return usable ? [] : [control.ariaLabel ?? control.textContent];
    }),
  );
}

/** `within` is the page, or a dialog. */
export const expectUsable = (within) => expect.poll(() => unusableControls(within)).toEqual([]);

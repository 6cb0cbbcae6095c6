import { expect } from "@playwright/test";
import { readFileSync, writeFileSync } from "node:fs";
import { button, downloaded, openTab, test, writeScenario } from "./fixtures.js";

const stones = (count) => `[species.stone]\ncount = ${count}\n`;
const field = (page) => page.getByLabel("Scenario text");
const legend = (page) => page.getByLabel("Legend");
const textOf = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
const expectText = (page, text) => expect.poll(() => textOf(page)).toBe(text);

async function typeAtEnd(page, words) {
  await field(page).press("Control+End");
  await page.keyboard.type(words);
}

async function openEditor(page, view, text, ...words) {
  const path = writeScenario(text);
  const server = await view(path, "--steps", 0, ...words);
  await openTab(page, "Text");
  await expectText(page, text);
  return { path, server };
}

test("unsaved text is marked, and outlasts a reload until it is downloaded", async ({ page, view, questions }) => {
  await openEditor(page, view, stones(3));
  await typeAtEnd(page, "# mine");
  await page.reload();
  const panel = await openTab(page, "Text");
  await expectText(page, `${stones(3)}# mine`);
  await expect(panel).toContainText("Not applied or saved");
  await expect(page.getByRole("tab", { name: /Text.*not saved/ })).toBeVisible();

  await button(page, "Apply").click();
  await expect(panel).toContainText("Not saved");
  await page.reload();
  await openTab(page, "Text");
  await expect(panel).toContainText("Not saved");
  expect(questions.asked).toEqual(["beforeunload", "beforeunload"]);

  expect(readFileSync(await downloaded(page, button(page, "Download")), "utf8")).toBe(`${stones(3)}# mine`);
  await expect(panel).not.toContainText("Not saved");
  await page.reload();
  expect(questions.asked).toHaveLength(2);
});

test("the gallery asks before it replaces unsaved text", async ({ page, view, questions }) => {
  await openEditor(page, view, stones(3));
  await typeAtEnd(page, "# mine");
  await button(page, "Gallery").click();
  questions.accept = false;
  await page.getByRole("button", { name: /^Boids/ }).click();
  await expect.poll(() => questions.asked).toEqual(["confirm"]);
  await expectText(page, `${stones(3)}# mine`);
  questions.accept = true;
  await page.getByRole("button", { name: /^Boids/ }).click();
  await expect(field(page)).toContainText('title = "Boids"');
});

test("applied text outlasts a restart of the server @server", async ({ page, view }) => {
  const { path, server } = await openEditor(page, view, stones(3));
  await field(page).fill(stones(8));
  await button(page, "Apply").click();
  await expect(legend(page)).toContainText("stone8");
  server.stop();
  await expect(page.getByText("covey has stopped")).toBeVisible();
  await server.stopped;
  const reloaded = page.waitForEvent("load");
  await view(path, "--steps", 0, "--port", new URL(server.address).port);
  await reloaded;
  await expect(legend(page)).toContainText("stone3");
  await openTab(page, "Text");
  await expectText(page, stones(8));
});

test("a change of the file leaves typed text alone, and Revert shows it @server", async ({ page, view }) => {
  const { path } = await openEditor(page, view, stones(3));
  await typeAtEnd(page, "# mine");
  writeFileSync(path, stones(5));
  await expect(legend(page)).toContainText("stone5");
  await expectText(page, `${stones(3)}# mine`);
  await button(page, "Revert").click();
  await expectText(page, stones(5));
  writeFileSync(path, stones(6));
  await expectText(page, stones(6));
});

test("typing goes on undisturbed while a text is applied @server", async ({ page, view }) => {
  await openEditor(page, view, stones(3));
  await field(page).fill(stones(5000));
  // The command is held up, as it would be while a large model starts.
  let letThrough;
  const typed = new Promise((resolve) => (letThrough = resolve));
  await page.route("**/api/command", (route) => typed.then(() => route.continue()));
  await page.keyboard.press("Control+Enter");
  await typeAtEnd(page, "# before");
  letThrough();
  await expect(legend(page)).toContainText("stone5,000");
  await page.keyboard.type(" and after");
  await expectText(page, `${stones(5000)}# before and after`);
});

test("undo goes back as far as the loaded text and no further", async ({ page, view }) => {
  await openEditor(page, view, stones(3));
  await typeAtEnd(page, "#");
  for (let undo = 0; undo < 3; undo++) await page.keyboard.press("Control+z");
  await page.keyboard.type("!");
  await expectText(page, `${stones(3)}!`);
});

test("a fault found in the first step is marked at its line", async ({ page, view }) => {
  const { server } = await openEditor(page, view, `${stones(3)}move.speed = "1 / step"\n`);
  await server.command({ do: "step" });
  await expect(page.locator(".verdict")).toContainText("Line 3: in step 1");
  await expect(page.locator(".cm-line:has(.cm-lintRange-error)")).toHaveText('move.speed = "1 / step"');
  await field(page).fill(stones(3));
  await button(page, "Apply").click();
  await expect(page.locator(".verdict")).toBeEmpty();
});

test("a file that is mended on disk clears its error @server", async ({ page, view }) => {
  const { path } = await openEditor(page, view, stones(3));
  writeFileSync(path, stones('"thre"'));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("thre");
  writeFileSync(path, stones(3));
  await expectText(page, stones(3));
  await expect(page.locator(".verdict")).toBeEmpty();
});

test("a seed in the text is obeyed after New seed", async ({ page, view }) => {
  await openEditor(page, view, stones(3));
  const seed = page.getByRole("textbox", { name: "Seed", exact: true });
  await page.setViewportSize({ width: 1600, height: 620 });
  await button(page, "New seed").click();
  await expect(seed).not.toHaveValue("1");
  await field(page).fill(`${stones(4)}[run]\nseed = 5\n`);
  await button(page, "Apply").click();
  await expect(legend(page)).toContainText("stone4");
  await expect(seed).toHaveValue("5");
});

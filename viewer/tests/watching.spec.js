import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import {
  advance,
  bright,
  button,
  downloaded,
  middle,
  pixels,
  shareGone,
  stepShown,
  test,
  writeScenario,
  yellow,
} from "./fixtures.js";

const loner = (start, world = "") => `
[world]
shape = "rectangle"
size = 100
${world}
[species.loner]
count = 1
color = "#ffff00"
vars = { hunger = 4 }
start = { size = 4, ${start} }
[species.absent]
`;

for (const name of ["pond", "food-chain", "event-flock", "couzin"]) {
  test(`${name} is drawn, and moves`, async ({ page, view }) => {
    await view(name, "--steps", 0);
    await expect.poll(async () => (await pixels(page, bright)).length).toBeGreaterThan(800);
    const before = await pixels(page, bright);
    await button(page, "Play").click();
    await expect.poll(() => stepShown(page)).toBeGreaterThan(20);
    await page.keyboard.press("Space");
    await expect.poll(async () => shareGone(before, await pixels(page, bright))).toBeGreaterThan(0.15);
    expect((await pixels(page, bright)).length).toBeGreaterThan(1000);
  });
}

test("an agent is drawn at its size, and the view zooms, pans and fits", async ({ page, view }) => {
  await view(writeScenario(loner("position = [50, 50]")), "--steps", 0);
  // The world is 100 high in 620 - 2 * 76 pixels.
  const area = Math.PI * (4 * 4.68) ** 2;
  const relativeArea = async () => (await pixels(page, yellow)).length / area;
  await expect.poll(relativeArea).toBeCloseTo(1, 0.8);
  const first = middle(await pixels(page, yellow));
  await page.locator(".stage").press("+");
  await expect.poll(relativeArea).toBeCloseTo(1.25 ** 2, 0.7);
  await page.keyboard.press("ArrowLeft");
  await expect.poll(async () => middle(await pixels(page, yellow)).x).toBeCloseTo(first.x + 40, 0);
  await page.keyboard.press("0");
  await expect.poll(relativeArea).toBeCloseTo(1, 0.8);
});

test("a trail breaks at a wrapped edge", async ({ page, view }) => {
  const start = "position = [85, 50], heading = [1, 0], speed = 5";
  const server = await view(writeScenario(loner(start, 'edges = "wrap"')), "--steps", 0);
  for (let step = 0; step < 6; step++) await advance(page, server, 1);
  const marks = await pixels(page, (red, green, blue) => red > blue + 12);
  const { width } = await page.locator(".stage").boundingBox();
  const between = (from, to) =>
    marks.filter(({ x }) => Math.abs((x - width / 2) / 4.68 + 50 - (from + to) / 2) < (to - from) / 2);
  expect(between(88, 95).length).toBeGreaterThan(20);
  expect(between(30, 80)).toEqual([]);
});

test("dragging orbits a solid world", async ({ page, view }) => {
  await view("couzin", "--steps", 0);
  const before = await pixels(page, bright);
  await page.mouse.move(300, 300);
  await page.mouse.down();
  await page.mouse.move(450, 320, { steps: 3 });
  await page.mouse.up();
  const after = await pixels(page, bright);
  expect(shareGone(before, after)).toBeGreaterThan(0.5);
  expect(Math.abs(middle(after).x - middle(before).x)).toBeLessThan(60);
});

test("the keyboard plays, steps, resets, recolours and changes the theme", async ({ page, view }) => {
  await view(writeScenario(loner("position = [50, 50]")), "--steps", 0);
  await page.keyboard.press(".");
  await expect.poll(() => stepShown(page)).toBe(1);
  await page.keyboard.press("Space");
  await expect.poll(() => stepShown(page)).toBeGreaterThan(3);
  await page.keyboard.press("Space");
  await expect(button(page, "Play")).toBeVisible();
  await page.keyboard.press("r");
  await expect.poll(() => stepShown(page)).toBe(0);

  for (let turn = 0; turn < 4; turn++) await page.keyboard.press("c");
  await expect(page.getByLabel("Colour by")).toHaveValue("hunger");
  await expect(page.locator(".ramp")).toHaveText("44");
  expect(await pixels(page, yellow)).toEqual([]);
  await page.keyboard.press("d");
  await expect.poll(async () => (await pixels(page, (red) => red > 230)).length).toBeGreaterThan(400_000);
});

test("the frog's meals are logged, and its pond is plotted and downloaded", async ({ page, view }) => {
  const server = await view("pond", "--steps", 0);
  await advance(page, server, 40);
  const bugs = (await server.header()).counts[1];
  expect(bugs).toBeLessThan(100);
  await expect(page.locator(".u-series", { hasText: "bug" }).locator(".u-value")).toHaveText(String(bugs));
  const csv = readFileSync(await downloaded(page, button(page, "Download CSV")), "utf8");
  expect(csv).toMatch(new RegExp(`^step,time,frog,bug\n0,0,1,100\n[^]*\n40,40,1,${bugs}\n$`));
  await page.getByRole("tab", { name: "Events" }).click();
  await expect(page.getByText(/frog 0 eats bug \d+/)).toHaveCount(100 - bugs);
  await expect(page.getByText("the best bugs are around").first()).toBeVisible();
});

test("the gallery opens another scenario", async ({ page, view }) => {
  await view("pond", "--steps", 0);
  await button(page, "Gallery").click();
  await expect(page.locator(".gallery img").first()).toHaveJSProperty("naturalWidth", 560);
  await page.getByRole("button", { name: /^Boids/ }).click();
  await expect(page.getByRole("heading", { name: "Boids" })).toBeVisible();
  await expect(page.getByRole("slider", { name: "vision" })).toHaveValue("15");
});

test("a page without the token only watches, and says when covey stops @server", async ({ page, view }) => {
  const server = await view("pond");
  await page.goto(server.address.split("#")[0]);
  await expect(page.getByText("Watching only")).toBeVisible();
  await expect(page.getByRole("slider", { name: "alarm" })).toBeDisabled();
  server.stop();
  await expect(page.getByText("covey has stopped")).toBeVisible();
});

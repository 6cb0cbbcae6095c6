import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { run } from "../scripts/programs.js";
import { advance, button, downloaded, pixelOf, test, writeScenario } from "./fixtures.js";

// Left to itself the frog hops 5 to the east. Bug 0 is at x = 70, and bug 1 a hop further.
const pond = `[run]
turns = ["frog", "bug"]
[species.bug]
count = 2
start.position = "[70 + 5 * id, 50]"
[species.frog]
count = 1
start.position = [30, 50]
move = { heading = [1, 0], speed = 5 }
eat = { of = "bug", radius = 2 }
`;
const frog = 2;

async function placesOf(server) {
  const [header, ...rows] = (await (await server.get("agents.csv")).text()).trim().split("\n");
  const columns = ["id", "x", "y"].map((name) => header.split(",").indexOf(name));
  const agents = rows.map((row) => columns.map((column) => Number(row.split(",")[column])));
  return Object.fromEntries(agents.map(([id, x, y]) => [id, [Math.round(x), Math.round(y)]]));
}

async function expectSavedRunToEndAsItSays(page) {
  const saved = await downloaded(page, button(page, "This run as a scenario"));
  const replayed = JSON.parse(run("run", saved, "--json"));
  expect(readFileSync(saved, "utf8").split("\n")[0]).toContain(
    `step ${replayed.steps} with state hash ${replayed.state_hash}`,
  );
  return replayed;
}

async function pullFrog(page, tool, x, y) {
  await button(page, tool).click();
  await page.mouse.move(...(await pixelOf(page, 30, 50)));
  await page.mouse.down();
  await page.mouse.move(...(await pixelOf(page, x, y)));
}

test("a dragged frog eats where it is drawn, and the saved run does too", async ({ page, view }) => {
  const server = await view(writeScenario(pond), "--steps", 0);
  await pullFrog(page, "Drag an agent", 70, 50);
  await expect.poll(async () => (await placesOf(server))[frog]).toEqual([70, 50]);
  await advance(page, server, 1);
  expect(await placesOf(server)).toEqual({ 1: [75, 50], [frog]: [70, 50] });
  await page.mouse.up();
  expect((await expectSavedRunToEndAsItSays(page)).counts.bug).toBe(1);
});

test("a steered frog eats where it is drawn", async ({ page, view }) => {
  const server = await view(writeScenario(pond), "--steps", 0);
  await pullFrog(page, "Steer an agent", 70, 50);
  await page.keyboard.press("Space");
  await expect.poll(async () => (await placesOf(server))[frog]).toEqual([70, 50]);
  await advance(page, server, 5);
  expect(await placesOf(server)).toEqual({ 1: [75, 50], [frog]: [70, 50] });
});

test("a reload during a drag lets the agent go @server", async ({ page, view }) => {
  const server = await view(writeScenario(pond), "--steps", 0);
  await pullFrog(page, "Drag an agent", 20, 20);
  await expect.poll(async () => (await placesOf(server))[frog]).toEqual([20, 20]);
  await page.reload();
  const afterAStep = async () => {
    await server.command({ do: "step" });
    return (await placesOf(server))[frog];
  };
  await expect.poll(afterAStep).toEqual([25, 20]);
});

test("the keyboard takes hold of the chosen agent, steers it and lets go", async ({ page, view }) => {
  const server = await view(writeScenario(pond), "--steps", 0);
  await page.locator(".stage").focus();
  for (const key of ["n", "n", "n", "5", "Enter", "Space"]) await page.keyboard.press(key);
  // Each press is 20 pixels, and 140 pixels are 29.9 units.
  for (let press = 0; press < 7; press++) await page.keyboard.press("ArrowUp");
  await expect.poll(async () => (await placesOf(server))[frog]).toEqual([30, 80]);
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await placesOf(server))[frog]).not.toEqual([30, 80]);
});

test("a pond whose bugs were all removed is saved with the hash that it runs to", async ({ page, view }) => {
  const server = await view("pond", "--steps", 0);
  await advance(page, server, 3);
  await server.command({ do: "remove", ids: Array.from({ length: 100 }, (_, index) => index + 1) });
  expect((await expectSavedRunToEndAsItSays(page)).counts).toEqual({ frog: 1, bug: 0 });
});

test("a frog dropped after the end is saved with the hash that it runs to", async ({ page, view }) => {
  const server = await view("pond", "--set", "bugs=1", "--set", "frog_reach=200");
  await expect(page.getByText("The run is over")).toBeVisible();
  await server.command({ do: "add", species: 0, positions: [[40, 40]] });
  expect((await expectSavedRunToEndAsItSays(page)).counts).toEqual({ frog: 2, bug: 0 });
});

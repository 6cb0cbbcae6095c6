import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { run } from "../scripts/programs.js";
import {
  advance,
  button,
  downloaded,
  middle,
  openReplay,
  pixelOf,
  pixels,
  seek,
  stagePicture,
  test,
  writeScenario,
} from "./fixtures.js";

const meadow = `world.size = 100
[species.patch]
grid = 10
vars = { scent = "4 * (index == 12)", height = "position.y", wet = false }
when = { set.wet = "position.x < 10 * (step + 1)" }
look = [
  { by = "scent", range = [0, 4], colors = ["#010203", "#008000", "#fffffe"] },
  { if = "wet and position.y > 90", color = "#0000c0" },
]
[species.ant]
count = 3
start = { position = "[55 + 10 * id, 55]", heading = [1, 0] }
one_per_cell = true
look = [{ color = "#ff0000", shape = "square" }, { if = "id == 1", shape = "disc" }, { if = "id == 2", shape = "none" }]
`;

/** The colours drawn at these points of a world of 100 by 100. */
async function coloursAt(page, ...points) {
  const { data, width } = await stagePicture(page);
  const places = await Promise.all(points.map((point) => pixelOf(page, ...point)));
  return places.map(([x, y]) => {
    const at = 4 * (Math.floor(y) * width + Math.floor(x));
    return data.subarray(at, at + 3).toString("hex");
  });
}

const expectColours = (page, points, colours) => expect.poll(() => coloursAt(page, ...points)).toEqual(colours);

test("cells have their colours under agents in their shapes, and are not counted", async ({ page, view }) => {
  await view(writeScenario(meadow), "--steps", 0);
  const points = [
    [21, 11],
    [19, 11],
    [59, 59],
    [65, 55],
    [69.5, 59.5],
    [75, 55],
  ];
  const colours = ["fffffe", "010203", "ff0000", "ff0000", "010203", "010203"];
  await expectColours(page, points, colours);
  await button(page, "Light or dark").click();
  await expectColours(page, [...points, [-3, 50]], [...colours, "f1efe9"]);

  const legend = page.getByLabel("Legend");
  await expect(legend.locator(".ramp")).toHaveText("04");
  await expect(legend).toContainText("ant3");
  await expect(legend).not.toContainText("100");
  await page.getByLabel("Cells by").selectOption("height");
  await expect(legend.locator(".ramp")).toHaveText("595");
  await expectColours(
    page,
    [
      [5, 5],
      [5, 95],
    ],
    ["440154", "fde725"],
  );
});

test("a click inspects a cell, and a second click on an agent the cell under it", async ({ page, view }) => {
  await view(writeScenario(meadow), "--steps", 0);
  await expectColours(page, [[25, 15]], ["fffffe"]);
  await page.mouse.click(...(await pixelOf(page, 22, 18)));
  const panel = page.getByRole("tabpanel", { name: "Agent" });
  await expect(panel).toContainText("patch 12");
  await expect(panel).toContainText("position[25, 15]");
  await expect(panel).toContainText("scent4");
  await expect(button(page, "Follow")).toBeDisabled();

  await page.mouse.click(...(await pixelOf(page, 55, 55)));
  await expect(panel).toContainText("ant 0");
  await page.mouse.click(...(await pixelOf(page, 55, 55)));
  await expect(panel).toContainText("patch 55");
  await button(page, "Next").click();
  await expect(panel).toContainText("ant 0");
});

test("a fast stroke paints without gaps, and the saved run ends alike", async ({ page, view }) => {
  const server = await view(writeScenario(meadow), "--steps", 0);
  await advance(page, server, 1);
  await button(page, "Drop agents").click();
  await expect(page.getByLabel("Species").locator("option")).toHaveText(["ant"]);
  await button(page, "Paint cells").click();
  await page.getByLabel("Value", { exact: true }).fill("2,5");
  await page.mouse.click(...(await pixelOf(page, 35, 35)));
  await expect(page.getByRole("alert")).toContainText("scent takes a number");

  await page.getByLabel("Value", { exact: true }).fill("2");
  await page.mouse.move(...(await pixelOf(page, 35, 35)));
  await page.mouse.down();
  await page.mouse.move(...(await pixelOf(page, 75, 35)));
  await page.mouse.up();
  const row = [25, 35, 45, 55, 65, 75, 85].map((x) => [x, 35]);
  await expectColours(page, [...row, [55, 45]], ["010203", ...Array(5).fill("008000"), "010203", "010203"]);

  await advance(page, server, 2);
  const saved = await downloaded(page, button(page, "This run as a scenario"));
  expect(readFileSync(saved, "utf8")).toContain(`state hash ${JSON.parse(run("run", saved, "--json")).state_hash}`);
});

test("a replay shows the cells of each frame @server", async ({ page }) => {
  await openReplay(page, writeScenario(meadow), "--steps", 5);
  await seek(page, 2);
  await expectColours(
    page,
    [
      [15, 95],
      [25, 95],
      [25, 15],
    ],
    ["0000c0", "010203", "fffffe"],
  );
  await seek(page, 3);
  await expectColours(page, [[25, 95]], ["0000c0"]);
});

test("a vector is drawn as arrows", async ({ page, view }) => {
  const text = `species.water = { grid = 50, vars.flow = "[index == 0, 0]", look.color = "#000" }`;
  await view(writeScenario(text), "--steps", 0);
  await expect(page.getByLabel("Legend")).toContainText("flowup to 1");
  const [[x, y], [right]] = [await pixelOf(page, 25, 25), await pixelOf(page, 50, 25)];
  const grey = (red, green, blue) => red > 50 && red === green && green === blue;
  const arrow = async () => (await pixels(page, grey)).filter((pixel) => pixel.x < right + 200);
  await expect.poll(async () => middle(await arrow()).y).toBeCloseTo(y, -0.5);
  const barbs = (await arrow()).filter((pixel) => Math.abs(pixel.y + 0.5 - y) > 1.2);
  // It is 85% of a cell of 234 pixels, and its head is at the right.
  expect(middle(barbs).x).toBeCloseTo(x + 96, -1);
});

test("a solid grid shows the chosen layer, whose cells can be picked", async ({ page, view }) => {
  const text = `world = { shape = "box", size = 3 }
species.air = { grid = 1, look = { by = "position.z", colors = ["#ff0000", "#00ff00", "#0000ff"] } }`;
  await view(writeScenario(text), "--steps", 0);
  const pure = (part) => pixels(page, (...rgb) => rgb.every((each, at) => each === (at === part ? 255 : 0)));
  await expect.poll(async () => (await pure(1)).length).toBeGreaterThan(10_000);
  const { width, height } = await page.locator(".stage").boundingBox();
  await page.mouse.click(width / 2, height / 2);
  await expect(page.getByRole("tabpanel", { name: "Agent" })).toContainText("air 13");
  await page.getByRole("slider", { name: "Layer" }).fill("0");
  await expect.poll(async () => (await pure(0)).length).toBeGreaterThan(10_000);
  expect(await pure(1)).toEqual([]);
});

test("a million cells can be watched", async ({ page, view }) => {
  const text = `species.patch = { grid = 0.1, look = { by = "position.x < step", colors = ["#000080", "#ffff00"] } }`;
  const server = await view(writeScenario(text), "--steps", 0);
  expect((await (await server.get("frame")).arrayBuffer()).byteLength).toBeLessThan(1_010_000);
  await advance(page, server, 10);
  await expectColours(
    page,
    [
      [9, 50],
      [11, 50],
    ],
    ["ffff00", "000080"],
  );
});

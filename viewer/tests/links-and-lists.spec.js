import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { run } from "../scripts/programs.js";
import { button, downloaded, openReplay, openTab, pixelOf, pixels, test, writeScenario } from "./fixtures.js";

// The link goes by (-40, -40): through the left edge at y = 20, and then through the bottom at x = 80.
const pair = `
world = { size = 100, edges = "wrap" }
links.tie = { between = "node", directed = true, color = "#ffff00", load = "ties" }
maps.ties = "0,1"
[species.node]
count = 2
color = "#0000ff"
start.position = "[10, 30] if id == 0 else [70, 90]"
sense = { tied.link = "tie", around.voronoi = true }
vars.known = 0
when.set.known = "count(tied) + count(around)"
`;

const minds = `
world.size = 100
parameters = { n = { value = 1000, min = 1, max = 1000 }, gain = [1, 2, 3] }
measures.gains = "[2 * each for each in gain]"
[species.prey]
count = 1
vars.w = "[i - 1 for i in range(n)]"
let.sums = "[sum(w) + each for each in gain]"
move.speed = "0 * sums[0]"
`;

async function expectTheLink(page) {
  const found = await pixels(page, (red, green, blue) => red > blue + 30 && green > blue + 30);
  const isNear = async (x, y) => {
    const [across, down] = await pixelOf(page, x, y);
    return found.some((pixel) => Math.hypot(pixel.x - across, pixel.y - down) < 3);
  };
  const places = [isNear(4, 24), isNear(90, 10), isNear(76, 96), isNear(40, 60)];
  expect(await Promise.all(places)).toEqual([true, true, true, false]);
  await expect(page.getByRole("group", { name: "Legend" })).toContainText("tie1");
}

test("a link is drawn across wrapped edges, live and in a replay", async ({ page, view }) => {
  const scenario = writeScenario(pair);
  await view(scenario, "--steps", 0);
  await expect(() => expectTheLink(page)).toPass();
  await page.keyboard.press("n");
  const panel = page.getByRole("tabpanel", { name: "Agent" });
  await expect(panel).toContainText("tied1 linked by tie");
  await expect(panel).toContainText("around1 by Voronoi cell");
  await openReplay(page, scenario, "--steps", 2);
  await expect(() => expectTheLink(page)).toPass();
});

test("a long list takes one line, and its length changes at a restart", async ({ page, view }) => {
  await view(writeScenario(minds), "--steps", 0);
  await page.keyboard.press("n");
  const panel = page.getByRole("tabpanel", { name: "Agent" });
  await panel.getByText("1,000 items, -1 to 998").click();
  await expect(panel.getByText("997, 998]")).toBeVisible();

  await openTab(page, "Model");
  await page.getByRole("slider", { name: "n", exact: true }).fill("4");
  await button(page, "Restart").click();
  await expect(button(page, "Restart")).toBeHidden();
  await page.keyboard.press("n");
  await expect(panel).toContainText("w[-1, 0, 1, 2]");
  await expect(panel).toContainText("sums[3, 4, 5]");
});

test("a list parameter is changed in a box, and the saved run repeats that", async ({ page, view }) => {
  await view(writeScenario(minds), "--steps", 0);
  await page.getByText("gain", { exact: true }).click();
  await page.getByRole("textbox", { name: "gain items" }).fill("[1, 2, 30]");
  await page.keyboard.press("Tab");
  await expect(page.locator("summary", { hasText: "gain" })).toContainText("[1, 2, 30]");
  const saved = await downloaded(page, button(page, "This run as a scenario"));
  const summary = JSON.parse(run("run", saved, "--json"));
  expect(summary.measures.gains).toEqual([2, 4, 60]);
  expect(readFileSync(saved, "utf8")).toContain(summary.state_hash);
});

import { expect } from "@playwright/test";
import { advance, button, openReplay, seek, test, writeScenario } from "./fixtures.js";

const controlled = `
[parameters]
hungry = false
heeded = { value = 4, min = 2, max = 10, step = 2 }
lag = { value = -3, step = 1 }
view = { value = 90, choices = [90, 180, "1 / 3"] }
wind = { value = [0, 0], choices = [[0, 0], [1, 0.5]] }
[species.ant]
count = 1
move = { speed = "heeded + view + lag if hungry else 0", drift = "wind" }
`;

const parametersOf = (server) => async () => (await server.header()).status.parameters;

test("a switch, a stepped slider and choosers set their parameters, and show them restored", async ({ page, view }) => {
  const server = await view(writeScenario(controlled), "--steps", 0);
  const hungry = page.getByRole("switch", { name: "hungry" });
  await hungry.click();
  await page.getByRole("slider", { name: "heeded" }).press("ArrowRight");
  await page.getByRole("slider", { name: "lag" }).press("ArrowLeft");
  await page.getByRole("combobox", { name: "view" }).selectOption("0.3333333");
  await page.getByRole("combobox", { name: "wind" }).selectOption("1, 0.5");
  await expect.poll(parametersOf(server)).toEqual([true, 6, -4, 1 / 3, [1, 0.5]]);
  await expect(hungry).toBeChecked();

  await button(page, "Restore").click();
  await expect(hungry).not.toBeChecked();
  await expect(page.getByRole("combobox", { name: "view" })).toHaveValue("90");
  await expect(page.getByRole("combobox", { name: "wind" })).toHaveValue("0, 0");
});

test("a chooser shows a value that is none of its choices while that lasts", async ({ page, view, inStudio }) => {
  const server = await view(writeScenario(controlled), "--steps", 0, "--set", "view=45");
  const chooser = page.getByRole("combobox", { name: "view" });
  await expect(chooser).toHaveValue("45");
  await chooser.selectOption("180");
  await expect(chooser.locator("option")).toHaveText(["90", "180", "0.3333333"]);
  if (inStudio) return;
  await page.goto(server.address.split("#")[0]);
  await expect(chooser).toBeDisabled();
  await expect(page.getByRole("switch")).toBeDisabled();
});

const bars = (page) => page.getByRole("img", { name: "Bars of" }).locator("rect");

test("a histogram follows a variable of the agents", async ({ page, view }) => {
  const text = `[species.miser]
    count = 6
    vars = { coins = "id // 4", way = "[3, 4] * (id % 2) / 2", friend = "nobody" }
    when = { if = "id == 0", set.coins = "coins + 3" }`;
  const server = await view(writeScenario(text), "--steps", 0);
  await expect(bars(page)).toHaveText(["0: 4", "1: 2"]);
  const [four, two] = await bars(page).evaluateAll((all) => all.map((bar) => bar.getBBox().height));
  expect(four / two).toBeCloseTo(2);
  await advance(page, server, 1);
  await expect(bars(page)).toHaveText(["0: 3", "1: 2", "3: 1"]);
  await expect(page.getByText("From 0 to 3, mean 0.833.")).toBeVisible();

  const chooser = page.getByLabel("Histogram of");
  await expect(chooser.locator("option")).toHaveText(["miser: coins", "miser: way", "miser: speed", "miser: size"]);
  await chooser.selectOption("miser: way");
  await expect(bars(page)).toHaveText(["0 to below 0.1: 3", "2.5 to below 2.6: 3"]);
  await server.command({ do: "remove", ids: [0, 1, 2, 3, 4, 5] });
  await expect(page.getByText("There are none.")).toBeVisible();
});

test("a histogram counts a million cells", async ({ page, view }) => {
  const text = 'world.size = 1000\n[species.patch]\ngrid = 1\nvars.band = "position.x // 400"\n';
  await view(writeScenario(text), "--steps", 0);
  await expect(bars(page)).toHaveText(["0: 400,000", "1: 400,000", "2: 200,000"]);
});

// Four steps go once round a square.
const circling = `
[measures]
east = "1 if step % 4 == 1 or step % 4 == 2 else 0"
north = "10 if step % 4 >= 2 else 0"
[species.ant]
count = 1
`;

/** The corners of the path, and then the dot, each as its place in the square. */
function corners(chart) {
  return chart.evaluate((node) => {
    const paths = [...node.querySelectorAll(".course")].map((path) => path.getAttribute("d")).join("");
    const spots = paths.match(/[\d.]+ [\d.]+/g).filter((spot, at, all) => spot !== all[at - 1]);
    const dot = node.querySelector("circle");
    const { width, height } = node.viewBox.baseVal;
    return [...spots.map((spot) => spot.split(" ")), [dot.cx.baseVal.value, dot.cy.baseVal.value]].map(
      ([x, y]) => `${y < height / 2 ? "top" : "bottom"} ${x < width / 2 ? "left" : "right"}`,
    );
  });
}

test("one measure is plotted against another, by default the first two that change", async ({ page, view }) => {
  const server = await view(writeScenario(circling), "--steps", 0);
  await advance(page, server, 1);
  await expect(page.getByLabel("Horizontal axis")).toBeHidden();
  await advance(page, server, 2);
  await expect
    .poll(() => corners(page.getByRole("img", { name: "north against east" })))
    .toEqual(["bottom left", "bottom right", "top right", "top left", "top left"]);
  await page.getByLabel("Horizontal axis").selectOption("north");
  await page.getByLabel("Vertical axis").selectOption("east");
  await advance(page, server, 1);
  await expect
    .poll(() => corners(page.getByRole("img", { name: "east against north" })))
    .toEqual(["bottom left", "top left", "top right", "bottom right", "bottom left", "bottom left"]);
});

test("in a replay the dot on that plot follows the frame @server", async ({ page }) => {
  await openReplay(page, writeScenario(circling), "--steps", 3, "--every", 1);
  await seek(page, 1);
  const chart = page.getByRole("img", { name: "north against east" });
  await expect.poll(async () => (await corners(chart)).at(-1)).toBe("bottom right");
});

test("the gallery is grouped by subject, founding models first", async ({ page, view }) => {
  const server = await view("pond", "--steps", 0);
  await page.route("**/thumbnail.png*", (route) => route.abort());
  await button(page, "Gallery").click();
  const words = page.locator(".gallery").locator("h2, b");
  await expect(words.first()).toBeVisible();
  const first = ["Founding models", "Event-driven flock", "Food chain", "Frog pond", "Flocks and swarms"];
  expect((await words.allTextContents()).slice(0, 5)).toEqual(first);
  const entries = await (await server.get("gallery")).json();
  await expect(words).toHaveCount(entries.length + new Set(entries.map(({ subject }) => subject)).size);
});

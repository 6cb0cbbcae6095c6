import { expect } from "@playwright/test";
import { advance, button, openReplay, openTab, seek, test, writeFile, writeScenario } from "./fixtures.js";

const figure = (page, name) => page.locator(".u-series", { hasText: name }).locator(".u-value");
const lines = (page) => page.getByRole("tabpanel", { name: "Events" }).locator(".log li");

const clock = `[measures]
half = "step / 2"
stones = "count(stone)"
[species.stone]
count = 1
`;

test("a recording's figures are those of the frame shown, or unknown", async ({ page, view }) => {
  // One animal always goes east. The other goes east into even frames, and north into odd ones.
  const rows = Array.from({ length: 1100 }, (_, frame) => [
    `${frame},0,${frame},0`,
    `${frame},1,${Math.floor(frame / 2)},${10 + Math.ceil(frame / 2)}`,
  ]);
  await view(writeFile("tracks.csv", ["frame,id,x,y", ...rows.flat()].join("\n")));
  await seek(page, 1003);
  await expect(figure(page, "polarization")).toHaveText(Math.SQRT1_2.toFixed(3));
  await seek(page, 1002);
  await expect(figure(page, "polarization")).toHaveText("1");
  await seek(page, 0);
  await expect(figure(page, "polarization")).toHaveText("unknown");
  await expect(figure(page, "mean_speed")).toHaveText("unknown");
  await expect(page.getByText("The lines join 551 of 1,100 frames.")).toBeVisible();
});

test("a replay's figures are those of the frame shown @server", async ({ page }) => {
  await openReplay(page, writeScenario(clock), "--steps", 1100, "--every", 1);
  await seek(page, 101);
  await expect(figure(page, "half")).toHaveText("50.5");
  await expect(page.getByText("The lines join 551 of 1,101 steps.")).toBeVisible();
});

test("a paused run's figures follow what is done to it", async ({ page, view }) => {
  const server = await view(writeScenario(clock), "--steps", 0);
  await expect(figure(page, "stones")).toHaveText("1");
  await server.command({ do: "add", species: 0, positions: [[5, 5]] });
  await expect(figure(page, "stones")).toHaveText("2");
  await expect(await openTab(page, "Events")).toContainText("stone 1 is born");
});

test("every meal of the pond can be reached", async ({ page, view }) => {
  const server = await view("pond", "--steps", 0);
  await server.command({ do: "rate", rate: 0 });
  await server.command({ do: "play" });
  await expect(page.getByText("The run is over")).toBeVisible();
  const panel = await openTab(page, "Events");
  await expect(panel).toContainText(/\d+ earlier events are not shown/);
  await expect(async () => {
    if (await button(page, "Show more").isVisible()) await button(page, "Show more").click({ timeout: 2000 });
    await expect(panel).not.toContainText("not shown", { timeout: 500 });
  }).toPass();
  await expect(panel.getByText(/frog 0 eats bug \d+/)).toHaveCount(100);
});

test("a long replay says how many events it has left out @server", async ({ page }) => {
  // 6,000 reports, of which the log keeps the last 5,000: those from step 11 on.
  const criers = '[species.crier]\ncount = 100\nwhen = [{ say = "oh" }]\n';
  await openReplay(page, writeScenario(criers), "--steps", 60, "--every", 1);
  await seek(page, 4);
  const panel = await openTab(page, "Events");
  await expect(panel).toContainText("400 events are left out");
  await seek(page, 11);
  await expect(panel).toContainText("1,000 events are left out");
  await expect(lines(page)).toHaveCount(100);
  await expect(panel.getByLabel("states")).toBeHidden();
});

test("the filter for states lets no meal through", async ({ page, view }) => {
  const text = `[species.cow]
count = 1
start.position = [5, 5]
states = { hungry = {}, full = {} }
eat = { of = "hay", radius = 1, goto = "full" }
[species.hay]
count = 1
start.position = [5, 5]
`;
  await advance(page, await view(writeScenario(text), "--steps", 0), 1);
  const panel = await openTab(page, "Events");
  await expect(lines(page)).toHaveCount(2);
  await panel.getByLabel("meals").uncheck();
  await expect(lines(page)).toHaveText(["1cow 0 goes from hungry to full"]);
});

test("the seed is shown in full, also to a watcher", async ({ page, view, inStudio }) => {
  const server = await view("pond", "--steps", 0);
  const box = page.getByRole("textbox", { name: "Seed", exact: true });
  for (const seed of ["888888", "18446744073709551615"]) {
    await server.command({ do: "reset", seed });
    await expect(box).toHaveValue(seed);
    expect(await box.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  }
  if (inStudio) return;
  await page.goto(server.address.split("#")[0]);
  await expect(page.getByText("seed 18446744073709551615")).toBeVisible();
});

test("a replay shows its seed @server", async ({ page }) => {
  await openReplay(page, "pond", "--steps", 2, "--seed", 42);
  await expect(page.getByText("seed 42")).toBeVisible();
});

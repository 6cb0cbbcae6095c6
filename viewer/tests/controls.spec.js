import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { advance, button, downloaded, expectUsable, openReplay, openTab, test, writeScenario } from "./fixtures.js";

test("Space plays and pauses after any control was clicked", async ({ page, view }) => {
  const server = await view("boids", "--steps", 0, "--set", "birds=20");
  const uses = [
    () => button(page, "Restore").click(),
    () => downloaded(page, button(page, "Agents as CSV")),
    () => downloaded(page, button(page, "Download CSV")),
    () => openTab(page, "Events"),
    () => page.getByText("meals").click(),
    () =>
      button(page, "Keys")
        .click()
        .then(() => button(page, "Close").click()),
  ];
  for (const use of uses) {
    await server.command({ do: "pause" });
    await use();
    await expect(button(page, "Play")).toBeVisible();
    await page.keyboard.press("Space");
    await expect(button(page, "Pause")).toBeVisible();
  }
});

test("Space presses a button that was reached by the keyboard", async ({ page, view }) => {
  await view("pond", "--steps", 0);
  await button(page, "Show everything").focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await expect(button(page, "Trails")).toHaveAttribute("aria-pressed", "false");
  await expect(button(page, "Trails")).toBeFocused();
});

test("the keyboard reaches a line of the event log and chooses its agent", async ({ page, view }) => {
  const text = '[species.crier]\ncount = 3\nwhen = [{ say = "I am {id}" }]\n';
  const server = await view(writeScenario(text), "--steps", 0);
  await advance(page, server, 1);
  const panel = await openTab(page, "Events");
  await expect(panel).toContainText("I am 2");
  await panel.getByLabel("messages").focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  await advance(page, server, 1);
  await expect(page.locator(".log :focus")).toHaveText("1I am 1");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "crier 1" })).toBeVisible();
  await expect(page.getByRole("tab", { name: "Agent" })).toBeFocused();
});

test("a watcher's sliders look disabled @server", async ({ page, view }) => {
  const server = await view("pond", "--steps", 0);
  const slider = page.getByRole("slider", { name: "alarm" });
  const bluePixels = async () => {
    const { data } = PNG.sync.read(await slider.screenshot());
    return data.filter((red, at) => at % 4 === 0 && data[at + 2] > red + 100).length;
  };
  expect(await bluePixels()).toBeGreaterThan(100);
  await page.goto(server.address.split("#")[0]);
  await expect(slider).toBeDisabled();
  expect(await bluePixels()).toBe(0);
  await expect(slider).toHaveCSS("cursor", "not-allowed");
});

const screens = [
  [320, 568],
  [390, 844],
  [568, 320],
  [844, 390],
  [768, 1024],
  [1024, 600],
];

/** Calls `check` at each size. */
async function onEveryScreen(page, check) {
  for (const [width, height] of screens) {
    await page.setViewportSize({ width, height });
    await test.step(`${width} by ${height}`, check);
  }
}

test("every control of a live model can be used on small screens", async ({ page, view }) => {
  await view("event-flock", "--steps", 0, "--set", "birds=50");
  await expect(page.getByLabel("Legend")).toContainText("follow");
  await onEveryScreen(page, async () => {
    for (const [tab, tool] of [
      ["Model", "2"],
      ["Agent", "5"],
      ["Text", "5"],
    ]) {
      await openTab(page, tab);
      await page.keyboard.press(tool);
      await expectUsable(page);
      await expect(button(page, "New seed")).toBeVisible();
    }
  });
});

test("every control of a replay can be used on small screens @server", async ({ page }) => {
  await openReplay(page, "food-chain", "--steps", 3);
  await onEveryScreen(page, async () => {
    await expect(page.getByRole("slider", { name: "Frame" })).toBeVisible();
    await expectUsable(page);
  });
});

test("a small screen unfolds the legend's key on request, clear of the controls", async ({ page, view }) => {
  await page.setViewportSize({ width: 320, height: 568 });
  await view("event-flock", "--steps", 0, "--set", "birds=50");
  const birds = page.getByLabel("Legend").getByText("bird");
  await expect(birds).toBeHidden();
  await button(page, "Key").click();
  await expect(birds).toBeInViewport();
  await onEveryScreen(page, () => expectUsable(page));
});

import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { run } from "../../scripts/programs.js";
import { button, downloaded, openPage, openTab, studioAddress, test, writeFile } from "../fixtures.js";
import { drop, legend, linkTo, nativeHash, runTo, shownHash, textOf } from "./helpers.js";

test("a link holds the scenario, the seed and the sliders", async ({ page, context, view }) => {
  await view("boids", "--steps", 0, "--set", "birds=30");
  await page.getByRole("slider", { name: "vision" }).fill("22");
  const seed = page.getByRole("textbox", { name: "Seed", exact: true });
  await seed.fill("18446744073709551615");
  await seed.press("Enter");
  const hash = nativeHash(
    "run",
    "boids",
    "--set=birds=30",
    "--set=vision=22",
    "--seed=18446744073709551615",
    "--steps=12",
  );
  expect(await runTo(page, 12)).toBe(hash);
  await button(page, "Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();

  const other = await context.newPage();
  await openPage(other, studioAddress + new URL(link).hash);
  expect(await shownHash(other, 12)).toBe(hash);
  await expect(other.getByRole("slider", { name: "vision" })).toHaveValue("22");

  await other.goto("about:blank");
  await openPage(other);
  await button(other, "File").click();
  await other.getByLabel("A link to open").fill(link);
  await other.keyboard.press("Enter");
  expect(await shownHash(other, 12)).toBe(hash);
});

test("the text of a link or a page stays text", async ({ page }) => {
  const markup = "</script><!--<script><img src=x onerror=alert(1)>$&";
  const text = `title = '${markup}'\nspecies.bird.count = 1`;
  const check = async () => {
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
    await openTab(page, "Text");
    await expect.poll(() => textOf(page)).toBe(text);
    await expect(page.locator("img")).toHaveCount(0);
  };
  await openPage(page, linkTo({ format: 1, name: markup, text }));
  await check();
  await button(page, "Share").click();
  const saved = await downloaded(page, button(page, "Save as page"));
  await openPage(page, saved);
  await check();
  run("page", writeFile("markup.toml", text), "--out", test.info().outputPath("markup.html"));
  await openPage(page, test.info().outputPath("markup.html"));
  await check();
});

test("a page that is dropped gives its model, and runs none of its scripts", async ({ page }) => {
  const model = JSON.stringify({ format: 1, name: "a", text: "species.newt.count = 7" });
  await openPage(page);
  await drop(
    page,
    writeFile("a.html", `<script type="application/json" id="model">${model}</script><script>alert(1)</script>`),
  );
  await expect(legend(page)).toContainText("newt7");
});

const plain = { format: 1, name: "a", text: "species.a.count = 1" };
const badLinks = {
  "is cut short or damaged": linkTo(plain).slice(0, -9),
  "link is cut short": linkTo({ ...plain, text: { length: 1 } }),
  "made by a newer covey": linkTo({ ...plain, format: 2 }),
  "larger than the limit of 32 MiB": linkTo({ ...plain, text: "#".repeat(40e6) }),
  max_agents: linkTo({ ...plain, text: "species.a.count = 1e12" }),
  "the seed '-1' is not a whole number": linkTo({ ...plain, seed: "-1" }),
};

test("a bad link gets a message, and the limits hold", async ({ page }) => {
  for (const [message, link] of Object.entries(badLinks)) {
    await page.goto("about:blank");
    await openPage(page, link);
    await expect(page.locator(".toast, .verdict").filter({ hasText: message })).toBeVisible();
  }
});

test("it runs in the sandboxed frame that a notebook gives it", async ({ page }) => {
  const path = test.info().outputPath("pond.html");
  run("page", "pond", "--steps", 5, "--out", path);
  const escaped = readFileSync(path, "utf8").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const frame = `<iframe sandbox="allow-scripts allow-downloads allow-modals" width="1000" height="560" srcdoc="${escaped}">`;
  await page.goto(`file://${writeFile("notebook.html", `<meta charset="utf-8">${frame}</iframe>`)}`);
  const hash = page.frameLocator("iframe").locator(".state-hash");
  await hash.scrollIntoViewIfNeeded();
  await expect(hash).toHaveText(`${nativeHash("run", "pond", "--steps", 5)} at step 5`);
});

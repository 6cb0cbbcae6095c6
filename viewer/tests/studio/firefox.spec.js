// Playwright drives only a Firefox of its own making, so Puppeteer drives the usual one.
import { expect, test } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { PNG } from "pngjs";
import { launch } from "puppeteer-core";
import { findProgram, run } from "../../scripts/programs.js";
import { bright } from "../fixtures.js";
import { nativeHash } from "./helpers.js";

test("in Firefox the studio draws, steps to the native hash, and sweeps", async () => {
  const path = test.info().outputPath("pond.html");
  run("page", "pond", "--steps", 20, "--out", path);
  // Even headless, it has WebGL only with an X display.
  const screen = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"]);
  const [display] = await once(screen.stdout, "data");
  const browser = await launch({
    env: { ...process.env, DISPLAY: `:${String(display).trim()}` },
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? findProgram("firefox-esr", "firefox"),
    extraPrefsFirefox: { "webgl.force-enabled": true },
    defaultViewport: { width: 1100, height: 900 },
  });
  try {
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(`file://${path}`);
    const words = () => page.evaluate(() => document.body.innerText);
    await expect.poll(words).toContain(`${nativeHash("run", "pond", "--steps", 20)} at step 20`);

    const { data } = PNG.sync.read(
      Buffer.from(await page.screenshot({ clip: { x: 200, y: 250, width: 400, height: 400 } })),
    );
    const bugs = data.filter((red, at) => at % 4 === 0 && bright(red, data[at + 1], data[at + 2]));
    expect(bugs.length).toBeGreaterThan(300);

    await page.click("button[data-tab=Sweep]");
    await page.waitForSelector(".design option");
    await page.type(".design input[placeholder='run.steps']", "10");
    await page.click(".experiment button.primary");
    await expect.poll(words).toContain("This command writes the same table");
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
    screen.kill();
  }
});

// How soon a first visit shows the pond running, and how fast the studio steps 10,000 boids while it draws them.
import { chromium } from "@playwright/test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { built, launchOptions, workerOf } from "./programs.js";

const rounds = 5;
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Each round has a new browser, which has compiled nothing yet. */
async function round() {
  const browser = await chromium.launch(launchOptions);
  const page = await browser.newPage({ viewport: { width: 1100, height: 620 } });
  await page.goto(pathToFileURL(built("covey-studio.html")).href);
  const moved = () => /step [1-9]/.test(document.querySelector("[role=timer]")?.textContent) && performance.now();
  const start = (await (await page.waitForFunction(moved)).jsonValue()) / 1000;

  const engine = workerOf(page);
  await engine.command({ do: "open", name: "boids" });
  await engine.command({ do: "set", name: "birds", value: 10_000 });
  const stepsPerSecond = async (rate) => {
    await engine.command({ do: "rate", rate });
    await engine.command({ do: "reset" });
    const began = performance.now();
    await sleep(4000);
    await engine.command({ do: "pause" });
    const seconds = (performance.now() - began) / 1000;
    const { step } = await engine.header();
    await engine.command({ do: "play" });
    return step / seconds;
  };
  const figures = { start, paced: await stepsPerSecond(60), free: await stepsPerSecond(0) };
  await browser.close();
  return figures;
}

const all = [];
while (all.length < rounds) all.push(await round());
const of = (key, digits) => median(all.map((each) => each[key])).toFixed(digits);
console.log(`| The studio in Chromium, drawing without a graphics card | Measured |
| --- | --- |
| From opening the file to the pond's first step on the screen | ${of("start", 2)} s |
| 10,000 boids, asked for 60 steps a second | ${of("paced", 0)} steps a second |
| 10,000 boids, at full speed | ${of("free", 0)} steps a second |`);

// Remakes the film and the screenshots in docs/images.
import { chromium } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { built, launchOptions, run, serve } from "./programs.js";

const image = (name) => fileURLToPath(new URL(`../../docs/images/${name}`, import.meta.url));

const drafts = mkdtempSync(join(tmpdir(), "covey-"));

/** Fewer colours make a file a third of the size. */
function saveInFewColours(name, colours) {
  const filter = `split[a][b];[a]palettegen=${colours}[p];[b][p]paletteuse=dither=none`;
  execFileSync("ffmpeg", ["-v", "error", "-y", "-i", join(drafts, name), "-filter_complex", filter, image(name)]);
}

function film() {
  const part = ["--from", 440, "--steps", 560, "--every", 2, "--frame-rate", 16];
  run("render", "food-chain", ...part, "--size", "680x378", "--no-caption", "--out", join(drafts, "flock.gif"));
  saveInFewColours("flock.gif", 40);
}

/** A grazer with much to weigh: away from the edges, in a small flock, and in sight of a predator. */
async function busyGrazer(server) {
  const rows = (await (await server.get("agents.csv")).text()).split("\n").map((row) => row.split(","));
  let best = { id: 0, miss: Infinity };
  for (const [, , id, species, x, y] of rows) {
    if (species !== "grazer" || Math.abs(x - 240) > 165 || Math.abs(y - 135) > 85) continue;
    const [peers, , predators] = (await server.header(`?inspect=${id}`)).status.inspection.senses;
    const miss = predators.count > 0 ? Math.abs(peers.count - 16) : Infinity;
    if (miss < best.miss) best = { id: Number(id), miss };
  }
  return best.id;
}

async function screenshot() {
  const [last, trail] = [500, 40];
  const server = await serve("food-chain", "--steps", 0);
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 740 }, colorScheme: "dark" });
    for (let step = 1; step <= last; step++) {
      if (step === last - trail) await page.goto(server.address);
      await server.command({ do: "step" });
      if (step >= last - trail) await page.getByText(`step ${step} `).waitFor();
    }
    for (let id = await busyGrazer(server); id >= 0; id--) await page.keyboard.press("n");
    await page.waitForTimeout(500);
    await page.keyboard.press("f");
    await page.waitForTimeout(3000);
    await page.screenshot({ path: join(drafts, "viewer.png") });
    saveInFewColours("viewer.png", 256);
  } finally {
    await browser.close();
    server.stop();
  }
}

async function studio() {
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 740 }, colorScheme: "dark" });
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    await page.goto(pathToFileURL(built("covey-studio.html")).href);
    await press("Start the tutorial");
    for (const lesson of ["1 of", "2 of", "3 of"]) {
      await page.getByText(lesson).waitFor();
      await press("Next");
    }
    await page.getByText("4 of").waitFor();
    await page.getByRole("tab", { name: "Sweep" }).click();
    await page.getByLabel("Steps", { exact: true }).fill("300");
    await page.waitForTimeout(5000);
    await press("Run the sweep");
    await page.getByText("This command").waitFor();
    await page.screenshot({ path: join(drafts, "studio.png") });
    saveInFewColours("studio.png", 256);
  } finally {
    await browser.close();
  }
}

film();
await screenshot();
await studio();
rmSync(drafts, { recursive: true });

import { expect } from "@playwright/test";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { run } from "../scripts/programs.js";
import { bright, pixels, stepShown, test } from "./fixtures.js";

test("a replay of a compressed recording shows its frames @server", async ({ page }) => {
  const [recording, replay] = ["fish.csv.gz", "fish.html"].map((name) => test.info().outputPath(name));
  writeFileSync(recording, gzipSync("frame,id,x,y\n5,1,0,0\n5,2,9,9\n6,1,1,0\n6,2,8,9\n7,1,2,0\n7,2,7,9\n"));
  run("render", recording, "--from", 6, "--out", replay);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(pathToFileURL(replay).href);
  await expect(page.getByRole("timer")).toContainText("step 6");
  await page.keyboard.press(".");
  await expect.poll(() => stepShown(page)).toBe(7);
  expect((await pixels(page, bright)).length).toBeGreaterThan(20);
});

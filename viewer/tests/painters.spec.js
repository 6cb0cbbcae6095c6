import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { PNG } from "pngjs";
import { run } from "../scripts/programs.js";
import { advance, stagePicture, test, writeScenario } from "./fixtures.js";

// One kind of mark in each quarter of the world.
const quarters = `
[world]
shape = "rectangle"
size = 100
[species.rare]
count = 1
color = "#ffff00"
start = { position = [20, 75], heading = [1, 0], speed = 1 }
[species.large]
count = 21
color = "#ffff00"
start = { position = "[55 + 1.2 * id, 55 + 6 * (id % 7)]", heading = [1, 0], speed = 1, size = 2 }
[species.grass]
count = 625
color = "#ffff00"
start = { position = "[7 + 1.5 * ((id - 22) % 25), 7 + 1.5 * floor((id - 22) / 25)]", size = 0.6 }
[species.flock]
count = 36
color = "#ffff00"
start = { position = "[55 + 0.8 * (id - 647), 7 + 6 * ((id - 647) % 6)]", heading = [1, 0], speed = 1 }
`;

/** How much yellow there is in each quarter of the world, which lies in the middle of the picture. */
function ink({ data, width, height }) {
  const sums = [0, 0, 0, 0];
  for (let at = 0; at < data.length; at += 4) {
    const [x, y] = [((at / 4) % width) - width / 2, Math.floor(at / 4 / width) - height / 2];
    const yellowness = Math.max(0, data[at] - data[at + 2] + 22);
    if (Math.abs(x) < 230 && Math.abs(y) < 230) sums[(y < 0 ? 0 : 2) + (x < 0 ? 0 : 1)] += yellowness;
  }
  return sums;
}

test("the page and a picture draw glows, darts, trails and ground cover alike", async ({ page, view }) => {
  const [scenario, path] = [writeScenario(quarters), test.info().outputPath("picture.png")];
  // At this size the world has the page's 4.68 pixels to the unit, and a line is one pixel wide.
  run("render", scenario, "--steps", 10, "--size", "1390x484", "--no-caption", "--out", path);
  const expected = ink(PNG.sync.read(readFileSync(path)));
  expect(Math.min(...expected)).toBeGreaterThan(20_000);

  const server = await view(scenario, "--steps", 0);
  for (let step = 0; step < 10; step++) await advance(page, server, 1);
  const ratios = async () => ink(await stagePicture(page)).map((sum, quarter) => sum / expected[quarter]);
  // Within a tenth for the glow, since Cairo draws its curve as three straight pieces, and a twentieth for the rest.
  await expect.poll(ratios).toEqual([0.7, 1, 1, 1].map((digits) => expect.closeTo(1, digits)));
});

import { expect } from "@playwright/test";
import { Agent, get } from "node:http";
import { headerOf } from "../scripts/programs.js";
import { button, stepShown, test } from "./fixtures.js";

/** Pages without the token, each on a connection of its own, that ask for the next frame as the viewer does. */
class Watchers {
  constructor(address, count) {
    this.base = address.split("#")[0];
    this.steps = new Array(count).fill(-1);
    this.agent = new Agent({ keepAlive: true, maxFreeSockets: count });
    this.watching = true;
    this.ended = Promise.all(this.steps.map((_, index) => this.watch(index)));
  }

  async watch(index) {
    for (let query = ""; this.watching;) {
      const response = await new Promise((resolve, reject) =>
        get(`${this.base}api/frame${query}`, { agent: this.agent }, resolve).on("error", reject),
      );
      const body = Buffer.concat(await response.toArray());
      if (response.statusCode === 204) continue;
      const { step, status } = headerOf(body);
      this.steps[index] = step;
      query = `?after=${status.serial}`;
    }
  }

  async leave() {
    this.watching = false;
    await this.ended;
    this.agent.destroy();
  }
}

test("the teacher steps and plays while 300 watch, and they all follow @server", async ({ page, view }) => {
  const tokens = new Set();
  page.on("request", (request) => {
    if (request.url().includes("/api/")) tokens.add(request.headers()["x-covey-token"]);
  });
  const { address } = await view("pond", "--steps", 0);
  const watchers = new Watchers(address, 300);
  const stepsSeen = () => [...new Set(watchers.steps)];
  await expect.poll(stepsSeen).toEqual([0]);

  await page.keyboard.press(".");
  await expect.poll(() => stepShown(page)).toBe(1);
  await expect.poll(stepsSeen).toEqual([1]);

  await button(page, "Play").click();
  await expect.poll(() => stepShown(page)).toBeGreaterThan(10);
  await expect.poll(() => Math.min(...watchers.steps)).toBeGreaterThan(10);
  await watchers.leave();
  // The token is how the server knows whose frames come first.
  expect([...tokens]).toEqual([address.split("#token=")[1]]);
});

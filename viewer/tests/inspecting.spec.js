import { expect } from "@playwright/test";
import { advance, bright, button, pixels, stepShown, test, writeFile, writeScenario } from "./fixtures.js";

/** Goes through the agents in order of id until it comes to the last of `names`. */
async function choose(page, ...names) {
  const panel = page.getByRole("tabpanel", { name: "Agent" });
  for (const name of names) {
    await page.keyboard.press("n");
    await expect(panel.getByRole("heading", { name, exact: true })).toBeVisible();
  }
  return panel;
}

test("a bug is shown what it will sense once the frog has moved", async ({ page, view }) => {
  // The frog hops 5 towards the bugs: onto the first, and from 9 to 4 away from the second, which smells 6 far.
  const start = writeFile("start.csv", "species,x,y\nfrog,50,50\nbug,55,50\nbug,59,50\n");
  const server = await view("pond", "--steps", 0, "--start", start);
  const panel = await choose(page, "frog 0", "bug 1", "bug 2");
  await expect(panel).toContainText("alarmedtrue");
  await expect(panel).toContainText("bolt[4, 0]");
  await choose(page, "frog 0", "bug 1");
  await expect(panel).toContainText("It is eaten or removed before its next turn");
  await choose(page, "bug 2");
  await advance(page, server, 1);
  await expect(panel).toContainText("position[60.5, 50]");
});

test("a way out that waits for an event says what raises it", async ({ page, view }) => {
  await view("event-flock", "--steps", 0, "--set", "birds=5");
  const panel = await choose(page, "bird 0");
  await expect(panel.locator(".exits li", { hasText: "Detect!" })).toContainText("if count(threats) > 0");
});

test("a way out traces an event back through those that cause it", async ({ page, view }) => {
  const text = `[species.hen]
count = 1
states = { peck = {}, hide = {} }
when = [{ event = "Crow", raise = "Fear" }, { event = "Fear", goto = "hide" }]
[species.cock]
states = { watch = {} }
when = [{ in = "watch", if = "step > 9", send = { event = "Crow" } }, { raise = "Fear" }, { event = "Fear", say = "!" }]
`;
  await view(writeScenario(text), "--steps", 0);
  const panel = await choose(page, "hen 0");
  await expect(panel.locator(".exits code")).toHaveText([
    "Fear",
    "Fear is raised on Crow",
    "Crow is sent by cock in watch if step > 9",
  ]);
});

test("a formula that fails for the chosen agent is shown in the panel", async ({ page, view }) => {
  const text = `[species.a]
count = 5
vars.r = 3
sense.s.radius = "r"
let.crowd = "mean(a, count(s))"
when = [{ set.r = "r - 1" }]
`;
  const server = await view(writeScenario(text), "--steps", 0);
  await advance(page, server, 4);
  const panel = await choose(page, "a 0");
  await expect(panel).toContainText("Line 4: species.a.sense.s.radius is -1");
  await advance(page, server, 1);
  await expect(panel).toContainText("radius is -2");
  await expect(page.locator(".banner")).toBeEmpty();
});

test("an id above 2^32 is that agent's own", async ({ page, view }) => {
  const large = 2 ** 32 + 3;
  const start = writeFile("start.csv", `id,x,y,weight\n3,20,20,1\n${large},70,70,2\n`);
  await view(writeScenario("[species.stone]\nvars.weight = 0\n"), "--steps", 0, "--start", start);
  const panel = await choose(page, "stone 3", `stone ${large}`);
  await expect(panel).toContainText("position[70, 70]");
  await expect(panel).toContainText("weight2");
});

test("Reset shows the new school after a fish of the last was followed", async ({ page, view }) => {
  // With so wide a zone of orientation the school swims away from where it began.
  const server = await view("couzin", "--steps", 600, "--set", "orient=12");
  await server.command({ do: "rate", rate: 0 });
  await expect.poll(() => stepShown(page)).toBe(600);
  const panel = await choose(page, "fish 0");
  await expect(panel).toContainText("Senses");
  await button(page, "Follow").click();
  await expect(button(page, "Follow")).toHaveAttribute("aria-pressed", "true");
  await button(page, "Reset").click();
  await expect.poll(() => stepShown(page)).toBe(0);
  await expect.poll(async () => (await pixels(page, bright)).length).toBeGreaterThan(800);
  await expect(button(page, "Follow")).toHaveAttribute("aria-pressed", "false");
});

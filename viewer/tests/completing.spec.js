import { expect } from "@playwright/test";
import { test } from "./fixtures.js";

const scenario = `[parameters]
vision = { value = 10, about = "How far a <b>bird</b> sees" }
[functions]
"spring(s, rest)" = "sum(s, toward * (distance - rest))"
[links.friend]
between = "bird"
vars.trust = 1
[measures]
order = "polarization(bird)"
[species.hawk]
vars.hunger = 0
sense.prey = { of = "bird" }
let.chase = "pursuit(prey)"
states.dive = {}
[species.bird]
count = 5
vars = { energy = 1 }
sense.flock = { radius = "vision" }
sense.danger = { of = "hawk" }
let.pull = "cohesion(flock)"
states.calm = {}
states.scared = {}
`;

const field = (page) => page.getByLabel("Scenario text");
const list = (page) => page.getByRole("listbox", { name: "Completions" });
const words = (page) => list(page).locator(".cm-completionLabel").allTextContents();
const lastLines = async (page, count) => (await page.locator(".cm-line").allTextContents()).slice(-count);

async function openEditor(page, view) {
  await view("pond", "--steps", 0);
  await page.getByRole("tab", { name: "Text" }).click();
  // The vocabulary comes a moment after the page.
  await field(page).fill("");
  await expect(async () => {
    await field(page).press("Control+Space");
    await expect(list(page)).toBeVisible({ timeout: 1000 });
  }).toPass();
  await page.keyboard.press("Escape");
}

/** Replaces the text, and leaves the cursor at its `|` or else at its end. */
async function write(page, text) {
  const [before, after = ""] = text.split("|");
  await field(page).press("Control+a");
  await page.keyboard.insertText(before + after);
  for (let left = after.length; left > 0; left--) await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Escape");
}

/** What Ctrl+Space offers in these lines, which follow the scenario's bird. */
async function offered(page, lines) {
  await write(page, scenario + lines);
  await expect(list(page)).toBeHidden();
  await page.keyboard.press("Control+Space");
  await expect(list(page), lines).toBeVisible();
  return words(page);
}

async function expectExactly(page, lines, wanted) {
  expect((await offered(page, lines)).sort(), lines).toEqual(wanted.split(" ").sort());
}

async function expectOffers(page, lines, wanted, unwanted) {
  const found = await offered(page, lines);
  const present = (names) => names.split(" ").filter((name) => found.includes(name));
  expect(present(`${wanted} ${unwanted}`), lines).toEqual(wanted.split(" "));
}

/** Rests the pointer on the last `word` of the line that holds `context`, and gives the explanation. */
async function hover(page, context, word) {
  const line = page.locator(".cm-line", { hasText: context }).first();
  await line.scrollIntoViewIfNeeded();
  const { x, y } = await line.evaluate((node, word) => {
    let at = node.textContent.lastIndexOf(word) + 1;
    const texts = document.createTreeWalker(node, globalThis.NodeFilter.SHOW_TEXT);
    while (at >= texts.nextNode().length) at -= texts.currentNode.length;
    const range = document.createRange();
    range.setStart(texts.currentNode, at);
    range.setEnd(texts.currentNode, at + 1);
    const { left, top, height } = range.getBoundingClientRect();
    return { x: left + 2, y: top + height / 2 };
  }, word);
  await page.mouse.move(0, 0);
  await expect(page.getByRole("tooltip")).toBeHidden();
  await page.mouse.move(x, y);
  return page.getByRole("tooltip");
}

test("keys are those of the table, however it is written", async ({ page, view }) => {
  await openEditor(page, view);
  await expectOffers(page, "", "move look color", "count title radius");
  await expectExactly(page, "start.", "position heading speed velocity size state");
  await expectExactly(page, "when = [\n  { send = { value = 1, | } },\n]", "event to");
  await expectExactly(
    page,
    "[[world.obstacles]]\nopaque = true\n[[world.obstacles]]\n",
    "ball box polygon wall opaque",
  );
  await expectExactly(page, "[[species.bird.when]]\n[species.bird.when.unlink]\n", "by to");
  await expectOffers(page, "[[species.hawk.|]]", "when eat look", "count color");
  await expectExactly(page, "[species.", "hawk bird");
  await expectExactly(page, "when.set.", "energy size");
  await expectExactly(page, 'eat = { set_other = { | }, of = "hawk" }', "hunger size");
  await expectExactly(page, 'when.link = { by = "friend", vars.', "trust");
  await expectExactly(page, "[[at]]\nset.", "vision");
});

test("values are the key's words, or the names that it can take", async ({ page, view }) => {
  await openEditor(page, view);
  await expectExactly(page, "order = ", "together random");
  await expectExactly(page, "one_per_cell = ", "true false");
  await expectExactly(page, '[world]\nedges = ["wrap", "|"]', "reflect wrap escape");
  await expectExactly(page, 'sense.seen.of = "', "hawk bird all walls");
  await expectExactly(page, 'when.goto = "', "calm scared");
  await expectExactly(page, 'when.spawn = { species = "hawk", state = "', "dive");
  await expectExactly(page, 'when = [{ raise = "Alarm" }, { event = "', "Alarm");
  await expectExactly(page, 'when.turn = "meet"\n[run]\nturns = ["', "hawk bird bird.meet");
  await expectOffers(page, 'look.colors = "', "viridis distinct", "teal");
  await expectOffers(page, 'look.colors = ["', "teal", "viridis");
});

test("a formula is offered the names that are in its reach", async ({ page, view }) => {
  await openEditor(page, view);
  const ofBird = "energy flock pull speed";
  const ofHawk = "hunger prey chase";
  await expectOffers(page, 'move.speed = "', `${ofBird} vision order friend spring seek pi`, `${ofHawk} other event`);
  await expectOffers(page, 'move.speed = "sum(flock, ', "other distance", ofHawk);
  await expectOffers(page, 'move.speed = "sum(flock, 1) + ', ofBird, "other distance");
  await expectOffers(page, 'move.speed = "sum(danger, other.', "hunger position", "energy chase sqrt");
  await expectOffers(page, 'move.speed = "mean(hawk, ', ofHawk, "energy flock pull");
  await expectOffers(page, 'move.speed = "sum(| for mate in flock)"', "mate distance", ofHawk);
  await expectOffers(page, 'when.if = "in_state(', "calm scared", "dive");
  await expectExactly(page, 'when = { event = "Alarm", say = "from {event.', "sender value");
  await expectExactly(page, 'move.speed = "smooth(|"\n[species.patch]\ngrid = 1\nvars.scent = 0', "scent");
  await expectOffers(page, '[functions]\n"lure(gain)" = "', `gain ${ofBird} ${ofHawk} other`, "rest");
  await expectOffers(page, '[run]\nuntil = "', "bird order vision", `${ofBird} ${ofHawk} settled`);
  await expectOffers(page, '[run]\nsteps = "', "vision", "order bird");
  await expectOffers(page, '[[at]]\nremove = { species = "hawk", where = "', ofHawk, "flock pull");
  await expectOffers(page, '[species.kite]\nlike = "hawk"\nmove.speed = "', ofHawk, "energy flock pull");
});

test("names come from the text as it stands, with its faults", async ({ page, view }) => {
  await openEditor(page, view);
  const faults = 'let.open = "1 +\nlook = [{ by = 1\nlet.list = [1,\n= ] }\nlet.long = """\n[species.bird.move]\n';
  await expectOffers(page, `${faults}speed = "|\n[parameters]\nlater = 1`, "open list long later energy", "hunger");
  await expectOffers(page, `vars.deep = ${"[".repeat(9000)}\nmove.speed = "`, "deep", "hunger");
});

test("the list opens while typing, and takes only Tab or a choice", async ({ page, view }) => {
  await openEditor(page, view);
  await write(page, scenario);
  const typeThen = async (text, ...keys) => {
    await page.keyboard.type(text);
    await expect(list(page)).toBeVisible();
    for (const key of keys) await page.keyboard.press(key);
  };
  await typeThen("one_per_cell = false", "Enter");
  await typeThen("ord", "Tab");
  await typeThen("ra", "ArrowDown", "Enter", "Enter");
  await typeThen("move.hea", "Tab");
  await typeThen('"separ');
  await expect(list(page).getByRole("option").first()).toContainText("separation(s, gap)A push from each");
  await page.keyboard.press("Tab");
  await typeThen("flo", "Tab");
  await page.keyboard.type(', 1.5)" # cou');
  await expect(list(page)).toBeHidden();
  expect(await lastLines(page, 3)).toEqual([
    "one_per_cell = false",
    'order = "random"',
    'move.heading = "separation(flock, 1.5)" # cou',
  ]);

  await write(page, "[species.stone]\ncount = 7\n");
  await typeThen("one_per_cell = false", "ArrowDown", "Control+Enter");
  await expect(page.getByLabel("Legend")).toContainText("stone7");
});

test("hover explains keys, functions and names, as plain text", async ({ page, view }) => {
  await openEditor(page, view);
  await write(page, scenario);
  await expect(await hover(page, "sense.flock", "radius")).toContainText("How far the sense reaches");
  await expect(await hover(page, "let.pull", "cohesion")).toHaveText(/^cohesion\(s\)The offset to the centre/);
  await expect(await hover(page, "let.pull", "flock")).toHaveText('flocksense of bird{ radius = "vision" }');
  await expect(await hover(page, "let.chase", "chase")).toHaveText("chaselet of hawkpursuit(prey)");
  await expect(await hover(page, "sense.flock", "vision")).toHaveText("visionparameter10How far a <b>bird</b> sees");
  await expect(await hover(page, "spring", "toward")).toContainText("The unit vector to the neighbour.");
  await expect(await hover(page, "spring", "sum")).toContainText("sum(e for v in source)");
  await expect(await hover(page, "spring", "spring")).toContainText("spring(s, rest)function");
});

test("the list and the explanations fit a phone's screen", async ({ page, view }) => {
  await page.setViewportSize({ width: 390, height: 760 });
  await openEditor(page, view);
  await offered(page, 'move.heading = "heading + fo');
  await expect(list(page)).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("Escape");
  await expect(await hover(page, "sense.danger", "of")).toBeInViewport({ ratio: 1 });
});

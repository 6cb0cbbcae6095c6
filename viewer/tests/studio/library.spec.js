import { expect, test } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { built, covey as command } from "../../scripts/programs.js";
import { nativeHash } from "./helpers.js";

let covey, InputError, RunError;
test.beforeAll(async () => {
  const library = await import(built("covey.mjs"));
  ({ InputError, RunError } = library);
  covey = await library.default();
});

const walkers = `world.size = [100, 100]
parameters = { pace = 2, wind = [0, 0], fast = false, weights = "[1, 2, 3]" }
measures = { east = "mean(walker, position.x)", total = "sum(w for w in weights)" }
[species.walker]
count = 2
start = { position = "[10 + id, 20]", heading = [1, 0] }
vars.heard = 0
move.speed = "pace"
when = { event = "Call", set.heard = "event.value" }
[species.stone]
count = 1
start.position = [7, 8]
`;

test("every bundled scenario gives its pinned hash", () => {
  const found = covey.bundled().map((name) => {
    const run = new covey.Simulation(covey.bundledText(name));
    run.step(100);
    return `${run.stateHash()} ${name}\n`;
  });
  expect(found.join("")).toBe(readFileSync(new URL("../../../tests/reference/hashes.txt", import.meta.url), "utf8"));
});

// They reach what the bundled ones may not: sorts with ties and hash tables, which differ between C++ libraries.
test("random scenarios give the native hashes, with generated code and without", async () => {
  test.setTimeout(0);
  const count = process.env.COVEY_SCENARIOS ?? "12";
  const program = join(dirname(command), "tests/reference/print_random_scenarios");
  const lines = execFileSync(program, [count], { encoding: "utf8", maxBuffer: Infinity }).trim().split("\n");
  const scenarios = lines.map((line) => JSON.parse(line));
  expect(scenarios).toHaveLength(6 * count);

  // Runs so short would never repay generated code, and only the bare module can ask for it at once.
  const folder = built("../build-wasm/");
  const engine = await createRequire(folder)("./engine.js")({ wasmBinary: readFileSync(`${folder}engine.wasm`) });
  const differs = ({ name, text, steps, hash }) => {
    const run = engine.begin({ name, text, overrides: [], maps: [] }).value;
    run.step(steps);
    const found = run.stateHash().value;
    run.delete();
    return found !== hash;
  };
  expect(scenarios.filter(differs).map(({ name }) => name)).toEqual([]);
  const before = engine.generateEagerly().value;
  expect(scenarios.filter(differs).map(({ name }) => name)).toEqual([]);
  expect(engine.generateEagerly().value - before).toBeGreaterThan(10 * scenarios.length);
});

test("the manual's example runs", () => {
  const manual = readFileSync(new URL("../../../docs/javascript.md", import.meta.url), "utf8");
  const example = test.info().outputPath("flock.mjs");
  writeFileSync(example, /^```js.*\n([^]*?)^```/m.exec(manual)[1].replace("./covey.mjs", built("covey.mjs")));
  const hash = nativeHash("run", "boids", "--seed", 1, "--set", "birds=1000", "--steps", 100);
  const options = { encoding: "utf8", env: { PATH: process.env.PATH } };
  expect(execFileSync("node", [example], options)).toBe(`2000 ${hash}\n`);
});

test("a run is stepped, read and changed", () => {
  const run = new covey.Simulation(walkers, { seed: 2n ** 63n, parameters: { pace: 3, wind: [1, 2] } });
  expect([run.seed, run.dimensions, run.size, run.count(), run.count("stone")]).toEqual([
    2n ** 63n,
    2,
    [100, 100],
    3,
    1,
  ]);
  expect(run.step(2)).toBe(2);
  expect(run.positions()).toEqual(new Float64Array([16, 20, 17, 20, 7, 8]));
  expect(run.parameters()).toEqual({ pace: 3, wind: [1, 2], fast: false });

  run.setParameter("pace", 1);
  run.setParameter("weights", [4, 5, 6]);
  run.write("walker", "position", [50, 50], [1]);
  run.send("Call", 9);
  run.step();
  expect(run.positions("walker")).toEqual(new Float64Array([17, 20, 51, 50]));
  expect(run.read("walker", "heard")).toEqual(new Float64Array([9, 9]));
  expect(run.measures()).toEqual({ east: 34, total: 15 });

  expect(run.add("stone", [1, 2, 3, 4])).toEqual(new Float64Array([3, 4]));
  run.remove([2]);
  expect(run.positions("stone")).toEqual(new Float64Array([1, 2, 3, 4]));
  expect([run.stepsDone, run.time, run.agentSteps]).toEqual([3, 3, 9]);
});

test("a checkpoint goes to the command line and back", () => {
  const [there, back] = ["there", "back"].map((name) => test.info().outputPath(name));
  const run = new covey.Simulation("virus-network", { seed: 3 });
  run.step(5);
  writeFileSync(there, run.save());
  nativeHash("resume", there, "--steps", 9, "--checkpoint", back);
  const resumed = covey.Simulation.restore(readFileSync(back));
  resumed.step(6);
  expect(resumed.stateHash()).toBe(nativeHash("run", "virus-network", "--seed", 3, "--steps", 15));
});

test("faults are errors with their causes, and any number of them leaves the engine whole", () => {
  const run = new covey.Simulation(walkers);
  const refusals = {
    "mine.toml:2:10": () => new covey.Simulation('[species.a]\ncount = "thre"', { name: "mine.toml" }),
    "Did you mean 'pond'": () => new covey.Simulation("pnod"),
    "Did you mean 'walker'": () => run.positions("walkr"),
    "steps must be a whole number": () => run.step(1.5),
    "flat array of numbers": () => run.add("stone", [[1, 2]]),
    "has 2 numbers": () => run.add("stone", [1, 2, 3]),
    "must be a string": () => run.read(0, "speed"),
    "a bigint": () => new covey.Simulation(walkers, { seed: 2 ** 60 }),
    "is not a covey checkpoint": () => covey.Simulation.restore(new Uint8Array(99)),
    "the option 'maps'": () => new covey.Simulation('species.patch = { grid = 1, load.h = "h.csv" }'),
    "cannot both be 'h.csv'": () =>
      new covey.Simulation(
        'world.size = [1, 1]\nspecies.patch = { grid = 1, load = { a = "a/h.csv", b = "b/h.csv" } }',
        { maps: { "h.csv": "1" } },
      ),
    limit: () => new covey.Simulation(`x = ${"[".repeat(100_000)}`),
  };
  for (const [cause, call] of Object.entries(refusals)) {
    expect(call).toThrow(InputError);
    expect(call).toThrow(cause);
  }
  expect(() => new covey.Simulation('species.a = { count = 1, move.speed = "1 / step" }').step()).toThrow(RunError);
  // Each would otherwise leave its frames on the 8 MB stack.
  let refused = 0;
  for (let call = 0; call < 30_000; call++) {
    try {
      run.step(-1);
    } catch (error) {
      refused += error instanceof InputError;
    }
  }
  expect([refused, run.step(3)]).toEqual([30_000, 3]);
  run.free();
  expect(() => run.step()).toThrow("has been freed");
});

test("sizes that 32 bits cannot count are refused", async () => {
  const { Simulation } = await (await import(built("covey.mjs"))).default();
  const huge = [
    "run.max_agents = 2e9\nspecies.a.count = 536870912",
    "run.max_agents = 2e9\nspecies.a.count = 2e9",
    "world.size = [32768, 16384]\nspecies.patch = { grid = 1, vars.h = 1 }",
    "world.size = [65536, 65536]\nspecies.patch = { grid = 1, vars.h = 1 }",
    "species.a = { count = 53688, vars.w = '[id for i in range(10000)]' }",
  ];
  for (const text of huge) expect(() => new Simulation(text), text).toThrow(/not enough memory|limit/);
  expect(new Simulation("pond").step(3)).toBe(3);
});

test("it runs in a browser, and its types fit its use", async ({ page }) => {
  const hash = await page.evaluate(
    async (source) => {
      const { default: load } = await import(
        URL.createObjectURL(new globalThis.Blob([source], { type: "text/javascript" }))
      );
      const run = new (await load()).Simulation("pond", { seed: 5 });
      run.step(30);
      return run.stateHash();
    },
    readFileSync(built("covey.mjs"), "utf8"),
  );
  expect(hash).toBe(nativeHash("run", "pond", "--seed", 5, "--steps", 30));

  const program = test.info().outputPath("use.mts");
  writeFileSync(
    program,
    `import load from ${JSON.stringify(built("covey.mjs"))};
const run = new (await load()).Simulation("pond", { seed: 1 });
const places: Float64Array = run.positions();
// @ts-expect-error
run.step("many");`,
  );
  execFileSync("npx", ["tsc", "--noEmit", "--strict", "--module", "nodenext", "--typeRoots", "none", program], {
    stdio: "inherit",
  });
});

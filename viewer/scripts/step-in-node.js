// Usage: node step-in-node.js LIBRARY SCENARIO STEPS SEED [KEY=VALUE...]
// Steps a scenario in WebAssembly, and prints as much of `covey run --json` as the benchmark reads.
import { existsSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [library, scenario, steps, seed, ...settings] = process.argv.slice(2);
const covey = await (await import(pathToFileURL(library).href)).default();
const text = existsSync(scenario) ? readFileSync(scenario, "utf8") : scenario;
const options = { seed: Number(seed), parameters: Object.fromEntries(settings.map((each) => each.split("="))) };

function timedRun() {
  const run = new covey.Simulation(text, options);
  const start = performance.now();
  run.step(Number(steps));
  const summary = {
    seconds: (performance.now() - start) / 1000,
    agent_steps: run.agentSteps,
    state_hash: run.stateHash(),
  };
  run.free();
  return summary;
}

// A browser optimises WebAssembly while it runs, so the first half second is not timed.
for (const start = performance.now(); performance.now() - start < 500;) timedRun();
console.log(JSON.stringify(timedRun()));

import type { Model, SweepDesign, SweepPlan } from "../engine/module";
import { Refusal } from "../sources/source";
import { Engine } from "./engine";
import type { Figure } from "./sweep-plot";

/** Each has a mark in the plot, and a row in the page's memory. */
const mostRuns = 20_000;
/** Each worker has its own memory. */
const mostWorkers = 8;

export interface SweepResult {
  plan: SweepPlan;
  /** In order of run. */
  runs: { row: string; cells: string[]; error: string }[];
  figure: Figure;
}

/** One sweep, on as many workers as there are processors. */
export class Sweep {
  private readonly engines = [new Engine()];
  private isStopped = false;

  /** Throws a `Refusal`. */
  async run(
    model: Model,
    design: SweepDesign,
    onProgress: (done: number, all: number, workers: number) => void,
  ): Promise<SweepResult> {
    const { engines } = this;
    try {
      const plan = await engines[0].call("planSweep", model, design);
      if (plan.runs > mostRuns)
        throw new Refusal({
          message: `That is ${plan.runs} runs, and the studio does up to ${mostRuns}. 'covey sweep' does more.`,
        });
      const workers = Math.min(navigator.hardwareConcurrency, mostWorkers, plan.runs);
      while (engines.length < workers && !this.isStopped) engines.push(new Engine());
      const runs: SweepResult["runs"] = [];
      let [next, done] = [0, 0];
      onProgress(done, plan.runs, workers);
      const work = async (engine: Engine, index: number): Promise<void> => {
        if (index > 0) await engine.call("planSweep", model, design);
        for (let run = next++; run < plan.runs; run = next++) {
          runs[run] = await engine.call("sweepRun", run);
          onProgress(++done, plan.runs, workers);
        }
      };
      await Promise.all(engines.map(work));
      const figure = await engines[0].call(
        "sweepPlot",
        runs.map(({ row }) => row),
      );
      return { plan, runs, figure: JSON.parse(figure) as Figure };
    } finally {
      this.stop();
    }
  }

  stop(): void {
    this.isStopped = true;
    for (const engine of this.engines) engine.end("The sweep was stopped.");
  }
}

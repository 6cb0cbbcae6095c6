// The JavaScript library, dist/covey.mjs. docs/javascript.md is its manual.
import { type EngineModule, loadModule, type Outcome, type Run } from "../engine/module";

/** A scenario or an argument was refused, and nothing was changed. Lines and columns count from 1; 0 is unknown. */
export class InputError extends Error {
  override readonly name = "InputError";

  constructor(
    message: string,
    readonly line = 0,
    readonly column = 0,
  ) {
    super(message);
  }
}

/** A run could not go on. It can still be read. */
export class RunError extends Error {
  override readonly name = "RunError";
}

/** A vector has a number for each axis. */
export type Value = number | boolean | number[];
/** As `--set` takes it. A text is a formula or a bare word. */
export type Setting = string | number | boolean | readonly Setting[];

export interface Options {
  /** By default the scenario's. One above 2^53 must be a bigint. */
  seed?: number | bigint;
  /** Values for parameters, or for any dotted key. */
  parameters?: Record<string, Setting>;
  /** The files that the scenario's `load` keys name. */
  maps?: Record<string, Uint8Array | string>;
  /** What messages call the scenario. */
  name?: string;
}

export interface Species {
  name: string;
  /** `#rrggbb`. */
  color: string;
  states: string[];
  variables: string[];
  /** Its members are the cells of a grid. */
  isGrid: boolean;
}

/** One run of a scenario. Arrays list agents in order of id, with a number for each axis of a vector, and are copies. */
export interface Simulation {
  readonly dimensions: 2 | 3;
  readonly seed: bigint;
  readonly species: Species[];
  /** About what is allowed, but probably a slip. */
  readonly warnings: string[];
  /** The world's sides. */
  readonly size: number[];
  readonly stepsDone: number;
  /** The scenario's `run.steps`. */
  readonly plannedSteps: number;
  /** The sum, over the steps done, of the agents alive at the start of each. */
  readonly agentSteps: number;
  readonly time: number;

  /** Gives the steps taken: fewer once `run.until` holds. */
  step(steps?: number): number;
  /** 16 hexadecimal digits, the same as `covey run` gives on any machine. */
  stateHash(): string;
  /** All but the lists. */
  parameters(): Record<string, Value>;
  measures(): Record<string, Value>;
  /** Without a species, of all but a grid. */
  count(species?: string): number;
  /** Without a species, those of all but a grid, one species after another. */
  positions(species?: string): Float64Array;
  /** `id`, `position`, `heading`, `speed`, `velocity`, `size`, `state` (an index in `Species.states`) or a variable. */
  read(species: string, field: string): Float64Array;

  /** Sets a field of the agents with these ids, or of all the species. */
  write(species: string, field: string, values: ArrayLike<number>, ids?: ArrayLike<number>): void;
  /** A list's numbers follow one another. */
  setParameter(name: string, value: number | boolean | ArrayLike<number>): void;
  /** Gives the new agents' ids. */
  add(species: string, positions: ArrayLike<number>): Float64Array;
  remove(ids: ArrayLike<number>): void;
  /** Sends an event that all agents hear in the next step. */
  send(event: string, value?: Value): void;

  /** A checkpoint, for `Simulation.restore`, the studio or `covey resume`. */
  save(): Uint8Array;
  /** Gives back its memory now, and not whenever it is collected. */
  free(): void;
}

export interface Covey {
  readonly version: string;
  readonly Simulation: {
    /** From a scenario's text, or the name of a bundled one. */
    new (scenario: string, options?: Options): Simulation;
    /** Goes on from a checkpoint. */
    restore(checkpoint: Uint8Array): Simulation;
  };
  /** The names of the bundled scenarios. */
  bundled(): string[];
  bundledText(name: string): string;
}

function take<Result>({ value, failure }: Outcome<Result>): Result {
  if (!failure) return value;
  throw failure.kind === "input"
    ? new InputError(failure.message, failure.line, failure.column)
    : new RunError(failure.message);
}

/** The module would throw a `BindingError` of its own for anything else, and it could not be caught in C++. */
function text(value: unknown, what: string): string {
  if (typeof value === "string") return value;
  throw new InputError(`${what} must be a string`);
}

function numbers(values: ArrayLike<number>, what: string): Float64Array {
  const list = typeof values === "object" && values !== null && "length" in values ? Array.from(values) : [undefined];
  if (list.every((value) => typeof value === "number")) return Float64Array.from(list);
  throw new InputError(`${what} must be a flat array of numbers`);
}

function bytes(content: unknown, what: string): Uint8Array {
  if (content instanceof Uint8Array) return content;
  throw new InputError(`${what} must be a Uint8Array`);
}

const valueOf = (value: number | boolean | ArrayLike<number>): Value =>
  typeof value === "number" || typeof value === "boolean" ? value : [...numbers(value, "a vector or a list")];

function begin(engine: EngineModule, scenario: string, { seed, parameters = {}, maps = {}, name }: Options): Run {
  if (typeof seed === "number" && !Number.isSafeInteger(seed))
    throw new InputError("the seed must be a whole number, and a bigint if it is above 2^53");
  // No scenario's text is a bare word.
  const isName = /^[\w-]+$/.test(text(scenario, "the scenario"));
  return take(
    engine.begin({
      name: text(name ?? (isName ? scenario : "scenario"), "the name"),
      text: isName ? take(engine.bundledText(scenario)) : scenario,
      seed: seed?.toString(),
      overrides: Object.entries(parameters).map(([key, value]) => [
        key,
        Array.isArray(value) ? JSON.stringify(value) : String(value),
      ]),
      settings: [],
      maps: Object.entries(maps).map(([file, content]) => [
        file,
        typeof content === "string" ? new TextEncoder().encode(content) : bytes(content, `the map '${file}'`),
      ]),
    }),
  );
}

const collected = new FinalizationRegistry((run: Run) => run.delete());

class Wrapper implements Simulation {
  readonly dimensions: 2 | 3;
  readonly seed: bigint;
  readonly species: Species[];
  readonly warnings: string[];
  #held: Run | undefined;

  constructor(run: Run) {
    const about = take(run.about());
    ({ dimensions: this.dimensions, species: this.species, warnings: this.warnings } = about);
    this.seed = BigInt(about.seed);
    this.#held = run;
    collected.register(this, run, this);
  }

  get #run(): Run {
    if (!this.#held) throw new InputError("this simulation has been freed");
    return this.#held;
  }

  #namesOf(species: string | undefined): string[] {
    return species === undefined ? this.species.filter(({ isGrid }) => !isGrid).map(({ name }) => name) : [species];
  }

  get size(): number[] {
    return take(this.#run.progress()).size;
  }
  get stepsDone(): number {
    return take(this.#run.progress()).stepsDone;
  }
  get plannedSteps(): number {
    return take(this.#run.progress()).plannedSteps;
  }
  get agentSteps(): number {
    return take(this.#run.progress()).agentSteps;
  }
  get time(): number {
    return take(this.#run.progress()).time;
  }

  step(steps = 1): number {
    return take(this.#run.step(steps));
  }
  stateHash(): string {
    return take(this.#run.stateHash());
  }
  parameters(): Record<string, Value> {
    return Object.fromEntries(take(this.#run.parameters()));
  }
  measures(): Record<string, Value> {
    return Object.fromEntries(take(this.#run.measures()));
  }
  count(species?: string): number {
    return this.#namesOf(species).reduce((sum, name) => sum + take(this.#run.count(text(name, "the species"))), 0);
  }
  positions(species?: string): Float64Array {
    const parts = this.#namesOf(species).map((name) => this.read(name, "position"));
    if (parts.length === 1) return parts[0];
    const all = new Float64Array(parts.reduce((sum, part) => sum + part.length, 0));
    parts.reduce((start, part) => (all.set(part, start), start + part.length), 0);
    return all;
  }
  read(species: string, field: string): Float64Array {
    return take(this.#run.read(text(species, "the species"), text(field, "the field")));
  }

  write(species: string, field: string, values: ArrayLike<number>, ids?: ArrayLike<number>): void {
    const chosen = ids && numbers(ids, "the ids");
    take(
      this.#run.write(text(species, "the species"), text(field, "the field"), numbers(values, "the values"), chosen),
    );
  }
  setParameter(name: string, value: number | boolean | ArrayLike<number>): void {
    take(this.#run.setParameter(text(name, "the name"), valueOf(value)));
  }
  add(species: string, positions: ArrayLike<number>): Float64Array {
    return take(this.#run.add(text(species, "the species"), numbers(positions, "the positions")));
  }
  remove(ids: ArrayLike<number>): void {
    take(this.#run.remove(numbers(ids, "the ids")));
  }
  send(event: string, value?: Value): void {
    take(this.#run.send(text(event, "the event"), value === undefined ? undefined : valueOf(value)));
  }

  save(): Uint8Array {
    return take(this.#run.save());
  }
  free(): void {
    collected.unregister(this);
    this.#held?.delete();
    this.#held = undefined;
  }
}

/** Starts the engine. All simulations of one call share 2 GiB of memory. */
export default async function load(): Promise<Covey> {
  const engine = await loadModule();
  return {
    version: take(engine.version()),
    Simulation: class Simulation extends Wrapper {
      constructor(scenario: string, options: Options = {}, restored?: Run) {
        super(restored ?? begin(engine, scenario, options));
      }

      static restore(checkpoint: Uint8Array): Simulation {
        return new Simulation("", {}, take(engine.restore(bytes(checkpoint, "a checkpoint"))));
      }
    },
    bundled: () => take(engine.bundled()),
    bundledText: (name) => take(engine.bundledText(text(name, "the name"))),
  };
}

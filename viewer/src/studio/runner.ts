import { element } from "../dom";
import type { Model, ModelState } from "../engine/module";
import type { Command } from "../protocol";
import type { Program } from "../sources/source";
import { Ended, Engine, responseOf } from "./engine";
import { plainModel } from "./model";

/** How long the engine may keep the page waiting before Stop is offered. */
const patience = 2000;
const stopped = "This model was stopped, since it took too long. Make it smaller, and apply it again.";

/** Keeps the model running in a worker, and knows enough to start it again in another. */
export class Runner {
  /** The model that runs or, while `isRefused`, the one that should. */
  model!: Model;
  isRefused = false;
  /** Called when another worker has taken over, and whenever `model` has changed. */
  onSwap = (): void => undefined;
  onChange = (): void => undefined;
  /** It is there before the rest of the page, since the first model may be the one that takes too long. */
  readonly notice = element(
    "div",
    { class: "card busy", role: "alert", hidden: true },
    "The model is taking a long time.",
    element("button", { class: "primary", onclick: () => this.stop() }, "Stop"),
  );

  private engine: Engine | undefined;
  /** A worker that is about to take over. The old one goes on until it has. */
  private next: Engine | undefined;
  private opening: Promise<unknown> = Promise.resolve();
  private lastSlow = -Infinity;

  constructor() {
    setInterval(() => this.watch(), 200);
  }

  /** A question that a worker did not live to answer goes to the next. A command does not. */
  readonly program: Program = async (path, body) => {
    for (;;) {
      if (this.engine!.hasEnded) await this.opening;
      const engine = this.engine!;
      try {
        const answer = await engine.call("request", path, body);
        if (answer.state) this.noteChange(answer.state, body!);
        return responseOf(answer);
      } catch (error) {
        if (!(error instanceof Ended) || body !== undefined) throw error;
        await this.opening;
        if (engine === this.engine) throw error;
      }
    }
  };

  /** A model that cannot start, or that has a `reasonNotTo`, leaves an empty world with its text in the editor. */
  open(model: Model, { reasonNotTo = "", paused = false } = {}): Promise<void> {
    return this.takeOver(async (engine) => {
      try {
        const state = await engine.call("launch", model, reasonNotTo, paused);
        return { engine, model: { ...model, ...state }, isRefused: !state };
      } catch (error) {
        if (!(error instanceof Ended) || engine !== this.next) throw error;
        const spare = (this.next = new Engine());
        await spare.call("launch", model, error.message, true);
        return { engine: spare, model, isRefused: true };
      }
    });
  }

  openBundled(name: string): Promise<void> {
    return this.takeOver(async (engine) => {
      const model = plainModel(name, await engine.call("bundledText", name));
      return { engine, model: { ...model, ...(await engine.call("launch", model, "", false)) }, isRefused: false };
    });
  }

  /** Throws a `Refusal`, and the old model goes on. */
  resume(checkpoint: Uint8Array, name: string): Promise<void> {
    return this.takeOver(async (engine) => ({
      engine,
      model: await engine.call("resume", checkpoint, name),
      isRefused: false,
    }));
  }

  /** The model without the files that it has not loaded, to be handed out. */
  async modelToShare(): Promise<Model> {
    const { model } = this;
    return this.isRefused || !model.maps.length ? model : { ...model, maps: await this.engine!.call("loadedMaps") };
  }

  private takeOver(
    start: (engine: Engine) => Promise<{ engine: Engine; model: Model; isRefused: boolean }>,
  ): Promise<void> {
    const overtaken = this.next;
    const first = (this.next = new Engine());
    overtaken?.end("Something else was opened.");
    const done = start(first).then(
      ({ engine, model, isRefused }) => {
        this.engine?.end();
        [this.engine, this.next, this.model, this.isRefused] = [engine, undefined, model, isRefused];
        engine.onCrash = (reasonNotTo) => void this.open(this.model, { reasonNotTo });
        this.onSwap();
        this.onChange();
      },
      (error: unknown) => {
        first.end();
        if (this.next === first) this.next = undefined;
        throw error;
      },
    );
    this.opening = done.catch(() => undefined);
    return done;
  }

  private noteChange(state: ModelState, command: string): void {
    // A scenario from the gallery has none of the last one's files.
    const files = verbOf(command) === "open" ? { maps: [], start: undefined } : {};
    [this.model, this.isRefused] = [{ ...this.model, ...files, ...state }, false];
    this.onChange();
  }

  private watch(): void {
    const now = performance.now();
    const since = (this.next ?? this.engine)?.oldestCall?.since ?? now;
    if (now - since > patience) this.lastSlow = now;
    // It stays for a while, or between two slow steps it would vanish from under the pointer.
    this.notice.hidden = now - this.lastSlow > patience;
  }

  private stop(): void {
    [this.lastSlow, this.notice.hidden] = [-Infinity, true];
    if (this.next) return this.next.end(stopped);
    const engine = this.engine!;
    const body = engine.oldestCall?.values[1];
    // Where a new text is to blame, the model before it can come back.
    const isNewText = typeof body === "string" && verbOf(body) === "edit";
    void this.open(this.model, isNewText ? { paused: true } : { reasonNotTo: stopped });
    engine.end(stopped);
  }
}

function verbOf(command: string): string {
  return (JSON.parse(command) as Command).do;
}

import { App } from "../app";
import { element, iconButton } from "../dom";
import { showDialog } from "../panels/dialogs";
import type { World } from "../protocol";
import { Player, servedFrames } from "../sources/player";
import { Refusal } from "../sources/source";
import { Ended, Engine, withEngine } from "./engine";

type Flags = Record<string, string>;

/** Plays a tracker's files in place of the model, which waits behind them. */
export class Recordings {
  private shown: { app: App; player: Player; engine: Engine } | undefined;

  constructor(
    private readonly model: App,
    private readonly useAsMaps: (files: File[]) => void,
  ) {}

  /** `flags` are those of `covey view`. */
  async play(files: File[], flags: Flags = {}): Promise<void> {
    const engine = new Engine();
    const waiting = showDialog("Reading", element("p", { class: "menu" }, files.map(({ name }) => name).join(", ")));
    const giveUp = (): void => engine.end("The recording was not opened.");
    waiting.addEventListener("close", giveUp);
    const stopWaiting = (): void => {
      waiting.removeEventListener("close", giveUp);
      waiting.close();
    };
    try {
      const notes = await engine.call("openRecording", files, flags);
      const frames = await servedFrames(engine.program);
      stopWaiting();
      this.show(engine, new Player(frames), frames.world, () => this.askForFlags(files, flags, ""));
      if (notes.length) this.shown!.app.notify(notes.join("\n"));
    } catch (error) {
      stopWaiting();
      engine.end();
      if (error instanceof Ended || !(error instanceof Refusal)) throw error;
      await this.askForFlags(files, flags, error.message);
    }
  }

  /** Goes back to the model. */
  close(): void {
    if (!this.shown) return;
    const { app, player, engine } = this.shown;
    this.shown = undefined;
    player.stop();
    engine.end();
    app.close();
    this.model.show();
  }

  private show(engine: Engine, player: Player, world: World, askForFlags: () => unknown): void {
    this.close();
    void this.model.send({ do: "pause" });
    this.model.hide();
    const buttons = [
      iconButton("back", "Back to the model", "", () => this.close()),
      iconButton("file", "How to read it", "", askForFlags),
    ];
    const app = new App(player, world, () => ({ buttons }));
    this.shown = { app, player, engine };
    void player.start(app);
  }

  /** A reader's advice names flags, so each has a box here. */
  private async askForFlags(files: File[], given: Flags, refusal: string): Promise<void> {
    const flags = await withEngine((engine) => engine.call("recordingFlags"));
    const boxes = flags.map(({ name }) => element("input", { type: "text", name, value: given[name] }));
    const rows = flags.flatMap(({ name, help }, index) => [
      element("label", { class: "row" }, name, boxes[index]),
      element("p", { class: "quiet" }, help),
    ]);
    const again = (): void => {
      dialog.close();
      const filled = boxes.filter(({ value }) => value.trim()).map(({ name, value }) => [name, value.trim()] as const);
      this.play(files, Object.fromEntries(filled)).catch((error: unknown) => this.model.complain(error));
    };
    const asMaps = (): void => {
      dialog.close();
      this.useAsMaps(files);
    };
    const content = element(
      "div",
      {
        class: "menu",
        onkeydown: ({ key, target }: KeyboardEvent) => key === "Enter" && target instanceof HTMLInputElement && again(),
      },
      refusal !== "" && element("pre", { class: "bad", role: "alert" }, refusal),
      ...rows,
      element(
        "footer",
        { class: "chips" },
        element("button", { class: "primary", onclick: again }, "Read again"),
        element("button", { onclick: asMaps }, "It is a map"),
      ),
    );
    const dialog = showDialog("How to read the recording", content);
  }
}

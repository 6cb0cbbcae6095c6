import { brief, changes, element, icon, iconButton } from "../dom";
import type { Frame, World } from "../protocol";
import type { Panel, Viewer } from "../viewer";

/** Steps a second. The last, 0, is as many as the machine can take. */
const rates = [1, 2, 5, 10, 15, 20, 30, 45, 60, 120, 250, 500, 1000, 0];

/** Play, pause, step, reset and speed; the seed of a model, or the scrubber of a recording. */
export class Transport implements Panel {
  readonly root: HTMLElement;
  private readonly play: HTMLButtonElement;
  private readonly speed = element("input", { type: "range", max: rates.length - 1, "aria-label": "Speed" });
  private readonly speedText = element("span", { class: "figure speed" });
  private readonly clock = element("span", { class: "figure clock", role: "timer" });
  private readonly seed = element("input", { class: "seed", inputmode: "numeric", "aria-label": "Seed" });
  private readonly fixedSeed = element("span", { class: "figure quiet fixed-seed" });
  private readonly isNewSeed = changes();
  private readonly scrubber = element("input", { type: "range", class: "scrubber", "aria-label": "Frame" });
  private readonly isNewMode = changes();
  private measured = { step: 0, at: 0, rate: 0 };

  constructor(private readonly viewer: Viewer) {
    const { source } = viewer;
    this.play = iconButton("play", "Play", "Space", () => viewer.send({ do: source.playing ? "pause" : "play" }));
    this.play.className = "primary round";
    this.speed.oninput = () => viewer.send({ do: "rate", rate: rates[this.speed.valueAsNumber] });
    this.seed.onchange = () => viewer.send({ do: "reset", seed: this.seed.value.trim() });
    this.seed.oninput = () => this.fitSeed();
    this.scrubber.oninput = () => source.seek?.(this.scrubber.valueAsNumber);
    const reseed = (): unknown => viewer.send({ do: "reset", seed: String(Math.floor(Math.random() * 1e6)) });
    const controls = [
      this.play,
      iconButton("step", "Step", ".", () => viewer.send({ do: "step" })),
      iconButton("reset", "Reset", "R", () => viewer.send({ do: "reset" })),
      element("label", { class: "pace" }, this.speed, this.speedText),
      source.seek
        ? this.scrubber
        : element("label", { class: "seeding" }, "seed", this.seed, iconButton("dice", "New seed", "S", reseed)),
    ];
    const mayPlay = source.canStir || source.seek !== undefined;
    this.root = element(
      "div",
      { class: source.seek ? "card transport wide" : "card transport" },
      ...(mayPlay ? controls : [element("span", { class: "quiet" }, "Watching only")]),
      !source.canStir && this.fixedSeed,
      this.clock,
    );
  }

  private fitSeed(): void {
    this.seed.style.setProperty("--digits", String(Math.max(6, this.seed.value.length)));
  }

  showWorld({ seed = "", steps }: World): void {
    // A world whose obstacles move is shown anew at every step, which must not undo typing.
    if (this.isNewSeed(seed) || document.activeElement !== this.seed) this.seed.value = seed;
    this.fitSeed();
    this.fixedSeed.textContent = `seed ${seed}`;
    this.fixedSeed.hidden = !seed;
    this.scrubber.max = String((steps?.length ?? 1) - 1);
  }

  showFrame({ step, time }: Frame): void {
    const { playing, rate } = this.viewer.source;
    if (this.isNewMode([playing, rate])) {
      this.play.replaceChildren(icon(playing ? "pause" : "play"));
      this.play.setAttribute("aria-label", playing ? "Pause" : "Play");
      this.play.title = `${playing ? "Pause" : "Play"} (Space)`;
      const index = rates.findIndex((each) => each >= (rate || Infinity));
      this.speed.valueAsNumber = index < 0 ? rates.length - 1 : index;
      this.measured = { step, at: performance.now(), rate };
    }
    const elapsed = (performance.now() - this.measured.at) / 1000;
    if (playing && elapsed > 1) {
      this.measured = { step, at: performance.now(), rate: Math.max(0, step - this.measured.step) / elapsed };
    }
    // The rate reached is shown only where it falls short of the one asked for.
    const shown = rate && this.measured.rate > 0.7 * rate ? rate : this.measured.rate;
    this.speedText.textContent = shown ? `${brief(Number(shown.toPrecision(rate ? 3 : 2)))} steps/s` : "full speed";
    this.speed.setAttribute("aria-valuetext", rate ? `${rate} steps a second` : "full speed");
    this.clock.textContent = time === step ? `step ${step}` : `step ${step} · time ${time.toFixed(1)}`;
    const { steps } = this.viewer.world;
    if (steps) this.scrubber.valueAsNumber = steps.indexOf(step);
  }
}

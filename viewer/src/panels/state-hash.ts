import { changes, element, section } from "../dom";
import type { Frame, World } from "../protocol";
import { requestJson } from "../sources/source";
import type { Panel, Viewer } from "../viewer";

/** The state hash of a run that stands still, and a way to stop at the step whose hash somebody else has. */
export class StateHash implements Panel {
  readonly root: HTMLElement;
  private readonly step = element("input", { type: "number", min: 0, "aria-label": "Step to run to" });
  private readonly hash = element("p", { class: "state-hash" });
  private readonly isNewPause = changes();
  private readonly isNewState = changes();

  constructor(viewer: Viewer) {
    const run = (): void => {
      if (this.step.reportValidity())
        void viewer.send({ do: "run-to", step: this.step.value ? this.step.valueAsNumber : undefined });
    };
    this.step.onkeydown = ({ key }) => {
      if (key === "Enter") run();
    };
    const title = "Start again, and pause at that step. With no step, never pause";
    const controls = element(
      "div",
      { class: "chips" },
      element("button", { title, onclick: run }, "Run to step"),
      this.step,
    );
    this.root = section("State hash", viewer.source.canStir && controls, this.hash);
  }

  showWorld({ live }: World): void {
    if (this.isNewPause(live?.pauseAt ?? null)) this.step.value = String(live?.pauseAt ?? "");
    this.isNewState(undefined);
  }

  async tick({ status }: Frame): Promise<void> {
    if (!status || !this.isNewState(status.playing || status.serial)) return;
    const state = status.playing ? undefined : await requestJson<{ step: number; hash: string }>("hash");
    this.hash.classList.toggle("quiet", !state);
    this.hash.replaceChildren(
      ...(state ? [element("code", {}, state.hash), ` at step ${state.step}`] : ["Pause to see it."]),
    );
  }
}

import { brief, changes, element, grouped, swatch } from "../dom";
import type { Frame, World } from "../protocol";
import type { Panel, Studio } from "../studio";

/** What the colours mean, with live counts, and the choice of what to colour by. */
export class Legend implements Panel {
  readonly root: HTMLElement;
  private readonly choice = element("select", { "aria-label": "Colour by", "aria-keyshortcuts": "C" });
  private readonly key = element("div", { class: "key" });
  private readonly isNewChoice = changes();

  constructor(private readonly studio: Studio) {
    this.choice.onchange = () => studio.colourBy(this.choice.value);
    this.choice.onclick = (event) => {
      // Only the shortcut key makes a click that no person made.
      if (event.isTrusted) return;
      this.choice.selectedIndex = (this.choice.selectedIndex + 1) % this.choice.length;
      studio.colourBy(this.choice.value);
    };
    const label = element("label", { class: "quiet" }, "colour by", this.choice);
    // Only a small stage shows this button, and folds the key away.
    const unfold = (): void => fold.setAttribute("aria-expanded", String(this.root.classList.toggle("unfolded")));
    const fold: HTMLElement = element("button", { class: "link", "aria-expanded": "false", onclick: unfold }, "Key");
    const footer = element("footer", {}, label, fold);
    this.root = element("div", { class: "card legend", role: "group", "aria-label": "Legend" }, this.key, footer);
  }

  showWorld({ species, fields }: World): void {
    const names = ["species", ...(species.some(({ states }) => states.length) ? ["state"] : []), "heading", ...fields];
    if (this.isNewChoice(names)) this.choice.replaceChildren(...names.map((name) => element("option", {}, name)));
    this.choice.value = this.studio.colouring;
  }

  tick(frame: Frame): void {
    const { world, theme, colouring, stage } = this.studio;
    const look = world.looks[theme];
    const row = (name: string, count: number, color: string | false, kind = ""): HTMLElement =>
      element(
        "div",
        { class: `row ${kind}` },
        color && swatch(color),
        element("span", {}, name),
        element("span", { class: "figure" }, grouped(count)),
      );

    let end = 0;
    const rows = world.species.flatMap(({ name, color, states }, index) => {
      const count = frame.counts[index];
      end += count;
      const byState = colouring === "state" && states.length > 0;
      const byOwnColour = colouring === "species" || (colouring === "state" && !byState);
      const tally = new Array<number>(states.length + 1).fill(0);
      if (byState) for (const state of frame.states.subarray(end - count, end)) tally[state]++;
      const parts = byState
        ? states.map((state, at) => row(state.name, tally[at + 1], state.color[theme], "part"))
        : [];
      return [row(name, count, byOwnColour && color[theme]), ...parts];
    });

    if (colouring === "heading") {
      const stops = [...look.wheel].reverse().join(",");
      rows.push(element("div", { class: "wheel", style: `background:conic-gradient(from 90deg,${stops})` }));
    } else if (stage.colours.range) {
      const [least, most] = stage.colours.range.map(brief);
      const bar = element("i", { style: `background:linear-gradient(90deg,${look.ramp.join(",")})` });
      rows.push(element("div", { class: "ramp figure" }, least, bar, most));
    }
    this.key.replaceChildren(...rows);
  }
}

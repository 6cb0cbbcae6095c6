import { changes, describeProblem, element } from "../dom";
import type { Frame, World } from "../protocol";
import type { Panel, Viewer } from "../viewer";
import { colourBar, linkRows, speciesRows } from "./key";

/** What the colours mean, with live counts, and the choice of what to colour by. */
export class Legend implements Panel {
  readonly root: HTMLElement;
  private readonly choice = element("select", { "aria-label": "Colour by", "aria-keyshortcuts": "C" });
  private readonly cellChoice = element("select", { "aria-label": "Cells by" });
  private readonly layer = element("input", { type: "range", min: 0, "aria-label": "Layer" });
  private readonly layerNumber = element("span");
  private readonly key = element("div", { class: "key" });
  private readonly isNewChoice = changes();

  constructor(private readonly viewer: Viewer) {
    this.choice.onchange = () => viewer.colourBy(this.choice.value);
    this.choice.onclick = (event) => {
      // Only the shortcut key makes a click that no person made.
      if (event.isTrusted) return;
      this.choice.selectedIndex = (this.choice.selectedIndex + 1) % this.choice.length;
      viewer.colourBy(this.choice.value);
    };
    const label = element("label", { class: "quiet" }, "colour by", this.choice);
    this.cellChoice.onchange = () => viewer.showCells({ by: this.cellChoice.value });
    this.layer.oninput = () => viewer.showCells({ layer: this.layer.valueAsNumber });
    const cellLabels = [
      element("label", { class: "quiet", hidden: true }, "cells by", this.cellChoice),
      element("label", { class: "quiet", hidden: true }, this.layerNumber, this.layer),
    ];
    // Only a small stage shows this button, and folds the key away.
    const unfold = (): void => fold.setAttribute("aria-expanded", String(this.root.classList.toggle("unfolded")));
    const fold: HTMLElement = element("button", { class: "link", "aria-expanded": "false", onclick: unfold }, "Key");
    const footer = element("footer", {}, label, fold);
    this.root = element(
      "div",
      { class: "card legend", role: "group", "aria-label": "Legend" },
      this.key,
      ...cellLabels,
      footer,
    );
  }

  showWorld({ species, fields, hasLooks, grid, dimensions }: World): void {
    const agents = species.filter((_, index) => index !== grid?.species);
    const hasStates = agents.some(({ states }) => states.length);
    const names = [...(hasLooks ? ["look"] : []), "species", ...(hasStates ? ["state"] : []), "heading", ...fields];
    const cellNames = grid?.colourings ?? [];
    if (this.isNewChoice([names, cellNames])) {
      this.choice.replaceChildren(...names.map((name) => element("option", {}, name)));
      this.cellChoice.replaceChildren(...cellNames.map((name) => element("option", {}, name)));
    }
    this.choice.value = this.viewer.colouring;
    this.choice.parentElement!.hidden = agents.length === 0 && Boolean(grid);
    this.cellChoice.parentElement!.hidden = cellNames.length < 2;
    // A replay holds only one layer.
    this.layer.parentElement!.hidden = !grid || dimensions === 2 || !this.viewer.world.live;
    this.layer.max = String((grid?.counts[2] ?? 1) - 1);
  }

  tick(frame: Frame): void {
    const { world, theme, colouring, stage, cells } = this.viewer;
    const look = world.looks[theme];
    if (frame.cells) {
      if (cells.by === undefined) this.cellChoice.value = frame.cells.by;
      if (cells.layer === undefined) this.layer.valueAsNumber = frame.cells.layer;
      this.layerNumber.textContent = `layer ${frame.cells.layer}`;
    }

    const rows = speciesRows(this.viewer, frame);
    if (colouring === "heading") {
      const stops = [...look.wheel].reverse().join(",");
      rows.push(element("div", { class: "wheel", style: `background:conic-gradient(from 90deg,${stops})` }));
    } else if (stage.colours.range) {
      rows.push(colourBar(look.ramp, ...stage.colours.range));
    }
    rows.push(...linkRows(this.viewer, frame));
    const fault = frame.status?.lookFault;
    if (fault) rows.push(element("p", { class: "bad" }, `A look fails. ${describeProblem(fault)}`));
    this.key.replaceChildren(...rows);
  }
}

import { brief, changes, describeProblem, element, iconButton, section, swatch } from "../dom";
import type { Frame, Inspection, NamedValue, Sense } from "../protocol";
import { arrowColour, senseColour, vectorLets } from "../stage/explanation";
import type { Panel, Viewer } from "../viewer";
import { stateDiagram } from "./diagram";
import { EventList } from "./events";
import { ListRows } from "./lists";

function row(name: string, value: string, color?: string): HTMLElement {
  const figure = element("span", { class: "figure" }, value);
  return element("div", { class: "row" }, color && swatch(color), element("span", {}, name), figure);
}

const valueRow = ({ name, value }: NamedValue): HTMLElement => row(name, brief(value));

function senseText({ kind, link, radius, viewDegrees, count, wallCount }: Sense): string {
  const which = { "": "", voronoi: " by Voronoi cell", visible: " visible", link: ` linked by ${link}` }[kind];
  const walls = `${wallCount} wall${wallCount === 1 ? "" : "s"}`;
  const found = !wallCount ? count : count ? `${count} agent${count === 1 ? "" : "s"} and ${walls}` : walls;
  const reach = radius !== null ? ` within ${brief(radius)}` : kind ? "" : " anywhere";
  return `${found}${which}${reach}${viewDegrees < 360 ? `, ${brief(viewDegrees)}°` : ""}`;
}

/** The chosen agent or cell in figures, in the colours of the marks round it on the stage. */
export class Inspector implements Panel {
  readonly root: HTMLElement;
  private readonly name = element("h3");
  private readonly follow: HTMLButtonElement;
  private readonly body = element("div");
  private readonly lists = new ListRows();
  private readonly listsSection = section("Lists", this.lists.root);
  private readonly events: EventList;
  private readonly eventsSection: HTMLElement;
  private readonly isNewAgent = changes();
  private readonly isNewMoment = changes();

  constructor(private readonly viewer: Viewer) {
    const follow = (): void => {
      const { stage } = viewer;
      if (stage.selected === undefined || stage.chosenCell !== undefined) this.chooseNext();
      if (stage.following) stage.fit();
      else stage.follow();
    };
    this.follow = element("button", { "aria-keyshortcuts": "F", title: "Follow (F)", onclick: follow }, "Follow");
    const next = element(
      "button",
      { "aria-keyshortcuts": "N", title: "Next (N)", onclick: () => this.chooseNext() },
      "Next",
    );
    const close = iconButton("close", "Choose nobody", "Escape", () => viewer.select(undefined));
    this.events = new EventList(viewer);
    this.eventsSection = section("Last events", this.events.root);
    this.root = element(
      "div",
      { class: "inspector" },
      element("header", {}, this.name, this.follow, next, close),
      this.body,
      this.listsSection,
      this.eventsSection,
    );
  }

  private chooseNext(): void {
    const { current, selected = -Infinity } = this.viewer.stage;
    if (!current?.frame.count) return;
    const { ids } = current.frame;
    const later = ids.filter((id) => id > selected);
    this.viewer.select([...(later.length ? later : ids)].reduce((a, b) => Math.min(a, b)));
  }

  tick(frame: Frame): void {
    const { stage, world, theme } = this.viewer;
    const { selected, current } = stage;
    const inspection = frame.status?.inspection?.id === selected ? frame.status?.inspection : undefined;
    const fault = frame.status?.inspectionFault;
    this.follow.setAttribute("aria-pressed", String(stage.following));
    if (!this.isNewMoment([selected, frame.step, frame.status?.serial, inspection?.id, fault, theme])) return;
    if (this.isNewAgent(inspection?.id) || !this.events.inUse) this.events.show(inspection?.events ?? []);
    this.eventsSection.hidden = !inspection?.events.length;
    const lists = inspection ? [...inspection.listLets, ...inspection.listVariables] : [];
    this.listsSection.hidden = !lists.length;
    if (lists.length) this.lists.show(lists);
    const cell = stage.chosenCell;
    const index = selected === undefined || !current ? -1 : current.indexOf(selected);
    this.follow.disabled = cell !== undefined;
    if (index < 0 && cell === undefined) {
      this.name.textContent = selected === undefined ? "Why did it turn?" : `Agent ${selected}`;
      const what = world.grid ? "an agent or a cell" : "an agent";
      const hint = selected === undefined ? `Click ${what} to see what it senses and wants.` : "It is no longer here.";
      return this.body.replaceChildren(element("section", { class: "quiet" }, hint));
    }
    const isAgent = cell === undefined;
    const species = world.species[isAgent ? current!.speciesOf(index) : world.grid!.species];
    if (isAgent) this.name.replaceChildren(swatch(species.color[theme]), `${species.name} ${selected}`);
    else this.name.textContent = `${species.name} ${cell - world.grid!.firstId}`;
    const point = isAgent ? current!.position(index) : stage.cells!.centreOf(cell);
    const parts = point.toArray().slice(0, world.dimensions);
    // Three figures would not tell one cell from the next.
    const exact = parts.map((part) => String(Number(part.toPrecision(8))));
    const position = row("position", isAgent ? brief(parts) : `[${exact.join(", ")}]`);
    const state = !isAgent ? (inspection?.state ?? -1) : frame.hasStates ? frame.states[index] - 1 : -1;
    this.body.replaceChildren(
      element("section", {}, position, isAgent && inspection && row("speed", brief(inspection.speed))),
      ...(state >= 0 ? [section("Logic", stateDiagram(species, world.species, state, theme))] : []),
      ...(inspection ? this.explain(inspection) : []),
      ...(fault ? [section("A formula fails", element("p", { class: "bad" }, describeProblem(fault)))] : []),
    );
  }

  private explain(inspection: Inspection): HTMLElement[] {
    const look = this.viewer.world.looks[this.viewer.theme];
    const senses = inspection.senses.map((sense, index) => row(sense.name, senseText(sense), senseColour(look, index)));
    const lengths = vectorLets(inspection).map(({ value }) => Math.hypot(...(value as number[])));
    const arrows = vectorLets(inspection).map(({ name, value }, index) => {
      const line = row(name, brief(value), arrowColour(look, index));
      line.classList.add("weighed");
      line.style.setProperty("--tint", arrowColour(look, index));
      line.style.setProperty("--share", `${(100 * lengths[index]) / Math.max(...lengths) || 0}%`);
      return line;
    });
    const values = inspection.lets.filter(({ value }) => !Array.isArray(value)).map(valueRow);
    const parts: [string, HTMLElement[]][] = [
      [inspection.hasTurn ? "Senses in its next turn" : "Senses", senses],
      ["Formulas", [...arrows, ...values]],
      ["Variables", inspection.variables.map(valueRow)],
    ];
    return [
      ...(inspection.hasTurn ? [] : [element("section", {}, "It is eaten or removed before its next turn.")]),
      ...parts.filter(([, rows]) => rows.length).map(([title, rows]) => section(title, ...rows)),
    ];
  }
}

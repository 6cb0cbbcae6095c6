import { brief, changes, element, section, svg } from "../dom";
import type { Panel } from "../viewer";
import { Axes, type Extent } from "./axes";

/** A count or a measure over the run, null where it is unknown, and its value in the frame that is shown. */
export interface Course {
  name: string;
  values: (number | null)[];
  present: number | null | undefined;
}

const height = 200;
/** The path is drawn in this many pieces, the older the fainter. */
const pieces = 12;

function extentOf({ values, present }: Course): Extent {
  const known = [...values, present].filter((value) => typeof value === "number");
  const [least, most] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 0];
  const room = most / 20 - least / 20 > Math.abs(most) * 1e-6 ? most / 20 - least / 20 : Math.abs(most) / 20 || 1;
  return { low: least - room, high: most + room, whole: known.every(Number.isInteger) };
}

function drawPath(across: Course, up: Course, width: number): SVGElement {
  const axes = new Axes(width, height, extentOf(across), extentOf(up));
  const spots = across.values.map((x, row) => {
    const y = up.values[row];
    return x === null || y === null ? "" : `${axes.x(x).toFixed(1)} ${axes.y(y).toFixed(1)}`;
  });
  const marks = Array.from({ length: pieces }, (_, piece) => {
    const [first, last] = [piece, piece + 1].map((end) => Math.round((end * (spots.length - 1)) / pieces));
    const part = spots.slice(first, last + 1);
    const d = part.map((spot, at) => spot && (part[at - 1] ? "L" : "M") + spot).join("");
    return svg("path", { class: "course", d, opacity: 0.25 + (0.75 * (piece + 1)) / pieces });
  });
  if (typeof across.present === "number" && typeof up.present === "number")
    marks.push(svg("circle", { cx: axes.x(across.present), cy: axes.y(up.present), r: 4 }));
  return axes.draw(`${up.name} against ${across.name}`, marks);
}

/** One count or measure against another, such as predators against prey. `Plots` supplies them. */
export class PhasePlot implements Panel {
  readonly root: HTMLElement;
  private readonly across = element("select", { "aria-label": "Horizontal axis" });
  private readonly up = element("select", { "aria-label": "Vertical axis" });
  private readonly chart = element("div");
  private readonly note = element("p", { class: "quiet thinning" });
  private courses: Course[] = [];
  private isChosen = false;
  private readonly isNewList = changes();

  constructor() {
    this.across.onchange = this.up.onchange = () => {
      this.isChosen = true;
      this.draw();
    };
    const choosers = element("div", { class: "choosers quiet" }, this.up, "against", this.across);
    this.root = section("One against another", choosers, this.chart, this.note);
    this.root.hidden = true;
  }

  /** The panel appears once two of the courses have changed, and starts with the first two that have. */
  show(courses: Course[]): void {
    this.courses = courses;
    const names = courses.map(({ name }) => name);
    if (this.isNewList(names)) {
      this.isChosen = false;
      this.root.hidden = true;
      for (const chooser of [this.across, this.up])
        chooser.replaceChildren(...names.map((name) => element("option", {}, name)));
    }
    const varying = courses.filter(({ values }) => values.some((value) => value !== values[0]));
    if (varying.length >= 2 && !this.isChosen && !this.root.contains(document.activeElement)) {
      this.across.selectedIndex = courses.indexOf(varying[0]);
      this.up.selectedIndex = courses.indexOf(varying[1]);
      this.root.hidden = false;
    }
    if (!this.root.hidden) this.draw();
  }

  private draw(): void {
    const [across, up] = [this.across, this.up].map(({ selectedIndex }) => this.courses[selectedIndex]);
    this.chart.replaceChildren(drawPath(across, up, this.chart.clientWidth));
    const figure = ({ name, present }: Course): string => `${name} ${brief(present ?? "unknown")}`;
    this.note.textContent = `Now ${figure(up)}, ${figure(across)}.`;
  }
}

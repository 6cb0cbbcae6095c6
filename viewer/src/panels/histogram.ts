import { brief, changes, element, grouped, section, svg } from "../dom";
import type { Bins, Frame, World } from "../protocol";
import { requestJson } from "../sources/source";
import type { Panel, Viewer } from "../viewer";
import { Axes } from "./axes";

const height = 130;
/** The page rests for this many times as long as its last request took, so that a large run is hardly slowed. */
const rest = 10;

/** A bar of one whole number stands over that number, and any other between its ends. */
function drawBins({ start, width, counts, whole }: Bins, label: string, fill: string, pixels: number): SVGElement {
  const isSingle = whole && width === 1;
  const lowOf = (bin: number): number => start + (isSingle ? bin - 0.5 : bin * width);
  const spare = Math.max(0, 5 - counts.length) / 2;
  const across = { low: lowOf(-spare), high: lowOf(counts.length + spare), whole };
  const axes = new Axes(pixels, height, across, { low: 0, high: 1.05 * Math.max(1, ...counts), whole: true });
  const nameOf = (bin: number): string => String(Number((start + bin * width).toPrecision(13)));
  const bars = counts.flatMap((count, bin) => {
    if (count === 0) return [];
    const [left, right] = [axes.x(lowOf(bin)), axes.x(lowOf(bin + 1))];
    // The few in a long tail still show.
    const tall = Math.max(1.5, axes.y(0) - axes.y(count));
    const values = isSingle ? nameOf(bin) : `${nameOf(bin)} to below ${nameOf(bin + 1)}`;
    const place = { x: left + 0.5, y: axes.y(0) - tall, width: Math.max(1, right - left - 1), height: tall };
    return [svg("rect", { ...place, fill }, svg("title", {}, `${values}: ${grouped(count)}`))];
  });
  return axes.draw(label, bars);
}

function summary({ counts, least, mean, most, leftOut }: Bins): string {
  const sentences = [
    counts.length ? `From ${brief(least)} to ${brief(most)}, mean ${brief(mean)}.` : "There are none.",
    leftOut ? `Not finite, and left out: ${grouped(leftOut)}.` : "",
  ];
  return sentences.join(" ").trim();
}

/** How one variable is spread over a species' agents or cells. The program does the counting. */
export class Histogram implements Panel {
  readonly root: HTMLElement;
  private readonly choice = element("select", { "aria-label": "Histogram of" });
  private readonly chart = element("div");
  private readonly note = element("p", { class: "quiet thinning" });
  private subjects: { index: number; species: string; field: string }[] = [];
  private restsUntil = 0;
  private readonly isNewList = changes();
  private readonly isNewMoment = changes();

  constructor(private readonly viewer: Viewer) {
    this.choice.onchange = () => (this.restsUntil = 0);
    this.root = section("Histogram", element("div", { class: "choosers" }, this.choice), this.chart, this.note);
  }

  showWorld({ species, live }: World): void {
    this.subjects = species.flatMap(({ name }, index) =>
      (live?.histograms[index] ?? []).map((field) => ({ index, species: name, field })),
    );
    this.root.hidden = !this.subjects.length;
    if (!this.isNewList(this.subjects)) return;
    const chosen = this.choice.value;
    const names = this.subjects.map(({ species, field }) => `${species}: ${field}`);
    this.choice.replaceChildren(...names.map((name) => element("option", {}, name)));
    const firstVariable = this.subjects.findIndex(({ field }) => field !== "speed" && field !== "size");
    this.choice.selectedIndex = names.includes(chosen) ? names.indexOf(chosen) : Math.max(0, firstVariable);
  }

  async tick({ status }: Frame): Promise<void> {
    const { world, theme } = this.viewer;
    const { index, species, field } = this.subjects[this.choice.selectedIndex];
    const [begun, width] = [performance.now(), this.chart.clientWidth];
    const isScrolledAway = this.root.getBoundingClientRect().top > innerHeight && this.chart.hasChildNodes();
    if (begun < this.restsUntil || isScrolledAway) return;
    if (!this.isNewMoment([status?.serial, species, field, theme, width])) return;
    const bins = await requestJson<Bins>(`histogram?${new URLSearchParams({ species, field })}`);
    this.restsUntil = Math.min(begun + rest * (performance.now() - begun), performance.now() + 2000);
    const fill = world.species[index].color[theme];
    this.chart.replaceChildren(drawBins(bins, `Bars of ${species}: ${field}`, fill, width));
    this.note.textContent = summary(bins);
  }
}

import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { brief, changes, element, grouped, section } from "../dom";
import type { Frame, Series, Theme, World } from "../protocol";
import { pageFont } from "../stage/pen";
import type { Panel, Viewer } from "../viewer";
import { PhasePlot } from "./phase-plot";

interface Chart {
  plot: uPlot;
  columns: number[];
}

const height = 112;
/** As many as the palette has colours. */
const mostItems = 7;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

interface Line {
  column: number;
  label: string;
  stroke: string;
}

/** Counts share one chart, as do a species' states and a list's first items. Each measure has its own, since their scales differ. */
function layOut({ names, lists, tallied, columns }: Series, world: World, theme: Theme): Line[][] {
  const { palette } = world.looks[theme];
  let column = 1;
  const line = (label: string, stroke: string): Line => ({ column: column++, label, stroke });
  const counts = world.species.map(({ name, color }) => line(name, color[theme]));
  const measures: Line[][] = [];
  while (column < names.length) {
    const end = column + (lists.find(({ first }) => first === column)?.count ?? 1);
    const shown = names.slice(column, Math.min(end, column + mostItems));
    measures.push(shown.map((name, item) => line(name, palette[(measures.length + item) % palette.length])));
    column = end;
  }
  const states = tallied.map((species) =>
    world.species[species].states.map(({ name, color }) => line(name, color[theme])),
  );
  const others = [...states, ...measures];
  // A count that never changes tells nothing, and a large one would flatten the rest.
  const varying = counts.filter((each) => columns[each.column].some((value, _, all) => value !== all[0]));
  return varying.length ? [varying, ...others] : others.length ? others : [counts];
}

function columnNames({ names, tallied }: Series, { species }: World): string[] {
  const states = tallied.flatMap((index) => species[index].states.map(({ name }) => `${species[index].name}: ${name}`));
  return [...names, ...states];
}

/** Says how much of the run the lines and the CSV hold, where that is not all of it. */
function thinningNotes({ columns, lists, rows, steps }: Series, { recordedFrames, steps: frames }: World): string[] {
  const all = recordedFrames ?? steps;
  const ofAll = (count: number): string =>
    `${grouped(count)} of ${grouped(all)} ${recordedFrames ? "frames" : "steps"}`;
  const points = columns[0].length;
  return [
    ...lists.flatMap(({ name, count }) =>
      count > mostItems ? `Of ${name}, ${mostItems} of ${grouped(count)} are drawn.` : [],
    ),
    ...(points < all ? [`The lines join ${ofAll(points)}.`] : []),
    ...(rows < all ? [`The CSV holds ${ofAll(rows)}.`] : []),
    ...(recordedFrames && frames && frames.length < all ? [`Only ${ofAll(frames.length)} are played.`] : []),
  ];
}

export class Plots implements Panel {
  readonly root: HTMLElement;
  /** It is drawn from the same series. */
  readonly phase = new PhasePlot();
  private readonly list = element("div");
  private readonly note = element("p", { class: "quiet thinning" });
  private charts: Chart[] = [];
  /** For each column, what the legends show unless the pointer is on the chart. */
  private figures: (number | null | undefined)[] = [];
  private readonly isNewLayout = changes();
  private readonly isNewMoment = changes();

  constructor(private readonly viewer: Viewer) {
    const save = (): void => viewer.save("-measures.csv", viewer.source.measuresCsv());
    this.root = section("Plots", this.list, this.note);
    this.root.firstElementChild!.append(element("button", { class: "link", onclick: save }, "Download CSV"));
  }

  async tick({ step, time, status, readings }: Frame): Promise<void> {
    const { world, theme, source } = this.viewer;
    const width = this.list.clientWidth;
    if (!this.isNewMoment([step, status?.serial, theme, width])) return;
    const series = await source.series();
    if (world !== this.viewer.world) return;
    const layout = layOut(series, world, theme);
    if (this.isNewLayout([layout, theme, width])) {
      for (const { plot } of this.charts) plot.destroy();
      this.charts = layout.map((lines) => ({
        columns: lines.map(({ column }) => column),
        plot: this.chart(lines, width),
      }));
    }
    const notes = thinningNotes(series, world);
    this.figures = readings.figures.length ? readings.figures : series.columns.map((column) => column.at(-1));
    if (!readings.figures.length && series.rows)
      notes.push(`The figures are those of time ${brief(this.figures[0]!)}.`);
    this.note.textContent = notes.join(" ");
    const courses = columnNames(series, world).map((name, column) => ({
      name,
      values: series.columns[column] ?? [],
      present: this.figures[column],
    }));
    this.phase.show(courses.slice(1));
    for (const { plot, columns } of this.charts) {
      plot.setData([0, ...columns].map((column) => series.columns[column]) as uPlot.AlignedData);
      if (plot.over.matches(":hover")) continue;
      // uPlot rescales in a microtask. The cursor then marks the present in a recording.
      queueMicrotask(() => {
        if (source.seek) plot.setCursor({ left: plot.valToPos(time, "x"), top: 0 });
        plot.setLegend({ idx: 0 });
      });
    }
  }

  private chart(lines: Line[], width: number): uPlot {
    const { world, theme } = this.viewer;
    const look = world.looks[theme];
    const axis: uPlot.Axis = {
      stroke: `${look.ink}b0`,
      font: `11px ${pageFont}`,
      grid: { stroke: `${look.edge}40`, width: 1 },
      ticks: { show: false },
      gap: 3,
      values: (_, ticks) => ticks.map((tick) => (Math.abs(tick) < 1e4 ? brief(tick) : compact.format(tick))),
    };
    const drawn = lines.map(({ column, label, stroke }): uPlot.Series => {
      const fill = lines.length === 1 ? `${stroke}20` : undefined;
      const value = (plot: uPlot, pointed: number | null, _: number, index: number | null): string =>
        brief((index !== null && plot.over.matches(":hover") ? pointed : this.figures[column]) ?? "unknown");
      return { label, stroke, fill, width: 1.75, points: { show: false }, value };
    });
    const range: uPlot.Range.Function = (_, least, most) => [Math.min(0, least * 1.08), Math.max(0, most * 1.08) || 1];
    return new uPlot(
      {
        width,
        height,
        padding: [6, 10, 0, 0],
        scales: { x: { time: false }, y: { range } },
        axes: [
          { ...axis, size: 22 },
          { ...axis, size: 44, space: 24 },
        ],
        cursor: { y: false, drag: { x: false } },
        series: [{}, ...drawn],
      },
      [[], ...lines.map(() => [])],
      this.list,
    );
  }
}

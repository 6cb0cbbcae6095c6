// Draws the figure of `covey sweep --plot`, which apps/wasm/sweep_bindings.cc has laid out.
import { svg } from "../dom";

/** All places are shares of an axis, from 0 to 1. `unit` is the share that a difference of 1 takes. */
interface Axis {
  label: string;
  ticks: { at: number; text: string }[];
  unit: number;
}

interface Plot {
  x: Axis;
  y: Axis;
  /** Only a map has them. */
  shades?: Axis;
  /** A point's third number is half its error bar or, in a map, its shade. What is unknown is null. */
  series: { name: string; color: string; line: boolean; points: [number, number | null, number | null][] }[];
}

export interface Figure {
  caption: string;
  ramp: string[];
  panels: Plot[];
}

const [width, height] = [380, 240];
const [ink, faint] = ["#1c2330", "#d9dde3"];

function words(x: number, y: number, anchor: string, text: string, more = {}): SVGElement {
  return svg(
    "text",
    { x, y, "text-anchor": anchor, fill: ink, ...more },
    text.length > 40 ? `${text.slice(0, 39)}…` : text,
  );
}

/** As many as can be read in so many letters. */
function fewer(ticks: Axis["ticks"], letters: number): Axis["ticks"] {
  const every = Math.ceil((ticks.length * Math.max(...ticks.map(({ text }) => text.length + 1))) / letters);
  return ticks.filter((_, index) => index % every === 0);
}

function drawPlot(plot: Plot, ramp: string[]): SVGElement[] {
  const { shades, series } = plot;
  const box = { left: 62, right: width - (shades ? 64 : 12), top: 24, bottom: height - 42 };
  const x = (share: number): number => box.left + share * (box.right - box.left);
  const y = (share: number): number => box.bottom - share * (box.bottom - box.top);
  const shade = (share: number): string => ramp[Math.round(Math.min(1, Math.max(0, share)) * (ramp.length - 1))];
  const path = (d: string, stroke: string): SVGElement => svg("path", { d, stroke, fill: "none" });

  const parts = [
    ...plot.y.ticks.flatMap(({ at, text }) => [
      path(`M${box.left} ${y(at)}H${box.right}`, faint),
      words(box.left - 5, y(at) + 4, "end", text),
    ]),
    ...fewer(plot.x.ticks, 44).map(({ at, text }) => words(x(at), box.bottom + 15, "middle", text)),
    path(`M${box.left} ${box.top}V${box.bottom}H${box.right}`, ink),
    words(x(0.5), height - 9, "middle", plot.x.label),
    words(-y(0.5), 14, "middle", plot.y.label, { transform: "rotate(-90)" }),
  ];
  if (shades) {
    const [across, up] = [x(plot.x.unit) - x(0), y(0) - y(plot.y.unit)];
    const tile = (left: number, top: number, wide: number, tall: number, fill: string): SVGElement =>
      svg("rect", { x: left, y: top, width: wide, height: tall, fill, "shape-rendering": "crispEdges" });
    const band = (y(0) - y(1)) / ramp.length;
    return [
      ...parts,
      words(x(0.5), 15, "middle", shades.label, { "font-weight": 600 }),
      ...series[0].points.flatMap(([a, b, value]) =>
        value === null ? [] : [tile(x(a) - across / 2, y(b!) - up / 2, across, up, shade(value))],
      ),
      ...ramp.map((fill, index) => tile(box.right + 8, y(0) - (index + 1) * band, 10, band, fill)),
      ...shades.ticks.map(({ at, text }) => words(box.right + 22, y(at) + 4, "start", text)),
    ];
  }
  return parts.concat(
    series.flatMap(({ name, color, line, points }, index) => {
      const known = points.filter(([, b]) => b !== null) as [number, number, number | null][];
      // A point that is unknown breaks the line.
      const steps = points.map(([a, b], at) =>
        b === null ? "" : `${at === 0 || points[at - 1][1] === null ? "M" : "L"}${x(a)} ${y(b)}`,
      );
      const bars = known.map(([a, b, half]) => (half ? `M${x(a)} ${y(b - half)}V${y(b + half)}` : ""));
      return [
        path((line ? steps.join("") : "") + bars.join(""), color),
        ...known.map(([a, b]) => svg("circle", { cx: x(a), cy: y(b), r: 2.5, fill: color })),
        words(x(index / series.length), 15, "start", name, { fill: color }),
      ];
    }),
  );
}

/** The panels one below another, in fixed colours on white, so that the same picture can be saved. */
export function drawFigure({ panels, ramp, caption }: Figure): SVGElement {
  const viewBox = `0 0 ${width} ${height * panels.length}`;
  const attributes = {
    viewBox,
    role: "img",
    "aria-label": `Plot of the sweep. ${caption}`,
    "font-family": "sans-serif",
    "font-size": 11,
  };
  const groups = panels.map((plot, index) => {
    const group = svg("g", { transform: `translate(0 ${index * height})` });
    for (const part of drawPlot(plot, ramp)) group.append(part);
    return group;
  });
  return svg("svg", attributes, svg("rect", { width: "100%", height: "100%", fill: "#fff" }), ...groups);
}

import type { Problem, Value } from "./protocol";

type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

function fill<T extends Element>(node: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value as EventListener);
    else if (value !== undefined && value !== false) node.setAttribute(name, value === true ? "" : String(value));
  }
  node.append(...children.filter((child) => child !== undefined && child !== false));
  return node;
}

/** Makes an element. Strings become text, never markup; attributes such as `onclick` take functions. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const icons = {
  play: "M8 5v14l11-7z",
  pause: "M8 5v14M16 5v14",
  step: "M6 6v12l9-6zM18 6v12",
  reset: "M4 5v5h5M4.6 10a8 8 0 1 1 .4 5.5",
  dice: "M5 5h14v14H5zM9 8.5a.5.5 0 1 0 .01 0M12 11.5a.5.5 0 1 0 .01 0M15 14.5a.5.5 0 1 0 .01 0",
  look: "M6 4l12 7.5-5.5 1.5L10 19z",
  drop: "M12 5v14M5 12h14",
  drag: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  remove: "M9 19l-5-5 10-10 6 6-9 9zM8.5 9.5l6 6M9 19h11",
  paint: "M20 4l-9 8 2 2 7-10zM10.5 13c-4-.5-2.5 5-6.5 6 5 1.5 9-.5 8-4.5",
  steer: "M12 6a6 6 0 1 0 .01 0M12 2v6M12 16v6M2 12h6M16 12h6",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  trails: "M3 17c6 0 7-9 14-9M7 20c5 0 7-6 12-6M15 5l4 3-4 3",
  theme: "M19 14.5A8 8 0 0 1 9.5 5 8 8 0 1 0 19 14.5z",
  gallery: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  present: "M3 5h18v11H3zM12 16v4M8 20h8",
  picture: "M4 8h4l1.5-3h5L16 8h4v11H4zM12 10a3 3 0 1 0 .01 0",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  help: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18h.01",
  file: "M3 6h6l2 2.5h10V19H3z",
  share: "M12 15V4M8 8l4-4 4 4M5 12v8h14v-8",
  back: "M19 12H5M11 6l-6 6 6 6",
  close: "M6 6l12 12M18 6L6 18",
};
export type Icon = keyof typeof icons;

export function icon(name: Icon): SVGElement {
  return svg("svg", { viewBox: "0 0 24 24", class: "icon", "aria-hidden": "true" }, svg("path", { d: icons[name] }));
}

/** A button that shows an icon alone. Its `key`, if any, presses it from anywhere but a text field. */
export function iconButton(name: Icon, label: string, key: string, onclick: () => unknown): HTMLButtonElement {
  const title = key ? `${label} (${key})` : label;
  const attributes = { class: "plain", title, "aria-label": label, "aria-keyshortcuts": key || undefined, onclick };
  return element("button", attributes, icon(name));
}

export function swatch(color: string): HTMLElement {
  return element("i", { class: "swatch", style: `background:${color}` });
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return element("section", {}, element("h2", {}, title), ...children);
}

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A file's name without its folders and its ending. */
export const stemOf = (name: string): string => name.replace(/^.*[\\/]|\.\w+$/g, "");

export const grouped = (count: number): string => count.toLocaleString("en");

/** Three figures, which is what the eye can follow while a value changes. Whole numbers are kept whole. */
export function brief(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(brief).join(", ")}]`;
  if (typeof value !== "number") return String(value);
  if (Math.abs(value) >= 1e15 || (value !== 0 && Math.abs(value) < 1e-4)) return value.toExponential(1);
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(3)));
}

export function describeProblem({ line, message }: Problem): string {
  return line ? `Line ${line}: ${message}` : message;
}

/** Gives a test of whether its argument differs from the last one, so that focus and scrolling survive updates. */
export function changes(): (value: unknown) => boolean {
  let last: string | undefined;
  return (value) => last !== (last = JSON.stringify(value));
}

// Lists in one line each, which unfold to show their items.
import { brief, changes, element, grouped, svg } from "../dom";
import type { NamedList, Value } from "../protocol";

/** Up to this many numbers stand in the line itself. */
const fewNumbers = 4;

export const sizeOf = ({ lengths }: NamedList): number => lengths.reduce((product, each) => product * each, 1);

/** As `[[1, 2], [3, 4]]`, with a line for each inner list. It ends in dots where the list holds only its first items. */
export function listText(list: NamedList, write: (item: Value) => string): string {
  const nest = (items: string[], length: number): string[] =>
    Array.from({ length: Math.ceil(items.length / length) }, (_, index) => {
      const part = items.slice(index * length, (index + 1) * length);
      return `[${part.join(items === written ? ", " : ",\n ")}]`;
    });
  const written = [...list.items.map(write), ...(list.items.length < sizeOf(list) ? ["…"] : [])];
  return list.lengths.reduceRight(nest, written)[0] ?? "[]";
}

/** A vector counts by its length, and a truth value as 0 or 1. An agent is no number. */
function heightOf(item: Value): number {
  return Array.isArray(item) ? Math.hypot(...item) : typeof item === "string" ? NaN : Number(item);
}

function summary(list: NamedList, heights: number[]): string {
  const { lengths, items } = list;
  if (lengths.length === 1 && items.flat().length <= fewNumbers) return listText(list, brief);
  const shape = lengths.length === 1 ? `${grouped(lengths[0])} items` : lengths.join(" × ");
  if (items.length < sizeOf(list) || !heights.length) return shape;
  if (typeof items[0] === "boolean") return `${shape}, ${items.filter(Boolean).length} true`;
  const range = `${brief(Math.min(...heights))} to ${brief(Math.max(...heights))}`;
  return `${shape}, ${Array.isArray(items[0]) ? "length " : ""}${range}`;
}

/** A bar for each item, up or down from zero, in a box that is one high. */
function bars(heights: number[], finite: number[]): string {
  const [low, high] = [Math.min(0, ...finite), Math.max(0, ...finite)];
  const level = (height: number): string => ((high - height) / (high - low || 1)).toFixed(3);
  const width = heights.length > 60 ? 1 : 0.8;
  const bar = (height: number, index: number): string => `M${index} ${level(0)}V${level(height)}h${width}V${level(0)}z`;
  return heights.map((height, index) => (Number.isFinite(height) ? bar(height, index) : "")).join("");
}

/** What an unfolded list shows. */
export interface ListDetail {
  root: HTMLElement;
  show(list: NamedList): void;
}

function plainDetail(): ListDetail {
  const root = element("pre", { class: "items", tabindex: 0 });
  return { root, show: (list) => (root.textContent = listText(list, brief)) };
}

class ListRow {
  readonly root: HTMLDetailsElement;
  private readonly figure = element("span", { class: "figure" });
  private readonly path = svg("path");
  private readonly strip = svg("svg", { preserveAspectRatio: "none", "aria-hidden": "true" }, this.path);
  private readonly isNew = changes();

  constructor(
    name: string,
    private readonly detail: ListDetail,
  ) {
    const line = element("span", { class: "row" }, element("span", {}, name), this.figure);
    this.root = element("details", { class: "list" }, element("summary", {}, line, this.strip), detail.root);
  }

  show(list: NamedList): void {
    if (!this.isNew(list)) return;
    const heights = list.items.map(heightOf);
    const finite = heights.filter(Number.isFinite);
    this.figure.textContent = summary(list, finite);
    this.strip.style.display = heights.length > fewNumbers && finite.some(Boolean) ? "" : "none";
    this.strip.setAttribute("viewBox", `0 0 ${Math.max(heights.length, 30)} 1`);
    this.path.setAttribute("d", bars(heights, finite));
    this.detail.show(list);
  }
}

/** The rows last while the names do, so that they stay unfolded and keep the focus as their values change. */
export class ListRows {
  readonly root = element("div");
  private rows: ListRow[] = [];
  private readonly isNewLayout = changes();

  constructor(private readonly makeDetail: () => ListDetail = plainDetail) {}

  show(lists: NamedList[]): void {
    if (this.isNewLayout(lists.map(({ name, lengths }) => [name, lengths]))) {
      this.rows = lists.map(({ name }) => new ListRow(name, this.makeDetail()));
      this.root.replaceChildren(...this.rows.map(({ root }) => root));
    }
    lists.forEach((list, index) => this.rows[index].show(list));
  }
}

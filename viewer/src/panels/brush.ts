import { changes, element } from "../dom";
import type { Value, World } from "../protocol";
import type { Stroke } from "../stage/gestures";
import type { Viewer } from "../viewer";

/** In cells, beyond the one under the pointer. */
const reaches = [0, 1, 2, 5, 10, 20, 50];
const mostDabsAtOnce = 200;

interface Paintable {
  name: string;
  /** The values to choose from, with their names; or how many numbers to type. */
  values: [string, Value][] | number;
}

function paintables({ grid, species, dimensions }: World): Paintable[] {
  if (!grid) return [];
  const states = species[grid.species].states.map(({ name }, index): [string, Value] => [name, index]);
  const truths = [true, false].map((truth): [string, Value] => [String(truth), truth]);
  const valuesOf = { number: 1, vector: dimensions, truth: truths };
  const variables = grid.variables.map(({ name, type }) => ({ name, values: valuesOf[type] }));
  return [...(states.length ? [{ name: "state", values: states }] : []), ...variables];
}

/** The tool that gives cells a value: its controls, and its strokes. */
export class Brush {
  private readonly what = element("select", { "aria-label": "What to paint" });
  private readonly typed = element("input", { type: "text", "aria-label": "Value", spellcheck: "false" });
  private readonly chosen = element("select", { "aria-label": "Chosen value" });
  private readonly width = element("select", { "aria-label": "Brush width" });
  readonly root = element("span", { class: "brush" }, this.what, "=", this.typed, this.chosen, this.width);
  private paintables: Paintable[] = [];
  private readonly isNewGrid = changes();

  constructor(private readonly viewer: Viewer) {
    this.width.append(...reaches.map((reach) => element("option", { value: reach }, `${2 * reach + 1} wide`)));
    this.what.onchange = () => this.offerValues();
  }

  get isUsable(): boolean {
    return this.paintables.length > 0;
  }

  /** In pixels. */
  get radius(): number {
    return (Number(this.width.value) + 0.5) * (this.viewer.world.grid?.side ?? 0) * this.viewer.stage.camera.scale;
  }

  showWorld(world: World): void {
    this.paintables = paintables(world);
    if (!this.isNewGrid(this.paintables) || !this.isUsable) return;
    this.what.replaceChildren(...this.paintables.map(({ name }) => element("option", {}, name)));
    this.width.value = String(reaches.filter((reach) => reach <= world.grid!.counts[0] / 40).at(-1));
    this.offerValues();
  }

  /** Dabs follow one another closely enough to leave no gap, however fast the pointer is. */
  stroke(startX: number, startY: number): Stroke {
    const { viewer } = this;
    const { name } = this.paintables[this.what.selectedIndex];
    const [value, reach, { cells }] = [this.value(), Number(this.width.value), viewer.stage];
    if (value === undefined || !cells) return { move: () => undefined, end: () => undefined };
    let last: { column: number; row: number } | undefined;
    const move = (x: number, y: number): void => {
      const to = cells.placeAt(x, y);
      const from = last ?? to;
      const way = Math.max(Math.abs(to.column - from.column), Math.abs(to.row - from.row));
      if (!Number.isFinite(way) || (last && way === 0)) return;
      const dabs = Math.min(Math.ceil(way / Math.max(1, reach / 2)) || 1, mostDabsAtOnce);
      const positions = Array.from({ length: dabs }, (_, dab) => {
        const along = (axis: "column" | "row"): number => from[axis] + ((to[axis] - from[axis]) * (dab + 1)) / dabs;
        return cells.point(along("column") + 0.5, along("row") + 0.5).toArray();
      });
      last = to;
      void viewer.send({ do: "paint", name, value, positions, reach });
    };
    move(startX, startY);
    return { move, end: () => undefined };
  }

  private offerValues(): void {
    const { values } = this.paintables[this.what.selectedIndex];
    this.chosen.hidden = !Array.isArray(values);
    this.typed.hidden = Array.isArray(values);
    if (Array.isArray(values)) this.chosen.replaceChildren(...values.map(([name]) => element("option", {}, name)));
    else this.typed.value = [1, 0, 0].slice(0, values).join(", ");
  }

  /** Says what is wrong, if it gives nothing. */
  private value(): Value | undefined {
    const { name, values } = this.paintables[this.what.selectedIndex];
    if (Array.isArray(values)) return values[this.chosen.selectedIndex][1];
    const parts = this.typed.value.replace(/^\s*\[|\]\s*$/g, "").split(",");
    const numbers = parts.map((part) => (part.trim() ? Number(part) : NaN));
    if (numbers.length === values && numbers.every(Number.isFinite)) return values === 1 ? numbers[0] : numbers;
    this.viewer.notify(
      `${name} takes ${values === 1 ? "a number, such as 0.5" : `${values} numbers with commas between`}.`,
    );
    return undefined;
  }
}

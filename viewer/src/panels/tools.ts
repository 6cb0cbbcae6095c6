import { changes, element, iconButton } from "../dom";
import type { World } from "../protocol";
import type { Hand, Stroke } from "../stage/gestures";
import type { Panel, Viewer } from "../viewer";
import { Brush } from "./brush";

const tools = {
  look: ["Look", "Click an agent to see why it turns."],
  drop: ["Drop agents", "Click to drop"],
  drag: ["Drag an agent", "Drag an agent, or use Enter and the arrows."],
  remove: ["Remove agents", "Sweep over agents to remove them."],
  steer: ["Steer an agent", "Hold the button, or use Enter and the arrows, to steer a"],
  paint: ["Paint cells", "Paint"],
} as const;
type Tool = keyof typeof tools;

const pickReach = 16;
const brushReach = 28;
const mostRemovedAtOnce = 5000;
/** The program lets go of an agent that it has heard nothing about for two seconds. */
const renewalMilliseconds = 400;

/** The rail of tools, and what each does to the world. */
export class Tools implements Panel, Hand {
  readonly root: HTMLElement;
  private tool: Tool = "look";
  private readonly buttons = new Map<Tool, HTMLButtonElement>();
  private readonly species = element("select", { "aria-label": "Species" });
  private readonly number = element("select", { "aria-label": "How many" });
  private readonly hint = element("span");
  private readonly options = element("div", { class: "card tool-options" }, this.hint, this.number, this.species);
  private readonly brush: Brush;
  /** The index of each species on offer. Cells are not. */
  private cast: number[] = [];
  private readonly isNewCast = changes();

  constructor(private readonly viewer: Viewer) {
    this.brush = new Brush(viewer);
    this.options.append(this.brush.root);
    (Object.keys(tools) as Tool[]).forEach((tool, index) => {
      this.buttons.set(
        tool,
        iconButton(tool, tools[tool][0], String(index + 1), () => this.choose(tool)),
      );
    });
    this.number.append(...["1", "10", "100"].map((count) => element("option", {}, count)));
    const rail = element(
      "div",
      { class: "card rail", role: "toolbar", "aria-label": "Tools" },
      ...this.buttons.values(),
    );
    this.root = element("div", { class: "tools" }, rail, this.options);
    this.choose("look");
  }

  get holds(): boolean {
    return this.tool === "drag" || this.tool === "steer";
  }

  showWorld(world: World): void {
    this.brush.showWorld(world);
    this.cast = world.species.flatMap((_, index) => (index === world.grid?.species ? [] : index));
    for (const [tool, button] of this.buttons)
      button.hidden = tool === "paint" ? !this.brush.isUsable : tool !== "look" && !this.cast.length;
    if (this.buttons.get(this.tool)!.hidden) this.choose("look");
    const names = this.cast.map((index) => world.species[index].name);
    if (!this.isNewCast(names)) return;
    this.species.replaceChildren(...names.map((name) => element("option", {}, name)));
    this.species.selectedIndex = names.length - 1;
  }

  private choose(tool: Tool): void {
    if (this.buttons.get(tool)!.hidden) return;
    this.tool = tool;
    for (const [each, button] of this.buttons) button.setAttribute("aria-pressed", String(each === tool));
    this.hint.textContent = tools[tool][1];
    this.options.hidden = tool === "look";
    this.number.hidden = tool !== "drop";
    this.species.hidden = tool !== "drop" && tool !== "steer";
    this.brush.root.hidden = tool !== "paint";
    this.viewer.stage.root.dataset.tool = tool;
    this.hover(undefined);
  }

  hover(at: { x: number; y: number } | undefined): void {
    const { stage } = this.viewer;
    const radius = this.tool === "remove" ? brushReach : this.tool === "paint" ? this.brush.radius : 0;
    const brush = at && radius ? { ...at, radius } : undefined;
    if (brush ?? stage.brush) stage.invalidate();
    stage.brush = brush;
  }

  click(x: number, y: number): void {
    if (this.tool === "drop") return void this.drop(x, y, Number(this.number.value));
    const { stage } = this.viewer;
    const [agent, cell] = [stage.agentsNear(x, y, pickReach).at(0)?.id, stage.cells?.idAt(x, y)];
    // In a crowd no cell is clear of agents, so a second click goes through to it.
    this.viewer.select(agent === stage.selected ? (cell ?? agent) : (agent ?? cell));
  }

  press(x: number, y: number): Stroke | undefined {
    if (this.tool === "paint") return this.brush.stroke(x, y);
    if (this.tool === "remove") return this.sweep(x, y);
    if (this.tool === "drag" || this.tool === "steer") return this.hold(this.tool, x, y);
    return undefined;
  }

  /** Lays the agents out as a sunflower's seeds, which spreads any number evenly. */
  private drop(x: number, y: number, count: number): Promise<number[]> {
    const positions = Array.from({ length: count }, (_, index) => {
      const [radius, angle] = [6 * Math.sqrt(index), 2.39996 * index];
      return this.viewer.stage.camera.unproject(x + radius * Math.cos(angle), y + radius * Math.sin(angle)).toArray();
    });
    return this.viewer.send({ do: "add", species: this.cast[this.species.selectedIndex], positions });
  }

  private sweep(startX: number, startY: number): Stroke {
    const move = (x: number, y: number): void => {
      const ids = this.viewer.stage.agentsNear(x, y, brushReach).map(({ id }) => id);
      if (ids.length) void this.viewer.send({ do: "remove", ids: ids.slice(0, mostRemovedAtOnce) });
    };
    move(startX, startY);
    return { move, end: () => undefined };
  }

  private hold(how: "drag" | "steer", startX: number, startY: number): Stroke | undefined {
    const { viewer } = this;
    const near = viewer.stage.agentsNear(startX, startY, pickReach);
    const taken =
      near.find(({ id }) => id === viewer.stage.selected) ??
      near.find(({ species }) => how === "drag" || species === this.cast[this.species.selectedIndex]);
    if (!taken && how === "drag") return undefined;
    const held = taken ? Promise.resolve([taken.id]) : this.drop(startX, startY, 1);
    let position: number[];
    const send = (): void => void held.then((ids) => ids.forEach((id) => void viewer.send({ do: how, id, position })));
    const move = (x: number, y: number): void => {
      position = viewer.stage.camera.unproject(x, y, taken?.position).toArray();
      send();
    };
    move(startX, startY);
    const renewal = setInterval(send, renewalMilliseconds);
    const end = (): void => {
      clearInterval(renewal);
      void held.then(() => viewer.send({ do: "release" }));
    };
    return { move, end };
  }
}

import { MathUtils, Scene, Vector2, Vector3, WebGLRenderer } from "three";
import { changes, element } from "../dom";
import { type Frame, type Look, shapeOf, shapes, type Theme, type World } from "../protocol";
import { Agents } from "./agents";
import type { ShaderInputs } from "./batch";
import { Camera } from "./camera";
import { Cells } from "./cells";
import { colour, type Colours } from "./colours";
import { Links } from "./links";
import { MatchedFrame } from "./matched-frame";
import { drawExplanation } from "./explanation";
import { Pen } from "./pen";
import { Ripples } from "./ripples";
import { drawScaleBar, drawScenery } from "./scenery";
import { Trails } from "./trails";

const usualFontSize = 14;
/** The radius at which a dart covers about one pixel. A smaller one would flicker. */
const onePixelDart = 0.9;

/** The picture of the world: scenery and cells, then links, trails and agents in WebGL, then marks for the chosen agent. */
export class Stage {
  readonly camera = new Camera();
  readonly root: HTMLElement;
  selected: number | undefined;
  following = false;
  showsTrails = true;
  /** The ring that shows a tool's reach, in pixels. */
  brush: { x: number; y: number; radius: number } | undefined;
  current: MatchedFrame | undefined;
  cells: Cells | undefined;
  colours: Colours = { packed: new Float32Array() };

  private world!: World;
  private theme: Theme = "dark";
  private colouring = "";
  private readonly ground = new Pen(this.camera);
  private readonly overlay = new Pen(this.camera);
  private readonly renderer = new WebGLRenderer({ alpha: true, depth: false });
  private readonly scene = new Scene();
  private readonly uniforms = {
    viewport: { value: new Vector2() },
    scale: { value: 1 },
    eyeDistance: { value: 1 },
    depthRange: { value: 1 },
    marker: { value: 1 },
    glow: { value: 0 },
  };
  private readonly shaderInputs: ShaderInputs = { uniforms: this.uniforms, defines: {} };
  private readonly agents = new Agents(this.shaderInputs);
  private readonly links = new Links(this.shaderInputs);
  private readonly trails = new Trails(this.shaderInputs);
  private readonly ripples = new Ripples();
  private readonly isNewWorld = changes();
  private readonly isNewView = changes();
  private glide = { start: 0, length: 0 };
  private lastPaint = 0;
  /** The factor by which the camera has yet to zoom in on the agent that it follows. */
  private closeUp = 1;
  private snap = true;
  private due = false;
  private marked = true;

  /** A `thumbnail` has no controls over it to leave room for, and no scale bar. */
  constructor(private readonly thumbnail = false) {
    this.scene.add(this.links.mesh, this.trails.group, this.agents.mesh);
    this.renderer.sortObjects = false;
    const label = "The world. Arrow keys move the view, plus and minus zoom, N chooses the next agent.";
    const layers = [this.ground.canvas, this.renderer.domElement, this.overlay.canvas];
    this.root = element("div", { class: "stage", tabindex: 0, role: "application", "aria-label": label }, ...layers);
    new ResizeObserver(() => this.resize()).observe(this.root);
  }

  /** The id of what is selected, if that is a cell. */
  get chosenCell(): number | undefined {
    return this.selected !== undefined && this.cells?.has(this.selected) ? this.selected : undefined;
  }

  private get look(): Look {
    return this.world.looks[this.theme];
  }

  setWorld(world: World): void {
    this.world = world;
    for (const [name, value] of Object.entries(world.marks)) this.shaderInputs.defines[name] = `float(${value})`;
    this.camera.solid = world.dimensions === 3;
    this.cells = world.grid ? new Cells(world.grid, this.camera) : undefined;
    this.isNewView(undefined);
    if (this.isNewWorld([world.name, world.dimensions, world.geometry.size])) this.fit(true);
  }

  /** A new world may have other species, so the last frame must not be painted with it. */
  forget(): void {
    this.current = undefined;
    this.trails.clear();
    this.ripples.clear();
    this.snap = true;
  }

  /** The agents of a new run are others, and in a world without edges they are nowhere near the last ones. */
  beginRun(): void {
    this.selected = undefined;
    if (this.following || !this.world.geometry.bounded) this.fit(true);
  }

  setFrame(frame: Frame, theme: Theme, colouring: string): void {
    const before = this.current;
    const current = (this.current = new MatchedFrame(frame, this.world, before));
    if (before && current.gap > 0) this.ripples.add(before, this.colours.packed, current);
    this.cells?.show(frame.cells);
    this.colours = colour(frame, this.world, theme, colouring);
    if (theme !== this.theme || colouring !== this.colouring || !this.showsTrails) this.trails.clear();
    [this.theme, this.colouring] = [theme, colouring];
    if (current.gap > 0) {
      if (this.showsTrails) this.trails.extend(current, this.colours.packed, this.world.trail);
      const now = performance.now();
      const interval = now - this.glide.start;
      this.glide = { start: now, length: interval > 600 ? 120 : interval };
    }
    this.invalidate();
  }

  fit(atOnce = false): void {
    this.camera.fitting = true;
    this.following = false;
    this.snap ||= atOnce;
    this.invalidate();
  }

  /** Follows the chosen agent, from near enough to see its senses. */
  follow(): void {
    if (this.chosenCell !== undefined) return;
    const radii = this.current?.frame.status?.inspection?.senses.map(({ radius }) => radius ?? 0) ?? [];
    const widest = Math.max(0, ...radii) * this.camera.scale;
    this.closeUp = widest > 0 ? (0.24 * this.camera.height) / widest : 1;
    [this.following, this.camera.fitting] = [true, false];
    this.invalidate();
  }

  invalidate(): void {
    if (this.due) return;
    this.due = true;
    requestAnimationFrame(() => {
      this.due = false;
      this.paint();
    });
  }

  /** The agents drawn within `reach` pixels of a pixel, nearest first. */
  agentsNear(x: number, y: number, reach: number): { id: number; species: number; position: Vector3 }[] {
    const current = this.current;
    if (!current) return [];
    const { count, ids, sizes, looks } = current.frame;
    const found: { index: number; gap: number }[] = [];
    const [lag, point] = [this.lag(), new Vector3()];
    for (let index = 0; index < count; index++) {
      if (shapeOf(looks[index] ?? 0) === shapes.none) continue;
      const spot = this.camera.project(current.position(index, lag, point));
      const gap = Math.hypot(spot.x - x, spot.y - y);
      if (spot.scale && gap <= reach + (sizes[index] ?? 0) * spot.scale) found.push({ index, gap });
    }
    return found
      .sort((a, b) => a.gap - b.gap)
      .map(({ index }) => ({ id: ids[index], species: current.speciesOf(index), position: current.position(index) }));
  }

  /** Where the chosen agent is drawn, if it is in view. */
  chosenSpot(): { x: number; y: number } | undefined {
    const chosen = this.current && this.locate(this.selected, this.lag());
    if (!chosen) return undefined;
    const { x, y, scale } = this.camera.project(chosen);
    return scale && x >= 0 && x <= this.camera.width && y >= 0 && y <= this.camera.height ? { x, y } : undefined;
  }

  /** The present view as a PNG. */
  picture(): Promise<Blob> {
    this.paint();
    const { width, height } = this.ground.canvas;
    const canvas = new OffscreenCanvas(width, height);
    const context = canvas.getContext("2d")!;
    context.fillStyle = this.look.background;
    context.fillRect(0, 0, width, height);
    for (const layer of this.root.querySelectorAll("canvas")) context.drawImage(layer, 0, 0, width, height);
    return canvas.convertToBlob();
  }

  /** A browser keeps only a few WebGL contexts alive. */
  dispose(): void {
    this.forget();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  resize(): void {
    const [width, height] = [this.root.clientWidth || 1, this.root.clientHeight || 1];
    const textScale = parseFloat(getComputedStyle(this.root).fontSize) / usualFontSize;
    Object.assign(this.camera, { width, height, textScale, hasMargins: !this.thumbnail });
    this.uniforms.viewport.value.set(width, height);
    this.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    this.snap = true;
    this.paint();
  }

  private lag(): number {
    const { start, length } = this.glide;
    return this.current?.gap && length ? Math.max(0, 1 - (performance.now() - start) / length) : 0;
  }

  private locate(id: number | undefined, lag: number): Vector3 | undefined {
    if (id !== undefined && this.cells?.has(id)) return this.cells.centreOf(id);
    const index = id === undefined ? -1 : this.current!.indexOf(id);
    return index < 0 ? undefined : this.current!.position(index, lag);
  }

  /** Says whether the camera is still on its way. */
  private moveCamera(frame: Frame, chosen: Vector3 | undefined): boolean {
    // A tracker may lose an animal for a few frames, but in a model or after a jump it will not come back.
    if (this.following && !chosen && (this.snap || !this.world.recordedFrames)) this.fit();
    const now = performance.now();
    const share = this.snap ? 1 : 1 - Math.exp(-Math.min(now - this.lastPaint, 250) / 200);
    [this.lastPaint, this.snap] = [now, false];
    const followed = this.following ? chosen : undefined;
    if (followed) this.camera.target.copy(followed);
    const zooming = followed !== undefined && this.closeUp > 1.005;
    if (zooming) {
      this.camera.scale *= this.closeUp ** share;
      this.closeUp **= 1 - share;
    }
    const moving = !followed && this.camera.fitting && this.camera.fit(this.world, frame, share);
    this.camera.update();
    return moving || zooming;
  }

  private paint(): void {
    const { current, camera, uniforms } = this;
    if (!current) return;
    const { frame } = current;
    const { geometry, marks } = this.world;
    const lag = this.lag();
    const chosen = this.locate(this.selected, lag);
    const cameraMoves = this.moveCamera(frame, chosen);

    const extent = geometry.bounded ? geometry.size : frame.high.map((high, axis) => high - frame.low[axis]);
    const side = Math.sqrt(extent[0] * extent[1]) || geometry.size[0];
    const spacing = (side * camera.scale) / Math.sqrt(frame.count);
    uniforms.marker.value = MathUtils.clamp(marks.markerShare * spacing, onePixelDart, marks.largestMarker);
    uniforms.scale.value = camera.scale;
    uniforms.eyeDistance.value = camera.distance;
    uniforms.depthRange.value = camera.solid ? Math.hypot(...extent) / 3 || 1 : 0;
    uniforms.glow.value = this.look.glow;
    const isBusy = this.cells !== undefined || this.world.links.some(({ shown }) => shown);
    this.agents.update(current, this.colours.packed, lag, isBusy);
    this.links.update(current, this.world, this.theme, lag, camera.scale);
    this.trails.setNow(frame.step - lag * current.gap);
    this.renderer.render(this.scene, camera.three);

    const view = [camera.three.matrixWorld.elements, camera.scale, camera.width, camera.height, devicePixelRatio];
    if (this.isNewView([view, geometry, this.theme, this.cells?.serial])) {
      this.ground.clear();
      drawScenery(this.ground, geometry, this.look, () => this.cells?.draw(this.ground, this.look, marks));
      if (!this.thumbnail) drawScaleBar(this.ground, this.look);
    }
    this.paintOverlay(frame, chosen, lag);
    if (cameraMoves || (lag > 0 && current.matched)) this.invalidate();
  }

  private paintOverlay(frame: Frame, chosen: Vector3 | undefined, lag: number): void {
    const { overlay, look, brush } = this;
    if (this.marked || chosen || brush || this.ripples.any) overlay.clear();
    this.marked = Boolean(chosen ?? brush) || this.ripples.any;
    this.ripples.draw(overlay, frame.step - lag * this.current!.gap, 0.8 * this.world.pace, this.uniforms.marker.value);
    if (brush && this.cells) overlay.ring(brush.x, brush.y, brush.radius).stroke(look.background, 3, 0.6);
    if (brush) overlay.ring(brush.x, brush.y, brush.radius).stroke(look.ink, 1.25, 0.7, [4, 4]);
    if (!chosen) return;
    const inspection = frame.status?.inspection;
    if (inspection && inspection.id === this.selected) {
      drawExplanation(overlay, inspection, chosen, (id) => this.locate(id, lag), this.world.geometry, look);
    }
    if (this.chosenCell !== undefined) {
      overlay.trace(this.cells!.outlineOf(this.chosenCell)).stroke(look.background, 5).stroke(look.ink, 2);
      return;
    }
    const { x, y, scale } = this.camera.project(chosen);
    const size = frame.sizes[this.current!.indexOf(this.selected!)] ?? 0;
    if (scale) overlay.ring(x, y, Math.max(11, 1.6 * size * scale)).stroke(look.ink, 2);
  }
}

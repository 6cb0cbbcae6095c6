import { changes, download, element, iconButton, stemOf } from "./dom";
import { showGallery, showHelp } from "./panels/dialogs";
import { downloads } from "./panels/downloads";
import { Editor } from "./panels/editor";
import { Events } from "./panels/events";
import { Histogram } from "./panels/histogram";
import { Inspector } from "./panels/inspector";
import { Legend } from "./panels/legend";
import { Parameters } from "./panels/parameters";
import { Plots } from "./panels/plots";
import { StateHash } from "./panels/state-hash";
import { Tabs } from "./panels/tabs";
import { Tools } from "./panels/tools";
import { Transport } from "./panels/transport";
import type { CellChoice, Command, Frame, Theme, World } from "./protocol";
import { type FrameSink, Refusal, type Source } from "./sources/source";
import { listenForGestures } from "./stage/gestures";
import { Stage } from "./stage/stage";
import type { Panel, Viewer } from "./viewer";

const tickMilliseconds = 150;

/** What the studio adds to the page, or does in another way. */
export interface Extras extends Partial<Pick<Viewer, "saveText" | "thumbnail">> {
  /** They stand before the other buttons, among the notices, and above the scenario's text. */
  buttons?: HTMLElement[];
  notices?: HTMLElement[];
  aboveText?: Panel;
  /** More tabs. */
  pages?: Record<string, Panel[]>;
}

/** Lays out the page, and passes frames from the source to the stage and the panels. */
export class App implements Viewer, FrameSink {
  readonly stage = new Stage();
  theme: Theme = matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark";
  colouring = "species";
  cells: CellChoice = {};
  private frame: Frame | undefined;
  private readonly panels: Panel[];
  readonly tabs: Tabs;
  readonly editor: Editor | undefined;
  private readonly extras: Extras;
  private readonly main: HTMLElement;
  private closed = false;
  private readonly heading = element("h1");
  private readonly about = element("p", { class: "quiet" });
  private readonly banner = element("div", { class: "card banner", role: "status" });
  private readonly toast = element("div", { class: "card toast", role: "alert" });
  private toastTimer = 0;
  private readonly isNewModel = changes();
  private readonly isNewGrid = changes();

  constructor(
    readonly source: Source,
    public world: World,
    extend: (app: App) => Extras = () => ({}),
  ) {
    const extras = (this.extras = extend(this));
    const tools = new Tools(this);
    const floating = [...(source.canStir ? [tools] : []), new Legend(this), new Transport(this)];
    this.editor = world.text ? new Editor(this) : undefined;
    const plots = new Plots(this);
    const pages: Record<string, Panel[]> = {
      Model: world.live
        ? [new Parameters(this), plots, new Histogram(this), plots.phase, new StateHash(this), downloads(this)]
        : [plots, plots.phase],
      Agent: [new Inspector(this)],
      ...(this.editor
        ? { Events: [new Events(this)], Text: [...(extras.aboveText ? [extras.aboveText] : []), this.editor] }
        : {}),
      ...extras.pages,
    };
    this.tabs = new Tabs(pages);
    this.panels = [...floating, ...Object.values(pages).flat()];
    const header = element("header", {}, element("div", {}, this.heading, this.about), this.viewButtons());
    const notices = element("div", { class: "notices" }, this.banner, ...(extras.notices ?? []), this.toast);
    const overlay = element("div", { class: "overlay" }, header, notices, ...floating.map(({ root }) => root));
    this.main = element("main", {}, this.stage.root, overlay);
    this.show();
    listenForGestures(this.stage, tools);
    void this.keepTicking();
  }

  get field(): string {
    return this.world.fields.includes(this.colouring) ? this.colouring : "";
  }

  get selected(): number | undefined {
    return this.stage.selected;
  }

  /** Puts it on the page, which holds one at a time. */
  show(): void {
    document.body.prepend(this.main, this.tabs.root);
    document.documentElement.dataset.theme = this.theme;
    document.title = `${this.world.title} · covey`;
  }

  hide(): void {
    this.main.remove();
    this.tabs.root.remove();
  }

  close(): void {
    this.hide();
    this.closed = true;
    this.stage.dispose();
  }

  showWorld(world: World): void {
    this.world = world;
    this.frame = undefined;
    if (this.isNewModel([world.name, world.colouring, world.fields])) this.colouring = world.colouring;
    if (this.isNewGrid([world.name, world.grid]) && Object.keys(this.cells).length) {
      this.cells = {};
      this.source.refresh();
    }
    document.title = `${world.title} · covey`;
    this.heading.textContent = this.heading.title = world.title;
    this.about.textContent = this.about.title = world.about;
    this.stage.forget();
    this.stage.setWorld(world);
    for (const panel of this.panels) panel.showWorld?.(world);
  }

  showFrame(frame: Frame, jump: boolean): void {
    this.frame = frame;
    if (jump) this.stage.forget();
    if (jump && frame.status) this.stage.beginRun();
    this.stage.setFrame(frame, this.theme, this.colouring);
    for (const panel of this.panels) panel.showFrame?.(frame);
    this.announce(frame.status?.ended ?? "", frame.status?.failed ?? false);
  }

  showOutage(reason: string): void {
    this.announce(reason, true);
  }

  colourBy(colouring: string): void {
    this.colouring = colouring;
    this.source.refresh();
  }

  showCells(choice: CellChoice): void {
    this.cells = { ...this.cells, ...choice };
    this.source.refresh();
  }

  select(id: number | undefined): void {
    this.stage.selected = id;
    if (id !== undefined) this.tabs.show("Agent");
    if (this.stage.following && (id === undefined || this.stage.cells?.has(id))) this.stage.fit();
    this.stage.invalidate();
    this.source.refresh();
  }

  send(command: Command): Promise<number[]> {
    return this.source.command(command).catch((error: unknown) => {
      this.complain(error);
      return [];
    });
  }

  save(ending: string, content: Promise<Blob>): void {
    const stem = stemOf(this.world.name);
    content.then((blob) => download(stem + ending, blob)).catch((error: unknown) => this.complain(error));
  }

  saveText(text: string): void {
    if (this.extras.saveText) this.extras.saveText(text);
    else this.save(".toml", Promise.resolve(new Blob([text])));
  }

  async thumbnail(name: string): Promise<string> {
    return this.extras.thumbnail?.(name) ?? `api/thumbnail.png?${new URLSearchParams({ name, theme: this.theme })}`;
  }

  notify(message: string): void {
    this.toast.textContent = message;
    clearTimeout(this.toastTimer);
    this.toastTimer = setTimeout(() => this.toast.replaceChildren(), 6000);
  }

  askToDiscardText(): boolean {
    return this.editor?.askToDiscard() ?? true;
  }

  complain(error: unknown): void {
    this.notify(error instanceof Refusal ? error.message : "covey does not answer.");
  }

  private announce(message: string, bad: boolean): void {
    if (this.banner.textContent !== message) this.banner.textContent = message;
    this.banner.classList.toggle("bad", bad);
  }

  private viewButtons(): HTMLElement {
    const { stage, source } = this;
    const toggle = (button: HTMLElement, on: boolean): void => button.setAttribute("aria-pressed", String(on));
    const trails: HTMLElement = iconButton("trails", "Trails", "T", () => {
      toggle(trails, (stage.showsTrails = !stage.showsTrails));
      source.refresh();
    });
    toggle(trails, true);
    const present: HTMLElement = iconButton("present", "Projector view", "P", () =>
      toggle(present, document.documentElement.classList.toggle("presenting")),
    );
    const switchTheme = (): void => {
      document.documentElement.dataset.theme = this.theme = this.theme === "dark" ? "light" : "dark";
      source.refresh();
    };
    const gallery = (): unknown => showGallery(this).catch((error: unknown) => this.complain(error));
    return element(
      "nav",
      { class: "card", "aria-label": "View" },
      ...(this.extras.buttons ?? []),
      source.canStir && iconButton("gallery", "Gallery", "G", gallery),
      iconButton("fit", "Show everything", "0", () => stage.fit()),
      trails,
      iconButton("theme", "Light or dark", "D", switchTheme),
      iconButton("picture", "Save a picture", "", () => this.save(".png", stage.picture())),
      present,
      iconButton("help", "Keys", "?", showHelp),
    );
  }

  private async keepTicking(): Promise<void> {
    while (!this.closed) {
      await new Promise((resolve) => setTimeout(resolve, this.frame ? tickMilliseconds : 20));
      const { frame } = this;
      if (!frame || document.hidden) continue;
      const inSight = this.panels.filter(({ root }) => root.offsetParent !== null);
      // A lost connection is reported by the source.
      await Promise.allSettled(inSight.map(async (panel) => panel.tick?.(frame)));
    }
  }
}

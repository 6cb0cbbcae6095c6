import { unzipSync, zipSync } from "fflate";
import type { App } from "../app";
import { element, stemOf } from "../dom";
import type { Model } from "../engine/module";
import { showDialog } from "../panels/dialogs";
import { Refusal } from "../sources/source";
import { withEngine } from "./engine";
import { modelOfLink, modelOfPage, plainModel } from "./model";
import { Recordings } from "./recordings";
import type { Runner } from "./runner";
import type { Tutorial } from "./tutorial";

const mebibyte = 2 ** 20;
/** That of a scenario is the engine's own. */
const limits = { scenario: 8 * mebibyte, maps: 256 * mebibyte, checkpoint: 1024 * mebibyte };

const isScenario = ({ name }: File): boolean => /\.toml$/i.test(name);
const baseName = (path: string): string => path.replace(/^.*\//, "");
const sizeOf = (files: File[]): number => files.reduce((sum, { size }) => sum + size, 0);

/** The relative paths, in a scenario's quotes, that lead to a file of this name. A chosen file comes without its folder. */
function pathsIn(text: string, name: string): string[] {
  const quoted = [...text.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g)].map(([, double, single]) => double ?? single);
  const paths = quoted.map((path) => path.replace(/\\+/g, "/").replace(/^\.\//, ""));
  return [...new Set(paths)].filter((path) => [path, baseName(path)].includes(name) && !/^\/|(^|\/)\.\.\//.test(path));
}

function checkSize(what: string, size: number, limit: number): void {
  if (size > limit) throw new Refusal({ message: `${what} larger than the limit of ${limit / mebibyte} MiB` });
}

async function bytesOf(file: File, limit: number): Promise<Uint8Array> {
  checkSize(`${file.name}: is`, file.size, limit);
  return new Uint8Array(await file.arrayBuffer());
}

function mapsOf(files: File[]): Promise<Model["maps"]> {
  checkSize("The maps are", sizeOf(files), limits.maps);
  return Promise.all(files.map(async (file) => [file.name, await bytesOf(file, limits.maps)]));
}

/** The files of an archive, named from the folder of its scenario. */
async function filesIn(archive: File): Promise<File[]> {
  let size = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    checkSize(`${archive.name}: unpacked, it is`, (size += originalSize), limits.maps);
    // macOS adds hidden companions.
    return /^[^.]/.test(baseName(name));
  };
  try {
    const entries = Object.entries(unzipSync(await bytesOf(archive, limits.maps), { filter }));
    const folder = entries.find(([name]) => /\.toml$/i.test(name))?.[0].replace(/[^/]*$/, "") ?? "";
    return entries.map(
      ([name, bytes]) => new File([bytes], name.startsWith(folder) ? name.slice(folder.length) : name),
    );
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal({ message: `${archive.name}: this archive is damaged` });
  }
}

/** Opens what is chosen or dropped on the page, and saves a scenario with its maps. */
export class Files {
  private readonly recordings: Recordings;

  constructor(
    private readonly app: App,
    private readonly runner: Runner,
    private readonly tutorial: Tutorial,
  ) {
    this.recordings = new Recordings(app, (files) => this.attempt(this.addMaps(files)));
    const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    // Before the editor, which would paste a file's text.
    const ondrop = (event: DragEvent): void => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      this.attempt(this.open([...event.dataTransfer!.files]));
    };
    addEventListener("drop", ondrop, true);
  }

  showMenu(): void {
    const chooser = element("input", { type: "file", multiple: true, hidden: true });
    const link = element("input", { type: "text", "aria-label": "A link to open", placeholder: "Paste a link here" });
    const closing = (action: () => unknown) => () => {
      dialog.close();
      action();
    };
    chooser.onchange = closing(() => this.attempt(this.open([...chooser.files!])));
    link.onchange = closing(() => this.attempt(this.openLink(link.value)));
    const item = (control: HTMLElement, words: string): HTMLElement[] => [
      control,
      element("p", { class: "quiet" }, words),
    ];
    const button = (label: string, onclick: () => unknown): HTMLElement => element("button", { onclick }, label);
    const menu = element(
      "div",
      { class: "menu" },
      chooser,
      ...item(
        button("Open files", () => chooser.click()),
        "A scenario with its maps, a saved page, a checkpoint, or a tracker's file. You can also drop them on the page.",
      ),
      ...item(link, "Opens the model of a link that was made with another copy of the studio."),
      ...item(
        button(
          "Save the scenario",
          closing(() => this.app.editor!.download()),
        ),
        "The text in the editor, in a ZIP archive if it has maps.",
      ),
      ...item(
        button(
          "Tutorial",
          closing(() => this.tutorial.begin()),
        ),
        "Build a model of fish and sharks, in ten minutes.",
      ),
    );
    const dialog = showDialog("File", menu);
  }

  /** It asks nothing of the engine, which may be busy. */
  save(text: string): void {
    const { app, runner } = this;
    const maps = runner.model.maps.flatMap(([name, bytes]) =>
      pathsIn(text, name).map((path) => [path, bytes] as const),
    );
    if (!maps.length) return app.save(".toml", Promise.resolve(new Blob([text])));
    const scenario = [`${stemOf(app.world.name)}.toml`, new TextEncoder().encode(text)] as const;
    const archive = zipSync(Object.fromEntries([scenario, ...maps]), { level: 1 });
    app.save(".zip", Promise.resolve(new Blob([archive])));
  }

  private attempt(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      this.recordings.close();
      this.app.notify(error instanceof Refusal ? error.message : `That could not be opened: ${String(error)}`);
    });
  }

  private async open(given: File[]): Promise<void> {
    const [first] = given;
    if (!first) return;
    const isAlone = given.length === 1;
    if (isAlone && /\.zip$/i.test(first.name))
      return this.open((await filesIn(first)).filter(({ name }) => !/\.zip$/i.test(name)));
    if (isAlone && /\.html?$/i.test(first.name)) return this.openPage(first);
    if (isAlone && (await first.slice(0, 17).text()) === "covey checkpoint ") return this.resume(first);
    if (given.some(isScenario)) return this.openScenario(given);
    const { text } = this.app.editor!;
    const isMap = ({ name }: File): boolean => /\.(png|asc)$/i.test(name) || pathsIn(text, name).length > 0;
    return given.every(isMap) ? this.addMaps(given) : this.recordings.play(given);
  }

  private async replace(model: Model): Promise<void> {
    this.recordings.close();
    if (this.app.askToDiscardText()) await this.runner.open(model);
  }

  private async openScenario(given: File[]): Promise<void> {
    const [scenario, ...others] = given.filter(isScenario);
    if (others.length) throw new Refusal({ message: "Those are several scenarios. Open one at a time." });
    const bytes = await bytesOf(scenario, limits.scenario);
    const text = await withEngine((engine) => engine.call("decodeText", bytes));
    await this.replace(plainModel(scenario.name, text, await mapsOf(given.filter((file) => file !== scenario))));
  }

  private async openLink(address: string): Promise<void> {
    const model = await modelOfLink(address);
    if (!model) throw new Refusal({ message: "That link holds no model: it has no '#model='." });
    await this.replace(model);
  }

  /** Takes only the model, and so runs none of the scripts in a page that somebody else has made. */
  private async openPage(page: File): Promise<void> {
    const source = new TextDecoder().decode(await bytesOf(page, limits.maps));
    const json = new DOMParser().parseFromString(source, "text/html").getElementById("model")?.textContent;
    if (!json) throw new Refusal({ message: `${page.name}: this page holds no model` });
    await this.replace(await modelOfPage(json));
  }

  private async resume(checkpoint: File): Promise<void> {
    const bytes = await bytesOf(checkpoint, limits.checkpoint);
    this.recordings.close();
    if (this.app.askToDiscardText()) await this.runner.resume(bytes, checkpoint.name);
  }

  /** Starts the model again with them. The editor keeps what is typed in it. */
  private async addMaps(files: File[]): Promise<void> {
    const { model } = this.runner;
    const added = await mapsOf(files);
    const kept = model.maps.filter(([name]) => !added.some(([other]) => baseName(other) === baseName(name)));
    this.recordings.close();
    await this.runner.open({ ...model, maps: [...kept, ...added] });
    this.app.notify(`The scenario can now load ${files.map(({ name }) => name).join(", ")}.`);
  }
}

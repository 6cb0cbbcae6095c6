import { changes, describeProblem, element } from "../dom";
import type { Vocabulary } from "../editing/vocabulary";
import type { Frame, Problem, Status } from "../protocol";
import { Refusal, requestJson } from "../sources/source";
import type { Panel, Viewer } from "../viewer";
import { loadDraft, storeDraft } from "./drafts";
import { TextField } from "./text-field";

/** The text that the program last read: the running model's, or that of a changed file which it refused. */
interface Offer {
  name: string;
  text: string;
  /** It came from a page, and not from a file or the gallery. */
  edited: boolean;
}

const withPlainLineEnds = (text: string): string => text.replace(/\r\n?/g, "\n");

/** The scenario's text. A text that is refused leaves the old model running, and unsaved text is never replaced. */
export class Editor implements Panel {
  readonly root: HTMLElement;
  private readonly field: TextField;
  private readonly verdict = element("div", { class: "verdict", role: "status" });
  private readonly standing = element("span", { class: "standing quiet" });
  private readonly revertButton: HTMLElement;
  private offer: Offer | undefined;
  /** The offer's text as the field would hold it. */
  private offered = "";
  /** The name under which a draft is stored, which is not the offer's once another scenario runs. */
  private name: string | undefined;
  /** The last text that is known to exist outside this page. */
  private saved = "";
  /** The texts that this page has applied, which come back from the program later. */
  private readonly applied = new Set<string>();
  private refusal: Problem | undefined;
  private status: Status | undefined;
  private isNewVerdict = changes();
  private readonly isNewFileFault = changes();

  constructor(private readonly viewer: Viewer) {
    const { canStir } = viewer.source;
    this.field = new TextField(
      !canStir,
      () => void this.apply(),
      () => this.keepDraft(),
    );
    if (viewer.world.live) {
      // The field works without a vocabulary, and the page reports by itself when covey does not answer.
      requestJson<Vocabulary>("vocabulary").then(
        (vocabulary) => this.field.assist(vocabulary),
        () => undefined,
      );
    }
    const apply = (): void => {
      this.field.view.focus();
      void this.apply();
    };
    const title = "Show the text that covey last read";
    this.revertButton = element("button", { title, hidden: true, onclick: () => this.revert() }, "Revert");
    const actions = element(
      "footer",
      {},
      canStir && element("button", { class: "primary", title: "Apply (Ctrl+Enter)", onclick: apply }, "Apply"),
      element("button", { onclick: () => this.download() }, "Download"),
      this.revertButton,
      this.standing,
    );
    this.root = element("div", { class: "editor" }, this.field.view.dom, this.verdict, actions);
    addEventListener("beforeunload", (event) => {
      if (this.unsaved) event.preventDefault();
    });
  }

  /** As it is typed, whether or not it runs. */
  get text(): string {
    return this.field.text;
  }

  get isApplied(): boolean {
    return this.field.text === this.offered;
  }

  private get unsaved(): boolean {
    return this.field.text !== this.saved;
  }

  /** Asks before it gives up unsaved text, and says whether none is left. */
  askToDiscard(): boolean {
    if (!this.unsaved) return true;
    if (!confirm("The Text tab holds text that is not saved. Discard it?")) return false;
    this.saved = this.offered;
    this.revert();
    return true;
  }

  showFrame({ status }: Frame): void {
    const { name, text, live } = this.viewer.world;
    const refused = status?.refused;
    const offer = { name, text: refused?.text || text, edited: !refused?.fromFile && Boolean(live?.edited) };
    const last = this.offer;
    this.offer = offer;
    this.status = status;
    if (offer.name !== last?.name || offer.text !== last.text || offer.edited !== last.edited) this.receive(offer);
    if (this.isNewFileFault(refused?.problem ?? null) && refused?.fromFile) {
      this.viewer.notify(`The file has a fault, so the old model goes on. ${describeProblem(refused.problem)}`);
    }
    this.showVerdict();
  }

  private receive({ name, text, edited }: Offer): void {
    this.offered = withPlainLineEnds(text);
    if (edited && this.applied.has(text)) return this.showStanding();
    if (!this.unsaved) {
      const draft = this.viewer.source.canStir && name !== this.name ? loadDraft(name) : undefined;
      if ((draft ?? this.offered) !== this.field.text) this.field.load(draft ?? this.offered);
      // A draft that was applied before the page was reloaded is running, yet is still in no file.
      this.saved = edited && draft !== undefined ? "" : this.offered;
      [this.name, this.refusal, this.isNewVerdict] = [name, undefined, changes()];
    } else if (!edited) {
      this.saved = this.offered;
    }
    if (this.field.text !== this.offered) {
      this.viewer.notify("The Text tab holds your unsaved draft, which is not the scenario that runs.");
    }
    this.keepDraft();
  }

  private keepDraft(): void {
    if (this.name !== undefined && this.viewer.source.canStir) {
      storeDraft(this.name, this.unsaved ? this.field.text : undefined);
    }
    this.showStanding();
  }

  private showStanding(): void {
    const { unsaved } = this;
    const differs = this.field.text !== this.offered;
    const lacks = [differs && "applied", unsaved && "saved"].filter(Boolean);
    this.standing.textContent = lacks.length ? `Not ${lacks.join(" or ")}` : "";
    this.revertButton.hidden = !differs;
    this.root.classList.toggle("unsaved", unsaved);
  }

  private revert(): void {
    this.field.replace(this.offered);
    if (!this.offer?.edited) this.saved = this.offered;
    this.keepDraft();
    [this.name, this.refusal, this.isNewVerdict] = [this.offer?.name, undefined, changes()];
    this.showVerdict();
  }

  download(): void {
    this.saved = this.field.text;
    this.viewer.saveText(this.saved);
    this.keepDraft();
  }

  private async apply(): Promise<void> {
    const { text } = this.field;
    this.applied.add(text);
    try {
      await this.viewer.source.command({ do: "edit", text });
      this.refusal = undefined;
    } catch (error) {
      this.refusal = error instanceof Refusal ? error.problem : { message: "covey does not answer." };
      this.isNewVerdict = changes();
    }
    this.showVerdict();
  }

  private showVerdict(): void {
    const { live } = this.viewer.world;
    const problem = this.refusal ?? this.status?.refused?.problem ?? this.status?.fault;
    const overrides = live?.overrides.length ? [`Set on the command line: ${live.overrides.join(", ")}`] : [];
    const notes = [...overrides, ...(live?.warnings ?? [])];
    if (!this.isNewVerdict([problem, notes, this.status?.run])) return;
    this.verdict.classList.toggle("bad", problem !== undefined);
    this.verdict.textContent = problem ? describeProblem(problem) : notes.join("\n");
    // Scrolling would take the place from somebody who has typed on.
    const { text } = this.field;
    this.field.mark(problem, text === this.offered || this.applied.has(text));
  }
}

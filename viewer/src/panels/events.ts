import { changes, element, grouped, swatch } from "../dom";
import type { Frame, LogEntry } from "../protocol";
import type { Panel, Viewer } from "../viewer";

const filters = [
  { label: "reports", kinds: ["said"], on: true },
  { label: "meals", kinds: ["ate", "missed"], on: true },
  { label: "births and deaths", kinds: ["born", "died"], on: true },
  { label: "escapes", kinds: ["escaped"], on: true },
  { label: "states", kinds: ["state"], on: true },
  { label: "messages", kinds: ["raised", "sent"], on: false },
];
const firstLength = 200;

/** Events, newest first. A click or Enter on one chooses its agent. The list is one stop for Tab, with arrows inside. */
export class EventList {
  readonly root = element("ol", { class: "log", onkeydown: (event: KeyboardEvent) => this.moveFocus(event) });

  constructor(private readonly viewer: Viewer) {}

  /** While the keyboard is in the list it should not be shown anew, or the line would run away. */
  get inUse(): boolean {
    return this.root.matches(":has(:focus-visible)");
  }

  show(events: LogEntry[]): void {
    const { viewer, inUse } = this;
    const line = ({ step, id, species, text }: LogEntry, index: number): HTMLElement => {
      // A running list is replaced between the press and the release, so that no click would come.
      const choose = (): void => viewer.select(id);
      const button = element(
        "button",
        { tabindex: index === events.length - 1 ? 0 : -1, onpointerdown: choose, onclick: choose },
        element("span", { class: "figure quiet" }, String(step)),
        swatch(viewer.world.species[species]?.color[viewer.theme] ?? "none"),
        element("span", {}, text),
      );
      return element("li", {}, button);
    };
    this.root.replaceChildren(...events.map(line).reverse());
    if (inUse) this.root.querySelector("button")?.focus();
  }

  private moveFocus(event: KeyboardEvent): void {
    const lines = [...this.root.querySelectorAll("button")];
    const at = lines.indexOf(event.target as HTMLButtonElement);
    const targets: Record<string, number> = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: lines.length - 1 };
    if (!(event.key in targets)) return;
    event.preventDefault();
    lines[targets[event.key]]?.focus();
  }
}

export class Events implements Panel {
  readonly root: HTMLElement;
  private readonly boxes = filters.map(({ on }) => element("input", { type: "checkbox", checked: on }));
  private readonly chips = filters.map(({ label }, index) => element("label", {}, this.boxes[index], label));
  private readonly list: EventList;
  private readonly note = element("span", { class: "quiet" });
  private readonly more = element("button", { hidden: true, onclick: () => (this.length *= 2) }, "Show more");
  private length = firstLength;
  private readonly isNewRun = changes();
  private readonly isNewMoment = changes();

  constructor(private readonly viewer: Viewer) {
    this.list = new EventList(viewer);
    const chips = element("div", { class: "chips" }, ...this.chips);
    this.root = element(
      "section",
      {},
      chips,
      element("p", { class: "row rest" }, this.note, this.more),
      this.list.root,
    );
  }

  async tick({ status, readings }: Frame): Promise<void> {
    if (this.list.inUse) return;
    if (this.isNewRun(status?.run)) this.length = firstLength;
    // A replay logs only some kinds.
    filters.forEach(({ kinds }, index) => (this.chips[index].hidden = !kinds.some((kind) => readings.events[kind])));
    const kinds = filters.flatMap(({ kinds }, index) => (this.boxes[index].checked ? kinds : []));
    const tallies = kinds.flatMap((kind) => readings.events[kind] ?? []);
    const { length } = this;
    if (!this.isNewMoment([status?.run, kinds, tallies, length, this.viewer.theme])) return;
    const events = await this.viewer.source.events(kinds, length);
    this.list.show(events);

    const missing = Math.max(0, tallies.reduce((sum, { count }) => sum + count, 0) - events.length);
    const hasMore = missing > 0 && events.length === length;
    const notes = [
      hasMore && `${grouped(missing)} earlier events are not shown.`,
      !hasMore && missing > 0 && `${grouped(missing)} events are left out: the log keeps only the last of each kind.`,
      tallies.some(({ incomplete }) => incomplete) && "Others came too thickly to be logged or counted.",
    ].filter(Boolean);
    this.note.textContent = notes.join(" ") || (events.length ? "" : "Nothing yet.");
    this.more.hidden = !hasMore;
  }
}

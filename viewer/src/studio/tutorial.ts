import markdown from "built:tutorial";
import type { App } from "../app";
import { element } from "../dom";
import type { World } from "../protocol";
import type { Panel } from "../viewer";
import { plainModel } from "./model";
import type { Runner } from "./runner";

const fileName = "reef.toml";
const answeredKey = "covey offered the tutorial";

/** By the headings of docs/tutorial.md, which has each lesson's scenario. Words in backticks are shown as code. */
const lessons: Record<string, string> = {
  "A sea with fish":
    "The text below is the whole model. Text in quotes is a formula: `wander(0.2)` turns each fish by a small random " +
    "angle at every step. Change 0.2 to 1, and press Apply.",
  Schools:
    "A sense, such as `mates`, is a named set of neighbours. Steering rules such as `alignment` turn it into a " +
    "direction, and you add directions up. A parameter becomes a slider: in the Model tab, move `schooling` to 0 and " +
    "watch the plot of `order`. Click a fish to see why it turns.",
  Sharks:
    "A second species stands at the end of the text. A shark heads for the nearest fish, but the more fish it has " +
    "close by, the less often a bite succeeds. The Events tab lists the meals. Give the sharks a `count` of 20.",
  Fear:
    "The fish now sense sharks, and have two states. A state overrides keys of `move`, and `when` rules change the " +
    "state. Make a mistake on purpose: write `dangr` for `danger`, and press Apply. Then mend it.",
  "Birth and death":
    "Fish breed while the sea has room. A shark spends energy, starves without it, and breeds when it has plenty. " +
    "Raise the speed with the slider beside Reset, and watch the counts in the Model tab.",
  "An experiment":
    "Does schooling protect the fish? In the Sweep tab give `schooling` the values `0,1`, with 5 replicates of 2000 " +
    "steps, and average the last 500. Then Share saves your model as a page, and the Gallery has more to start from.",
};
const titles = Object.keys(lessons);

/** The scenario as it stands at the end of a section of the manual's tutorial. */
function scenarioAfter(title: string): string {
  const end = markdown.indexOf("\n## ", markdown.indexOf(`\n## ${title}\n`) + 1);
  const blocks = [...markdown.slice(0, end).matchAll(/^```toml (file|append)=\S+\n(.*?)^```/gms)];
  return blocks.reduce((text, [, mode, block]) => (mode === "file" ? block : text + block), "");
}

/** Storage may be forbidden, and then every visit is a first one. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** The tutorial's lessons, one at a time, above the scenario's text. */
export class Tutorial implements Panel {
  readonly root = element("section", { class: "lesson", "aria-label": "Tutorial", hidden: true });
  /** For a first visit. */
  readonly offer: HTMLElement;

  constructor(
    private readonly app: App,
    private readonly runner: Runner,
    mayOffer: boolean,
  ) {
    this.offer = element(
      "div",
      { class: "card offer", hidden: !mayOffer || withStorage((storage) => storage.getItem(answeredKey)) === "yes" },
      "New here? Build a model in ten minutes.",
      element("button", { class: "primary", onclick: () => this.begin() }, "Start the tutorial"),
      element("button", { onclick: () => this.dropOffer() }, "Not now"),
    );
  }

  begin(): void {
    this.dropOffer();
    this.turnTo(0);
  }

  showWorld({ name }: World): void {
    if (name !== "pond") this.offer.hidden = true;
    if (name !== fileName) this.root.hidden = true;
  }

  private dropOffer(): void {
    this.offer.hidden = true;
    withStorage((storage) => storage.setItem(answeredKey, "yes"));
  }

  private turnTo(index: number): void {
    const { app, runner } = this;
    if (!app.askToDiscardText()) return;
    runner.open(plainModel(fileName, scenarioAfter(titles[index]))).then(
      () => this.show(index),
      (error: unknown) => app.complain(error),
    );
  }

  private show(index: number): void {
    const words = lessons[titles[index]].split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));
    const isLast = index === titles.length - 1;
    this.root.replaceChildren(
      element("h2", {}, `${index + 1} of ${titles.length} · ${titles[index]}`),
      element("p", {}, ...words),
      element(
        "div",
        { class: "chips" },
        index > 0 && element("button", { onclick: () => this.turnTo(index - 1) }, "Back"),
        !isLast && element("button", { class: "primary", onclick: () => this.turnTo(index + 1) }, "Next"),
        element("button", { onclick: () => (this.root.hidden = true) }, isLast ? "Finish" : "Leave"),
      ),
    );
    this.root.hidden = false;
    this.app.tabs.show("Text");
  }
}

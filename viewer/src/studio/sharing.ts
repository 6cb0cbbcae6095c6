import type { App } from "../app";
import { element } from "../dom";
import type { Model } from "../engine/module";
import { showDialog } from "../panels/dialogs";
import { fragmentOf, modelJson } from "./model";
import type { Runner } from "./runner";

/** Firefox opens no longer address. */
const longestLink = 1_000_000;

/** Hands out the running model, with its seed and sliders: as a link, or as a copy of the studio. */
export class Sharing {
  constructor(
    private readonly app: App,
    private readonly runner: Runner,
    private readonly blankPage: HTMLElement,
  ) {}

  show(): void {
    this.showDialog().catch((error: unknown) => this.app.complain(error));
  }

  private async showDialog(): Promise<void> {
    const model = await this.runner.modelToShare();
    const savePage = (): void => this.app.save(".html", Promise.resolve(this.pageOf(model)));
    const content = element(
      "div",
      { class: "menu" },
      !this.app.editor!.isApplied &&
        element("p", { class: "bad wide" }, "The Text tab holds changes that are not applied. They are left out."),
      element("button", { class: "primary", onclick: savePage }, "Save as page"),
      element(
        "p",
        { class: "quiet" },
        "A copy of the studio that opens on this model. Mail it, or put it on any web site.",
      ),
      ...this.linkRows(await fragmentOf(model)),
    );
    showDialog("Share", content);
  }

  private linkRows(fragment: string): HTMLElement[] {
    if (fragment.length > longestLink)
      return [element("p", { class: "quiet wide" }, "This model is too large for a link.")];
    const link = element("input", {
      type: "text",
      class: "wide",
      readonly: true,
      "aria-label": "Link",
      value: location.href.split("#")[0] + fragment,
    });
    const button = element("button", {}, "Copy link");
    button.onclick = () => {
      link.select();
      // A page from a plain http address has no clipboard, and one in a notebook may not use it.
      Promise.resolve()
        .then(() => navigator.clipboard.writeText(link.value))
        .then(
          () => (button.textContent = "Copied"),
          () => (button.textContent = "Copy it from the box"),
        );
    };
    const advice = location.protocol.startsWith("http")
      ? "The model is in the link itself, and goes to no server."
      : "This studio is on no web site, so others must paste the link into the File menu of their own.";
    return [button, element("p", { class: "quiet" }, advice), link];
  }

  private pageOf(model: Model): Blob {
    const page = this.blankPage.cloneNode(true) as HTMLElement;
    page.querySelector("#model")!.textContent = modelJson(model);
    // eslint-disable-next-line no-restricted-properties -- It is only read, and the model's JSON has no "<".
    return new Blob(["<!doctype html>\n", page.outerHTML], { type: "text/html" });
  }
}

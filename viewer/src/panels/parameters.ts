import { changes, element, section } from "../dom";
import type { Frame, Parameter, World } from "../protocol";
import type { Panel, Viewer } from "../viewer";
import { type Control, controlFor } from "./controls";
import { listEditor } from "./list-editor";
import { ListRows } from "./lists";

export class Parameters implements Panel {
  readonly root: HTMLElement;
  private readonly list = element("fieldset");
  private readonly lists: ListRows;
  private readonly restart: HTMLElement;
  private parameters: Parameter[] = [];
  private controls: Control[] | undefined;
  private readonly isNewList = changes();

  constructor(private readonly viewer: Viewer) {
    const reset = (label: string, defaults: boolean): HTMLElement =>
      element(
        "button",
        { class: defaults ? "link" : "primary", onclick: () => viewer.send({ do: "reset", defaults }) },
        label,
      );
    this.lists = new ListRows(() => listEditor((name, numbers) => viewer.send({ do: "set-list", name, numbers })));
    this.list.disabled = !viewer.source.canStir;
    this.restart = element(
      "div",
      { class: "notice" },
      "A change shows in full only in a new run.",
      reset("Restart", false),
    );
    this.root = section("Parameters", this.list, this.restart);
    if (viewer.source.canStir) this.root.firstElementChild!.append(reset("Restore", true));
  }

  showWorld({ live, text }: World): void {
    this.parameters = live?.parameters ?? [];
    this.root.hidden = !this.parameters.length && !live?.hasListParameters;
    if (this.isNewList([this.parameters, text])) this.controls = undefined;
  }

  tick({ status }: Frame): void {
    if (!status) return;
    if (!this.controls) {
      this.controls = this.parameters.map((parameter, index) =>
        controlFor(parameter, status.parameters[index], (value) =>
          this.viewer.send({ do: "set", name: parameter.name, value }),
        ),
      );
      this.list.replaceChildren(...this.controls.map(({ root }) => root), this.lists.root);
    }
    this.controls.forEach((each, index) => each.show(status.parameters[index]));
    this.lists.show(status.listParameters);
    this.restart.hidden = !status.restartDue || !this.viewer.source.canStir;
  }
}

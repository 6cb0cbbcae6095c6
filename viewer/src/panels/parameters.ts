import { changes, element, section } from "../dom";
import type { Frame, Parameter, World } from "../protocol";
import type { Panel, Studio } from "../studio";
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

  constructor(private readonly studio: Studio) {
    const reset = (label: string, defaults: boolean): HTMLElement =>
      element(
        "button",
        { class: defaults ? "link" : "primary", onclick: () => studio.send({ do: "reset", defaults }) },
        label,
      );
    this.lists = new ListRows(() => listEditor((name, numbers) => studio.send({ do: "set-list", name, numbers })));
    this.list.disabled = !studio.source.canStir;
    this.restart = element(
      "div",
      { class: "notice" },
      "A change shows in full only in a new run.",
      reset("Restart", false),
    );
    this.root = section("Parameters", this.list, this.restart);
    if (studio.source.canStir) this.root.firstElementChild!.append(reset("Restore", true));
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
          this.studio.send({ do: "set", name: parameter.name, value }),
        ),
      );
      this.list.replaceChildren(...this.controls.map(({ root }) => root), this.lists.root);
    }
    this.controls.forEach((each, index) => each.show(status.parameters[index]));
    this.lists.show(status.listParameters);
    this.restart.hidden = !status.restartDue || !this.studio.source.canStir;
  }
}

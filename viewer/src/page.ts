// What the pages of the viewer and of the studio have in common, besides the `App`.
import { element } from "./dom";
import "./style/base.css";
import "./style/stage.css";
import "./style/panels.css";

/** Presses the control that declares the key, unless the key means something where the focus is. */
function pressShortcut(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (target.closest("dialog, select, .cm-editor, input:not([type=range], [type=checkbox])")) return;
  if (event.key === " " && target.matches("button:focus-visible, [type=checkbox]")) return;
  const key = event.key === " " ? "space" : event.key.toLowerCase();
  const controls = [...document.querySelectorAll<HTMLElement>("[aria-keyshortcuts]")];
  const control = controls.find((each) => each.getAttribute("aria-keyshortcuts")!.toLowerCase() === key);
  if (!control) return;
  event.preventDefault();
  control.click();
}

/** A control that was used with the pointer would otherwise keep the focus, and take the space bar for itself. */
function returnFocusAfterClicks(): void {
  let byPointer = false;
  const returnFrom = (selector: string) => (event: Event) => {
    if (byPointer && (event.target as Element).closest(selector))
      document.querySelector<HTMLElement>(".stage")?.focus();
  };
  // Each runs before the control's own handler, which may open a dialog or move the focus elsewhere.
  addEventListener("pointerdown", () => (byPointer = true), true);
  addEventListener("keydown", () => (byPointer = false), true);
  addEventListener("click", returnFrom("button, [type=checkbox]"), true);
  addEventListener("change", returnFrom("select"), true);
}

/** Runs `start`, and shows why if it fails. */
export function startPage(needs: string, start: () => Promise<void>): void {
  addEventListener("keydown", pressShortcut);
  addEventListener("hashchange", () => location.reload());
  returnFocusAfterClicks();
  start().catch((error: unknown) => {
    const message = `${needs}, and could not start: ${String(error)}`;
    document.body.replaceChildren(element("p", { class: "card banner bad", role: "alert" }, message));
  });
}

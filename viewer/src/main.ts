import { App } from "./app";
import { element } from "./dom";
import type { World } from "./protocol";
import { Live } from "./sources/live";
import { embeddedFrames, Player, servedFrames } from "./sources/player";
import { ownToken, requestJson, type Source } from "./sources/source";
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
function returnFocusAfterClicks(stage: HTMLElement): void {
  let byPointer = false;
  const returnFrom = (selector: string) => (event: Event) => {
    if (byPointer && (event.target as Element).closest(selector)) stage.focus();
  };
  // Each runs before the control's own handler, which may open a dialog or move the focus elsewhere.
  addEventListener("pointerdown", () => (byPointer = true), true);
  addEventListener("keydown", () => (byPointer = false), true);
  addEventListener("click", returnFrom("button, [type=checkbox]"), true);
  addEventListener("change", returnFrom("select"), true);
}

async function connect(): Promise<{ source: Source; world: World }> {
  const replay = document.getElementById("replay")?.textContent;
  if (replay) {
    const stored = await embeddedFrames(replay);
    return { source: new Player(stored), world: stored.world };
  }
  const world = await requestJson<World>("world");
  return { source: world.live ? new Live(ownToken()) : new Player(await servedFrames(world)), world };
}

async function main(): Promise<void> {
  const { source, world } = await connect();
  const app = new App(source, world);
  addEventListener("keydown", pressShortcut);
  addEventListener("hashchange", () => location.reload());
  returnFocusAfterClicks(app.stage.root);
  await source.start(app);
}

main().catch((error: unknown) => {
  const message = `The viewer needs a browser with WebGL 2, and could not start: ${String(error)}`;
  document.body.replaceChildren(element("p", { class: "card banner bad", role: "alert" }, message));
});

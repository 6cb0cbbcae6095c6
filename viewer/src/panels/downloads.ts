import { element, icon, section } from "../dom";
import { requestBlob } from "../sources/source";
import type { Panel, Viewer } from "../viewer";

export function downloads(viewer: Viewer): Panel {
  const button = (label: string, title: string, path: string): HTMLElement =>
    element("button", { title, onclick: () => viewer.save(`-${path}`, requestBlob(path)) }, icon("download"), label);
  const buttons = [
    button("This run as a scenario", "A scenario that repeats all that you did, to the same state", "stirred.toml"),
    button("Agents as CSV", "Where every agent is now", "agents.csv"),
    button("Checkpoint", "The whole run, for the studio or 'covey resume' to go on from", "checkpoint.covey"),
  ];
  return { root: section("Save", element("div", { class: "chips" }, ...buttons)) };
}

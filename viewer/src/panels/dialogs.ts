import { element, iconButton } from "../dom";
import { requestJson } from "../sources/source";
import type { Viewer } from "../viewer";

export function showDialog(title: string, content: HTMLElement): HTMLDialogElement {
  const close = iconButton("close", "Close", "", () => dialog.close());
  const header = element("header", {}, element("h1", {}, title), close);
  const dialog: HTMLDialogElement = element(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    header,
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** `place` is its place in the order by subject. */
interface GalleryEntry {
  name: string;
  title: string;
  about: string;
  subject: string;
  place: number;
}

export async function showGallery(viewer: Viewer): Promise<void> {
  const entries = (await requestJson<GalleryEntry[]>("gallery")).sort((a, b) => a.place - b.place);
  // A picture takes a run of its scenario, so each is asked for only once it comes into sight.
  const inSight = new IntersectionObserver((sightings) => {
    for (const { target } of sightings.filter(({ isIntersecting }) => isIntersecting)) {
      inSight.unobserve(target);
      viewer.thumbnail(target.getAttribute("data-name")!).then(
        (address) => target.setAttribute("src", address),
        () => undefined,
      );
    }
  });
  const card = ({ name, title, about }: GalleryEntry): HTMLElement => {
    const open = (): void => {
      if (!viewer.askToDiscardText()) return;
      dialog.close();
      void viewer.send({ do: "open", name });
    };
    const picture = element("img", { alt: "", "data-name": name });
    inSight.observe(picture);
    const words = [element("b", {}, title), element("span", { class: "quiet" }, about)];
    return element("button", { onclick: open }, picture, ...words);
  };
  const groups = entries.flatMap((entry, index) => [
    entry.subject !== entries[index - 1]?.subject && element("h2", {}, entry.subject),
    card(entry),
  ]);
  const dialog = showDialog("Scenarios", element("div", { class: "gallery" }, ...groups));
}

/** Lists the keys that the buttons themselves declare, so that it cannot fall out of date. */
export function showHelp(): void {
  const declared = [...document.querySelectorAll("[aria-keyshortcuts]:not(.rail [hidden])")].map((control) => [
    control.getAttribute("aria-keyshortcuts")!,
    control.getAttribute("aria-label") ?? control.textContent ?? "",
  ]);
  const onStage = [
    ["Arrows, drag", "Pan, or lead a held agent; in 3D orbit, and with Shift pan"],
    ["+ −, wheel", "Zoom"],
    ["Enter", "Use the tool at the centre; take hold of an agent, or let go"],
  ];
  const rows = [...onStage, ...declared].map(([key, meaning]) => element("div", {}, element("kbd", {}, key), meaning));
  showDialog("Keys", element("div", { class: "keys" }, ...rows));
}

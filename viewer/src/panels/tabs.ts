import { element } from "../dom";
import type { Panel } from "../viewer";

/** The side of the page: one tab's panels at a time. */
export class Tabs {
  readonly root: HTMLElement;
  private readonly tabs: { name: string; button: HTMLElement; page: HTMLElement }[];

  constructor(pages: Record<string, Panel[]>) {
    this.tabs = Object.entries(pages).map(([name, panels]) => ({
      name,
      button: element("button", { role: "tab", "data-tab": name, onclick: () => this.show(name) }, name),
      page: element("div", { role: "tabpanel", "aria-label": name }, ...panels.map(({ root }) => root)),
    }));
    const onkeydown = ({ key }: KeyboardEvent): void => {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return;
      const present = this.tabs.findIndex(({ page }) => !page.hidden);
      const next = this.tabs.at((present + (key === "ArrowLeft" ? -1 : 1)) % this.tabs.length)!;
      this.show(next.name);
      next.button.focus();
    };
    const list = element("div", { role: "tablist", onkeydown }, ...this.tabs.map(({ button }) => button));
    this.root = element("aside", {}, list, ...this.tabs.map(({ page }) => page));
    this.show(this.tabs[0].name);
  }

  show(wanted: string): void {
    this.root.dataset.tab = wanted;
    const hidesFocus = this.tabs.some(({ name, page }) => name !== wanted && page.matches(":has(:focus-visible)"));
    for (const { name, button, page } of this.tabs) {
      button.setAttribute("aria-selected", String(name === wanted));
      page.hidden = name !== wanted;
      if (hidesFocus && name === wanted) button.focus();
    }
  }
}

import { brief, element, grouped, swatch } from "../dom";
import { type Frame, hasLookColour, type KeyItem, shapeOf, shapes } from "../protocol";
import type { Viewer } from "../viewer";

function row(name: string, figure: string, color: string | false, kind = ""): HTMLElement {
  const parts = [element("span", { title: name }, name), element("span", { class: "figure" }, figure)];
  return element("div", { class: `row ${kind}` }, color && swatch(color), ...parts);
}

export function colourBar(stops: string[], start: number, end: number): HTMLElement {
  const bar = element("i", { style: `background:linear-gradient(90deg,${stops.join(",")})` });
  return element("div", { class: "ramp figure" }, brief(start), bar, brief(end));
}

function itemRows({ kind, label, colours, count, start, end, logarithmic }: KeyItem, style: string): HTMLElement[] {
  if (kind === "swatch") return [row(label, grouped(count), colours[0] ?? "transparent", style)];
  if (kind === "arrow") return [row(`→ ${label}`, `up to ${brief(end)}`, false, style)];
  return [row(label, logarithmic ? "log" : "", false, style), colourBar(colours, start, end)];
}

function cellRows(name: string, items: KeyItem[]): HTMLElement[] {
  if (!items.length) return [];
  const own = items.find(({ label }) => !label);
  const parts = items.filter(({ label }) => label).flatMap((item) => itemRows(item, "part cells"));
  return [row(name, "", own?.colours[0] ?? false, "cells"), ...parts];
}

/** A row for each kind of link that is drawn. */
export function linkRows({ world, theme }: Viewer, { links }: Frame): HTMLElement[] {
  return world.links.flatMap(({ name, directed, shown, color }, kind) => {
    if (!shown || !links) return [];
    const [count, drawn] = [links.counts[kind], links.drawn[kind]];
    const sample = drawn < count ? [row("drawn", grouped(drawn), false, "part")] : [];
    return [row(name, grouped(count), color[theme], directed ? "links directed" : "links"), ...sample];
  });
}

/** The rows that say what the colours of each species mean, and how many have each. */
export function speciesRows({ world, theme, colouring }: Viewer, frame: Frame): HTMLElement[] {
  const showsLooks = colouring === "look" && world.hasLooks;
  const showsStates = colouring === "state" || showsLooks;
  let end = 0;
  return world.species.flatMap(({ name, bodyColors, states }, index) => {
    const items = frame.key?.filter(({ species }) => species === index) ?? [];
    if (index === world.grid?.species) return cellRows(name, items);
    const count = frame.counts[index];
    end += count;
    const looks = frame.looks.subarray(end - count, end);
    if (looks.length && looks.every((look) => shapeOf(look) === shapes.none)) return [row(name, grouped(count), false)];

    const byLook = showsLooks && items.length > 0;
    const byState = showsStates && states.length > 0;
    // Those that a look leaves as they are, by state.
    const tally = new Array<number>(states.length + 1).fill(0);
    for (let at = end - count; at < end && (byLook || byState); at++) {
      if (!byLook || !hasLookColour(frame.looks[at])) tally[byState ? frame.states[at] : 0]++;
    }
    const stateRows = (byState ? states : []).flatMap((state, at) =>
      byLook && !tally[at + 1] ? [] : row(state.name, grouped(tally[at + 1]), bodyColors[theme][at + 1], "part"),
    );
    const lookItems = byLook ? items : [];
    const byOwnColour = (colouring === "species" || (showsStates && !byState)) && (!byLook || tally[0] > 0);
    const plain = lookItems.find(({ label }) => !label);
    const others = plain && plain.count < count ? itemRows({ ...plain, label: "others" }, "part") : [];
    const own = !others.length && (plain?.colours[0] ?? (byOwnColour && bodyColors[theme][0]));
    const lookRows = lookItems.filter(({ label }) => label).flatMap((item) => itemRows(item, "part"));
    return [row(name, grouped(count), own), ...stateRows, ...lookRows, ...others];
  });
}

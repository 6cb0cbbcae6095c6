import { element, svg } from "../dom";
import type { Species, Theme } from "../protocol";

const [width, nodeWidth, nodeHeight, rowHeight] = [300, 132, 28, 40];

/** The rules that can bring an event to an agent of `own`, and in turn those that bring what they wait for. */
function causesOf(event: string, own: Species, all: Species[]): string[] {
  const lines = new Set<string>();
  const awaited = [{ event, hearer: own }];
  for (const { event, hearer } of awaited) {
    for (const species of all) {
      for (const { sent, states, trigger, condition } of species.eventSources.filter((each) => each.event === event)) {
        if (!sent && species !== hearer) continue;
        const words = [
          `${event} is ${sent ? "sent" : "raised"}`,
          (sent || species !== own) && `by ${species.name}`,
          states.length > 0 && `in ${states.join(" or ")}`,
          trigger && `on ${trigger}`,
          condition && `if ${condition}`,
        ];
        lines.add(words.filter(Boolean).join(" "));
        const isNew = !awaited.some((each) => each.event === trigger && each.hearer === species);
        if (trigger && isNew) awaited.push({ event: trigger, hearer: species });
      }
    }
  }
  return [...lines];
}

/**
 * A species' states in a column, with the present one lit. Arrows that lead down arc on the right and those that lead up
 * on the left, which stays legible for any logic. The ways out of the present state are lit too, and spelled out below.
 */
export function stateDiagram(species: Species, all: Species[], present: number, theme: Theme): HTMLElement {
  const { states, transitions } = species;
  const top = transitions.some(({ from }) => from === "") ? 1 : 0;
  const middle = (row: number): number => row * rowHeight + nodeHeight / 2 + 2;
  const leaves = (from: string, state: number): boolean =>
    states[state].name === from || states[state].groups.includes(from);

  const arrows = transitions.flatMap(({ from, to, label }) => {
    const target = top + states.findIndex(({ name }) => name === to);
    const sources = from === "" ? [0] : states.flatMap((_, state) => (leaves(from, state) ? [top + state] : []));
    return sources
      .filter((source) => source !== target)
      .map((source) => {
        const side = target > source ? 1 : -1;
        const x = width / 2 + (side * nodeWidth) / 2;
        const bulge = x + side * Math.min(100, 14 + 20 * Math.abs(target - source));
        const [y0, y1] = [middle(source) + 5 * side, middle(target) - 5 * side];
        const d = `M${x} ${y0}C${bulge} ${y0} ${bulge} ${y1} ${x + 2 * side} ${y1}m${6 * side} -4l${-6 * side} 4l${6 * side} 4`;
        const lit = from === "" || source === top + present;
        return svg("path", { d, class: lit ? "lit" : undefined }, svg("title", {}, label));
      });
  });

  const node = (row: number, name: string, attributes: Record<string, string | undefined>): SVGElement =>
    svg(
      "g",
      attributes,
      svg("rect", {
        x: (width - nodeWidth) / 2,
        y: middle(row) - nodeHeight / 2,
        width: nodeWidth,
        height: nodeHeight,
        rx: 14,
      }),
      svg("text", { x: width / 2, y: middle(row) }, name),
    );
  const nodes = states.map(({ name, groups, color }, state) =>
    node(top + state, groups.length ? `${groups[0]} › ${name}` : name, {
      style: `--tint:${color[theme]}`,
      "aria-current": state === present ? "true" : undefined,
    }),
  );
  if (top) nodes.push(node(0, "any state", { class: "any" }));

  const exits = transitions
    .filter(({ from, to }) => (from === "" || leaves(from, present)) && to !== states[present].name)
    .map(({ to, label, event }) => {
      const causes = causesOf(event, species, all).map((cause) => element("code", { class: "cause" }, cause));
      return element("li", {}, element("b", {}, `→ ${to}`), element("code", {}, label), ...causes);
    });
  const viewBox = `0 0 ${width} ${(top + states.length - 1) * rowHeight + nodeHeight + 4}`;
  return element(
    "div",
    {},
    svg(
      "svg",
      { class: "diagram", viewBox, role: "img", "aria-label": `In state ${states[present].name}` },
      ...arrows,
      ...nodes,
    ),
    element("ul", { class: "exits" }, ...exits),
  );
}

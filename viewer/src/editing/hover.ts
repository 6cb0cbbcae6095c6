import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { element } from "../dom";
import type { Offer } from "./offer";
import { type Place, placeAt } from "./place";
import type { Vocabulary } from "./vocabulary";

const mostMeanings = 3;

/** A function may have several forms, and a variable may belong to several species. */
function meaningsOf({ caret, before, after, inFormula, offers }: Place): Offer[] {
  const isKey = caret.on === "key" || caret.on === "header";
  const isCalled = inFormula && /^\s*\(/.test(caret.after.slice(after.length));
  const found = offers.filter(
    ({ word, sort, item }) =>
      (word === before + after && (sort === "function") === isCalled) || (isKey && item === caret.item),
  );
  const distinct = new Map(found.reverse().map((offer) => [`${offer.parameters} ${offer.what}`, offer]));
  return [...distinct.values()].filter(({ what, about }) => what ?? about).reverse();
}

function describe({ word, parameters = "", what, about, definition }: Offer): HTMLElement {
  return element(
    "div",
    {},
    element("div", {}, element("b", {}, word + parameters), what && element("span", { class: "what" }, what)),
    definition && element("div", { class: "definition" }, definition),
    about && element("div", {}, about),
  );
}

/** Explains the key, function or name under the pointer. */
export function hover(vocabulary: Vocabulary): Extension {
  return hoverTooltip(
    ({ state }, at, side) => {
      const under = side < 0 ? state.sliceDoc(Math.max(0, at - 1), at) : state.sliceDoc(at, at + 1);
      const place = /[\p{L}\p{N}_]/u.test(under) ? placeAt(vocabulary, state.doc.toString(), at) : undefined;
      const meanings = place ? meaningsOf(place).slice(0, mostMeanings) : [];
      if (!place || meanings.length === 0) return null;
      const dom = element("div", { class: "explanation", role: "tooltip" }, ...meanings.map(describe));
      return { pos: at - place.before.length, end: at + place.after.length, above: true, create: () => ({ dom }) };
    },
    { hideOnChange: true },
  );
}

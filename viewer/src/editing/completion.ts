import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
  pickedCompletion,
  selectedCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { element } from "../dom";
import type { Offer } from "./offer";
import { type Place, placeAt } from "./place";
import type { Vocabulary } from "./vocabulary";

interface Option extends Completion {
  offer: Offer;
}

/** Leaves out the name that is being defined, keys that have a value already, and repeats. */
function worthOffering({ caret, offers }: Place): Offer[] {
  const seen = new Set<string>();
  return offers.filter(({ word, sort, parameters = "", item }) => {
    if (item === caret.item || (caret.on === "header" && sort !== "table")) return false;
    const given = caret.on === "key" || caret.on === "header" ? caret.item.parent!.entries.get(word) : undefined;
    if (given?.source !== undefined && given !== caret.item) return false;
    return !seen.has(word + parameters) && seen.add(word + parameters);
  });
}

/** The text to put in. `rest` is what follows on the line. */
function insertionOf({ word, sort, parameters }: Offer, { caret, inFormula }: Place, rest: string): string {
  if (sort === "key" && !/^["']?\s*=/.test(rest)) return `${word} = `;
  if (sort === "function" && !/^\s*\(/.test(rest)) return parameters === "()" ? `${word}()` : `${word}(`;
  if (caret.on === "bare value" && sort !== "literal") return `"${word}"`;
  return caret.on === "open string" && !inFormula && caret.item.source?.startsWith('"') ? `${word}"` : word;
}

function optionOf(offer: Offer, place: Place): Option {
  const apply = (view: EditorView, option: Completion, from: number, cursor: number): void => {
    // A string that is left open takes in the rest of its line, which must stay.
    const replaced = place.caret.on === "open string" ? /^[\w.]*/.exec(place.after)![0] : place.after;
    const to = cursor + (view.state.sliceDoc(cursor, cursor + replaced.length) === replaced ? replaced.length : 0);
    const insert = insertionOf(offer, place, view.state.sliceDoc(to, view.state.doc.lineAt(to).to));
    view.dispatch({
      changes: { from, to, insert },
      selection: { anchor: from + insert.length },
      annotations: pickedCompletion.of(option),
      userEvent: "input.complete",
      scrollIntoView: true,
    });
  };
  const isOwn = offer.item !== undefined;
  return { label: offer.word, detail: offer.parameters, boost: isOwn ? 1 : 0, apply, offer };
}

/** Within a word, after a dot, and after the opening quote of anything but a formula that could begin in any way. */
function opensByItself({ caret, before, offers }: Place, typed: string): boolean {
  if (before || typed === ".") return true;
  return caret.on.endsWith("string") && !offers.some(({ sort }) => sort === "function");
}

function complete(vocabulary: Vocabulary, { state, pos, explicit }: CompletionContext): CompletionResult | null {
  const typed = state.sliceDoc(Math.max(0, pos - 1), pos);
  if (!explicit && !/[\p{L}\p{N}_."']/u.test(typed)) return null;
  const place = placeAt(vocabulary, state.doc.toString(), pos);
  if (!place || !(explicit || opensByItself(place, typed))) return null;
  return {
    from: pos - place.before.length,
    options: worthOffering(place).map((offer) => optionOf(offer, place)),
    validFor: /^[\p{L}_][\p{L}\p{N}_]*$/u,
  };
}

function whatItIs(option: Completion): Node | null {
  const { what } = (option as Option).offer;
  return what ? element("span", { class: "what" }, what) : null;
}

function explanation(option: Completion): Node | null {
  const { about, definition } = (option as Option).offer;
  const text = about ?? definition;
  return text ? element("div", { class: about ? "about" : "about definition" }, text) : null;
}

function acceptChosenOrFirst(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/** Nothing is chosen when the list opens, so Enter still ends the line. Tab takes the first word. */
export function completion(vocabulary: Vocabulary): Extension {
  return [
    autocompletion({
      override: [(context) => complete(vocabulary, context)],
      selectOnOpen: false,
      interactionDelay: 0,
      icons: false,
      maxRenderedOptions: 200,
      addToOptions: [
        { render: whatItIs, position: 90 },
        { render: explanation, position: 100 },
      ],
    }),
    keymap.of([{ key: "Tab", run: acceptChosenOrFirst }]),
  ];
}

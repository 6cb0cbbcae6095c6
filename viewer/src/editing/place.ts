// Finds the word at the cursor, and all that may stand in its place.
import { FormulaPlace } from "./formula-offers";
import { keyOffer, type Offer, ownOffer, wordOffer } from "./offer";
import { type Caret, readOutline } from "./outline";
import { OwnNames, type Role } from "./own-names";
import type { Naming, Vocabulary } from "./vocabulary";

export interface Place {
  caret: Caret;
  /** The word on either side of the cursor. */
  before: string;
  after: string;
  inFormula: boolean;
  offers: Offer[];
}

/** The engine's limit, past which a formula is refused. */
const longestFormula = 20_000;

function nameOffers(own: OwnNames, { noun, also }: Naming, role: Role): Offer[] {
  const words = also.map(wordOffer);
  if (!noun) return words;
  if (noun === "turn") {
    const passes = own.species.flatMap((species) =>
      own.of([species], "pass").map((pass) => ({ ...ownOffer(pass), word: `${species}.${pass.name}` })),
    );
    return [...own.all("species").map(ownOffer), ...passes];
  }
  const hasOwner = ["variable", "link variable", "state", "pass"].includes(noun);
  return [...(hasOwner ? own.of(own.ownersBy(role.key.owner, role), noun) : own.all(noun)).map(ownOffer), ...words];
}

function keyOffers(own: OwnNames, { item }: Caret): Offer[] {
  const table = item.parent!;
  const role = own.roleOf(table);
  if (!role?.holdsNames) return own.keysOf(table).map(keyOffer);
  const { keys, table: inner } = role.key;
  if (!keys!.defines) return nameOffers(own, keys!, role).map((offer) => ({ ...offer, sort: "key" }));
  const defined = keys!.noun ? own.all(keys!.noun).filter((name) => name.item.parent === table) : [];
  return defined.map((name) => ({ ...ownOffer(name), sort: inner ? "table" : "key" }));
}

/** For a value that is one word. */
function valueOffers(vocabulary: Vocabulary, own: OwnNames, { item, on }: Caret, role: Role): Offer[] {
  const { kind, words = [], names } = role.key;
  if (kind === "flag") return on === "bare value" ? ["true", "false"].map((word) => ({ word, sort: "literal" })) : [];
  if (kind === "color" || (kind === "colors" && item.parent?.list)) return vocabulary.colors.map(wordOffer);
  if (kind === "colors") return vocabulary.colorMaps.map(wordOffer);
  return [...words.map(wordOffer), ...nameOffers(own, names, role)];
}

/** The formula on either side of the cursor, if it is in one. In a `say`, that is what stands between braces. */
function formulaAround({ on, before, after }: Caret, { key }: Role): [string, string] | undefined {
  if (on === "bare value" || before.length > longestFormula) return undefined;
  if (["formula", "formula or table", "state choice"].includes(key.kind)) return [before, after];
  const start = key.kind === "say" ? /\{([^{}:]*)$/.exec(before.replaceAll("{{", "")) : null;
  return start ? [start[1], after.split(/[:}]/)[0]] : undefined;
}

export function placeAt(vocabulary: Vocabulary, text: string, cursor: number): Place | undefined {
  const { root, caret } = readOutline(text, cursor);
  if (!caret) return undefined;
  const own = new OwnNames(vocabulary, root);
  const whole = { caret, before: caret.before, after: caret.after, inFormula: false };
  if (caret.on === "key" || caret.on === "header") return { ...whole, offers: keyOffers(own, caret) };
  const role = own.roleOf(caret.item);
  if (!role || role.holdsNames) return undefined;
  const formula = formulaAround(caret, role);
  if (!formula) return { ...whole, offers: valueOffers(vocabulary, own, caret, role) };

  const before = /(?<![\p{L}\p{N}_])[\p{L}\p{N}_]*$/u.exec(formula[0])![0];
  const after = /^[\p{L}\p{N}_]*/u.exec(formula[1])![0];
  const head = formula[0].slice(0, formula[0].length - before.length);
  const isInNumber = /^\d/.test(before) || /(?<![\p{L}\p{N}_])\d+\.$/u.test(head);
  if (isInNumber) return undefined;
  const offers = new FormulaPlace(vocabulary, own, caret.item, role, head, before + formula[1]).offers();
  if (!head) offers.unshift(...role.key.names.also.map(wordOffer));
  return { caret, before, after, inFormula: true, offers };
}

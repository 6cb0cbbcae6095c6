import type { Item } from "./outline";
import type { OwnName } from "./own-names";
import type { BuiltInFunction, BuiltInName, Key } from "./vocabulary";

/** A word that may stand somewhere, with what completion and hover say of it. */
export interface Offer {
  word: string;
  /** A `table` is a key that holds further keys, and a `literal` is a value without quotes. */
  sort: "key" | "table" | "word" | "literal" | "name" | "function";
  /** Of a function, in their brackets. */
  parameters?: string;
  /** Such as "key" or "variable of bird". */
  what?: string;
  about?: string;
  /** Of the scenario's own name: its value as written, and where that is. */
  definition?: string;
  item?: Item;
}

const longestDefinition = 200;

const bracketsOf = (signature: string): string => /\(.*/s.exec(signature)?.[0] ?? "()";

export function keyOffer({ name, about, table, keys }: Key): Offer {
  return { word: name, sort: (table ?? keys) ? "table" : "key", about };
}

export function wordOffer(word: string): Offer {
  return { word, sort: "word" };
}

export function functionOffer({ name, signature, about }: BuiltInFunction): Offer {
  return { word: name, sort: "function", parameters: bracketsOf(signature), about };
}

export function builtInOffer({ name, type, about }: BuiltInName): Offer {
  return { word: name, sort: "name", what: type, about };
}

/** On one line. A table that is spread over the file is put together, without the tables inside it. */
function definitionOf(item: Item): string {
  const entries = [...item.entries.values()].flatMap(({ key, source }) => (source ? `${key} = ${source}` : []));
  const whole = item.text ?? item.source ?? entries.join(", ");
  const start = whole.slice(0, longestDefinition).replace(/\s+/g, " ").trim();
  return whole.length > longestDefinition ? `${start}…` : start;
}

export function ownOffer({ noun, name, item, owner }: OwnName): Offer {
  const isFunction = noun === "function";
  // An event, a pass or a group of states is made by naming it, and so has no definition.
  const isOnlyNamed = item.text === name;
  return {
    word: name,
    sort: isFunction ? "function" : "name",
    parameters: isFunction ? bracketsOf(item.key) : undefined,
    what: owner && noun !== "event" ? `${noun} of ${owner}` : noun,
    about: item.entries.get("about")?.text,
    definition: isOnlyNamed ? undefined : definitionOf(item.entries.get("value") ?? item),
    item,
  };
}

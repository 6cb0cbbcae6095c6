// Reads TOML that is being typed. Nothing is refused: what is left open ends at the end of its line.

/** A table, a list or a plain value. */
export interface Item {
  parent?: Item;
  /** Empty in a list. */
  key: string;
  entries: Map<string, Item>;
  list?: Item[];
  /** What stands between a string's quotes. */
  text?: string;
  /** The value as written after `=`. A table that headers or dotted keys make has none. */
  source?: string;
}

/** The key or value that the cursor is in. It may be empty so far. */
export interface Caret {
  item: Item;
  on: "header" | "key" | "string" | "open string" | "bare value";
  /** Its text on either side of the cursor, without quotes. */
  before: string;
  after: string;
}

/** Stands in the text for the cursor, so that a key or value is found there even where none is typed yet. */
const cursorMark = "\uE000";
const deepestNesting = 64;

const spaces = /[ \t]*/y;
const gap = /(?:\s+|#.*)*/y;
const restOfLine = /.*/y;
const bareKey = /[\p{L}\p{N}_\uE000-]+/uy;
const bareValue = /[^\s,\]}#]*/y;
const header = String.raw`[ \t]*\[\[?[A-Za-z][\w."\uE000-]*\]\]?[ \t]*(?:#.*)?$`;
const headerOrKey = new RegExp(String.raw`${header}|[\w."\uE000-]+[ \t]*=`, "my");
const nextHeader = new RegExp(`^${header}`, "m");

const withoutMark = (text: string): string => text.replace(cursorMark, "");
const newItem = (parent?: Item, key = ""): Item => ({ parent, key, entries: new Map() });

function appendTo(list: Item): Item {
  const item = newItem(list);
  (list.list ??= []).push(item);
  return item;
}

class Reader {
  readonly root = newItem();
  caret: Caret | undefined;
  private at = 0;

  constructor(private readonly text: string) {
    let table = this.root;
    for (this.take(gap); this.at < text.length; this.take(gap)) {
      const start = this.at;
      if (this.accept("[[")) table = appendTo(this.path(this.root, "header") ?? newItem());
      else if (this.accept("[")) table = this.path(this.root, "header") ?? newItem();
      else this.entry(table, 0);
      // A list that is left open has ended at the start of a later line, which is still to be read.
      if (this.at === start || !this.beginsLine()) this.take(restOfLine);
    }
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0] ?? "";
    this.at += found.length;
    return found;
  }

  private accept(sign: string): boolean {
    const found = this.text.startsWith(sign, this.at);
    if (found) this.at += sign.length;
    return found;
  }

  private beginsLine(): boolean {
    let before = this.at - 1;
    while (this.text[before] === " " || this.text[before] === "\t") before--;
    return this.text[before] === "\n";
  }

  private noteCaret(item: Item, on: Caret["on"], written: string): void {
    const [before, after] = written.split(cursorMark);
    if (after !== undefined) this.caret = { item, on, before, after };
  }

  /** Follows a dotted key, and makes the tables that are missing. */
  private path(from: Item, on: "header" | "key"): Item | undefined {
    let item: Item | undefined;
    do {
      this.take(spaces);
      const written = this.string()?.content ?? this.take(bareKey);
      if (!written) return undefined;
      const table: Item = item?.list?.at(-1) ?? item ?? from;
      const key = withoutMark(written);
      item = table.entries.get(key) ?? newItem(table, key);
      table.entries.set(key, item);
      this.noteCaret(item, on, written);
      this.take(spaces);
    } while (this.accept("."));
    return item;
  }

  private entry(table: Item, depth: number): void {
    const item = this.path(table, "key");
    if (!item || !this.accept("=")) return;
    this.take(spaces);
    this.value(item, depth);
  }

  private value(item: Item, depth: number): void {
    const start = this.at;
    const string = this.string();
    if (string) {
      item.text = withoutMark(string.content);
      this.noteCaret(item, string.closed ? "string" : "open string", string.content);
    } else if (depth > deepestNesting) this.take(restOfLine);
    else if (this.accept("[")) this.list(item, depth + 1);
    else if (this.accept("{")) this.inlineTable(item, depth + 1);
    else this.noteCaret(item, "bare value", this.take(bareValue));
    item.source = withoutMark(this.text.slice(start, this.at));
  }

  private list(list: Item, depth: number): void {
    list.list = [];
    for (this.take(gap); this.at < this.text.length && !this.accept("]"); this.take(gap)) {
      headerOrKey.lastIndex = this.at;
      if (this.beginsLine() && headerOrKey.test(this.text)) return;
      if (this.text[this.at] === "}") return;
      if (!this.accept(",")) this.value(appendTo(list), depth);
    }
  }

  private inlineTable(table: Item, depth: number): void {
    for (this.take(spaces); !this.accept("}"); this.take(spaces)) {
      const start = this.at;
      if (!this.accept(",")) this.entry(table, depth);
      if (this.at === start || this.beginsLine()) return;
    }
  }

  private string(): { content: string; closed: boolean } | undefined {
    const quote = ['"""', "'''", '"', "'"].find((each) => this.accept(each));
    if (!quote) return undefined;
    const { text, at: start } = this;
    const isMultiline = quote.length === 3;
    let end = start;
    while (end < text.length && !text.startsWith(quote, end) && (isMultiline || text[end] !== "\n")) {
      end += quote[0] === '"' && text[end] === "\\" && text[end + 1] !== "\n" ? 2 : 1;
    }
    // Quotes that are found only after a header belong to another string.
    const closed = text.startsWith(quote, end) && !(isMultiline && nextHeader.test(text.slice(start, end)));
    if (!closed) return { content: this.take(restOfLine), closed };
    this.at = end + quote.length;
    return { content: text.slice(start, end), closed };
  }
}

/** There is no caret in a comment, or after a finished value. */
export function readOutline(text: string, cursor: number): { root: Item; caret?: Caret } {
  const plain = text.replaceAll(cursorMark, "?");
  return new Reader(plain.slice(0, cursor) + cursorMark + plain.slice(cursor));
}

import type { Item } from "./outline";
import type { Key, Noun, Vocabulary } from "./vocabulary";

/** What an item of the outline is the value of. */
export interface Role {
  key: Key;
  /** The table in which the key stands. */
  table: Item;
  /** The item is a whole table of the user's names, such as `vars`, and not one of its values. */
  holdsNames: boolean;
  /** The species or kind of link in which it stands. */
  owner?: string;
}

export interface OwnName {
  noun: Noun;
  name: string;
  item: Item;
  owner?: string;
}

const textsOf = (item: Item): string[] => (item.list ?? [item]).flatMap(({ text }) => text ?? []);

/** The names that a scenario defines, found by laying the engine's tables of keys over its outline. */
export class OwnNames {
  private readonly roles = new Map<Item, Role>();
  private readonly names: OwnName[] = [];

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly root: Item,
  ) {
    this.visitKeys(root);
  }

  roleOf(item: Item): Role | undefined {
    return this.roles.get(item);
  }

  /** The engine's keys for this table. */
  keysOf(table: Item): Key[] {
    const role = this.roleOf(table);
    const name = table === this.root ? "scenario" : !role?.holdsNames && role?.key.table;
    return name ? this.vocabulary.tables[name] : [];
  }

  all(...nouns: Noun[]): OwnName[] {
    return this.names.filter(({ noun }) => nouns.includes(noun));
  }

  get species(): string[] {
    return this.all("species").map(({ name }) => name);
  }

  /** The names of these species, with those that they inherit by `like`; or those of these kinds of link. */
  of(owners: string[], ...nouns: Noun[]): OwnName[] {
    const names = this.all(...nouns);
    const lineage = new Set(owners);
    for (const owner of lineage) {
      const like = this.speciesTable(owner)?.entries.get("like")?.text;
      if (like) lineage.add(like);
    }
    return [...lineage].flatMap((each) => names.filter(({ owner }) => owner === each));
  }

  /** The species that a word stands for in a formula of `owner`: itself, or a sense's. If it cannot be told, all. */
  speciesMeantBy(word: string, owner: string | undefined): string[] {
    if (this.speciesTable(word)) return [word];
    if (word === "here") return this.species.filter((name) => this.speciesTable(name)!.entries.has("grid"));
    if (!owner) return this.species;
    const sense = this.of([owner], "sense").find(({ name }) => name === word)?.item;
    if (!sense || sense.entries.has("link")) return this.species;
    return sense.entries.has("of") ? this.speciesNamedAt(sense.entries.get("of")!) : [owner];
  }

  /** The species or kinds of link whose variables and states are meant, by the key `name` beside this one. */
  ownersBy(name: string | undefined, { table, owner }: Role): string[] {
    const naming = name === undefined ? undefined : table.entries.get(name);
    if (!naming) return owner ? [owner] : this.species;
    return this.roleOf(naming)?.key.names.noun === "link" ? textsOf(naming) : this.speciesNamedAt(naming, owner);
  }

  private speciesNamedAt(item: Item, owner?: string): string[] {
    return textsOf(item).flatMap((word) => this.speciesMeantBy(word, owner));
  }

  private speciesTable(name: string): Item | undefined {
    return this.root.entries.get("species")?.entries.get(name);
  }

  private visitKeys(table: Item, owner?: string): void {
    for (const key of this.keysOf(table)) {
      const item = table.entries.get(key.name);
      if (!item) continue;
      const role = { key, table, owner, holdsNames: false };
      if (key.keys) this.visitNames(item, role);
      else this.visitValue(item, role);
    }
  }

  private visitNames(names: Item, role: Role): void {
    this.roles.set(names, { ...role, holdsNames: true });
    const { noun, defines } = role.key.keys!;
    for (const item of names.entries.values()) {
      const name = noun === "function" ? item.key.split("(")[0].trim() : item.key;
      if (noun && defines && name) this.names.push({ noun, name, item, owner: role.owner });
      this.visitValue(item, noun === "species" || noun === "link" ? { ...role, owner: name } : role);
    }
  }

  private visitValue(item: Item, role: Role): void {
    this.roles.set(item, role);
    const { noun, defines } = role.key.names;
    if (noun && defines && item.text) this.names.push({ noun, name: item.text, item, owner: role.owner });
    for (const each of item.list ?? []) this.visitValue(each, role);
    this.visitKeys(item, role.owner);
  }
}

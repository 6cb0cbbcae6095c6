// What may stand at a place in a formula.
import { builtInOffer, functionOffer, type Offer, ownOffer } from "./offer";
import type { Item } from "./outline";
import type { OwnName, OwnNames, Role } from "./own-names";
import type { BuiltInName, Vocabulary } from "./vocabulary";

const identifier = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const bracketOrComma = new RegExp(String.raw`(${identifier})?\s*\(\s*(?=(${identifier})?)|[[\]),]`, "gu");
const loop = new RegExp(String.raw`\bfor\s+(${identifier})\s+in\s+(${identifier})?`, "gu");
const dotAtEnd = new RegExp(String.raw`(${identifier})?\.$`, "u");

/** A bracket that is still open. It has a `name` if it is that of a call. */
interface OpenBracket {
  name?: string;
  firstArgument?: string;
  commas: number;
}

/** Outermost first. */
function openBrackets(text: string): OpenBracket[] {
  const open: OpenBracket[] = [];
  for (const [sign, name, firstArgument] of text.matchAll(bracketOrComma)) {
    if (sign === ")" || sign === "]") open.pop();
    else if (sign !== ",") open.push({ name, firstArgument, commas: 0 });
    else if (open.length) open.at(-1)!.commas++;
  }
  return open;
}

export class FormulaPlace {
  private readonly brackets: OpenBracket[];
  /** The species that the formula is about here, and those that `other` may be. Each is absent where there is none. */
  private agents: string[] | undefined;
  private neighbours: string[] | undefined;
  private readonly loopVariables: string[] = [];

  /** `before` is the formula up to the word at the cursor, and `after` the rest. */
  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly own: OwnNames,
    private readonly item: Item,
    private readonly role: Role,
    private readonly before: string,
    after: string,
  ) {
    const { reach } = role.key;
    const hasNeighbour = reach === "pair" || reach === "caller";
    if (reach === "caller") this.agents = own.species;
    else if (reach === "agent" || reach === "pair")
      this.agents = role.owner ? [role.owner] : own.ownersBy("species", role);
    if (hasNeighbour) this.neighbours = role.table.entries.has("of") ? own.ownersBy("of", role) : own.species;
    this.brackets = openBrackets(before);
    for (const bracket of this.brackets) this.enter(bracket);
    for (const [, variable, source] of (before + after).matchAll(loop)) {
      this.loopVariables.push(variable);
      this.enterSense(source);
    }
  }

  offers(): Offer[] {
    const dot = dotAtEnd.exec(this.before);
    if (dot) return this.partsOf(dot[1]);
    // The state comes first in "flee if scared else graze", and after each `else`.
    if (this.role.key.kind === "state choice" && /(^|\belse\b)[\s(]*$/.test(this.before)) {
      return this.own.of(this.own.ownersBy(this.role.key.owner, this.role), "state").map(ownOffer);
    }
    const call = this.brackets.at(-1);
    if (call && this.takesCellVariable(call)) return this.own.of(this.speciesOf("here"), "variable").map(ownOffer);
    if (call?.name !== "in_state") return [...this.values(), ...this.functions()];
    if (call.commas > 0) return this.own.of(this.speciesOf(call.firstArgument), "state").map(ownOffer);
    return [...this.own.of(this.agents ?? [], "state").map(ownOffer), ...this.values()];
  }

  private takesCellVariable({ name, commas }: OpenBracket): boolean {
    return (
      commas === 0 &&
      this.functions().some(
        ({ word, parameters, item }) => word === name && !item && parameters!.startsWith("(variable,"),
      )
    );
  }

  /** After its first argument, an aggregate's formula is about each member of that species or sense. */
  private enter({ name, firstArgument, commas }: OpenBracket): void {
    if (!firstArgument || commas === 0) return;
    const isAggregate = this.vocabulary.functions.some((each) => each.name === name && each.overMembers);
    const isOwnFunction = this.own.all("function").some((each) => each.name === name);
    if (!isAggregate && !isOwnFunction) return;
    if (this.own.species.includes(firstArgument)) [this.agents, this.neighbours] = [[firstArgument], undefined];
    else this.enterSense(firstArgument);
  }

  private enterSense(word: string | undefined): void {
    const sense = this.own.of(this.agents ?? [], "sense").find(({ name }) => name === word);
    if (sense) this.neighbours = this.agents!.flatMap((each) => this.own.speciesMeantBy(sense.name, each));
  }

  /** The species that the agent of this name may be. */
  private speciesOf(word: string | undefined): string[] {
    if (word === "here") return this.own.speciesMeantBy(word, undefined);
    return (word === "self" ? this.agents : word === "other" ? this.neighbours : undefined) ?? this.own.species;
  }

  private partsOf(word: string | undefined): Offer[] {
    const { names } = this.vocabulary;
    const partsOf = (whole: string): Offer[] => names.filter(({ partOf }) => partOf === whole).map(builtInOffer);
    if (word === "event") return partsOf("event");
    if (word === "link") return this.own.all("link variable").map(ownOffer);
    const type = names.find(({ name }) => name === word)?.type;
    const ofAgent = [...this.own.of(this.speciesOf(word), "variable").map(ownOffer), ...partsOf("agent")];
    return [...(!type || type === "agent" ? ofAgent : []), ...(!type || type === "vector" ? partsOf("vector") : [])];
  }

  private values(): Offer[] {
    const { own, role } = this;
    const ofWorld = role.key.reach === "start" ? [] : own.all("measure", "species", "link");
    const local = (what: string) => (word: string) => ({ word, sort: "name" as const, what });
    const parameters = role.key.reach === "caller" ? (this.item.key.match(new RegExp(identifier, "gu")) ?? []) : [];
    const written: Offer[] = [
      ...this.loopVariables.map(local("loop variable")),
      ...parameters.slice(1).map(local("argument")),
      ...[...this.namesOfAgents(), ...own.all("parameter"), ...ofWorld].map(ownOffer),
    ];
    const hidden = new Set(written.map(({ word }) => word));
    const builtIn = this.vocabulary.names.filter((each) => this.reaches(each) && !hidden.has(each.name));
    return [...written, ...builtIn.map(builtInOffer)];
  }

  /** In a formula that serves several species, a sense or a `let` must be known to all of them. */
  private namesOfAgents(): OwnName[] {
    const { own, agents = [] } = this;
    const names = own.of(agents, "variable", "let", "sense");
    if (this.role.key.reach === "caller") return names;
    const known = agents.map((each) => new Set(own.of([each], "let", "sense").map(({ name }) => name)));
    return names.filter(({ noun, name }) => noun === "variable" || known.every((each) => each.has(name)));
  }

  private reaches({ name, needs, partOf }: BuiltInName): boolean {
    if (partOf === "event" || partOf === "vector") return false;
    if (name === "event") return this.agents !== undefined && this.mayHearEvent();
    if (name === "link" && this.own.all("link").length === 0) return false;
    if (needs === "agent") return this.agents !== undefined;
    if (needs === "pair") return this.neighbours !== undefined;
    return needs === "start" || needs === this.role.key.reach;
  }

  /** A `let` or a function may be used in any rule. */
  private mayHearEvent(): boolean {
    const noun = this.role.key.keys?.noun;
    if (noun === "let" || noun === "function") return true;
    for (let table = this.item.parent; table; table = table.parent) {
      if (this.own.roleOf(table)?.key.table === "rule") return table.entries.has("event");
    }
    return false;
  }

  private functions(): Offer[] {
    const written = this.own.all("function");
    const builtIn = this.vocabulary.functions.filter(({ name }) => !written.some((each) => each.name === name));
    return [...written.map(ownOffer), ...builtIn.map(functionOffer)];
  }
}

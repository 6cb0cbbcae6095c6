// The language's keys, functions and built-in names, as apps/server/vocabulary.cc sends them.
// src/scenario/keys.h and src/compiler/vocabulary.h explain the fields.

export type Reach = "start" | "world" | "setup" | "agent" | "pair" | "caller";

export type Noun =
  | "parameter"
  | "measure"
  | "function"
  | "species"
  | "link"
  | "link variable"
  | "map"
  | "sense"
  | "let"
  | "variable"
  | "state"
  | "event"
  | "pass"
  | "turn";

export interface Naming {
  noun: Noun | "";
  defines: boolean;
  also: string[];
}

export interface Key {
  name: string;
  about: string;
  kind:
    | "formula"
    | "formula or table"
    | "state choice"
    | "say"
    | "text"
    | "flag"
    | "format"
    | "word"
    | "name"
    | "color"
    | "colors"
    | "table";
  reach: Reach;
  names: Naming;
  words?: string[];
  table?: string;
  keys?: Naming;
  owner?: string;
}

export interface BuiltInFunction {
  name: string;
  signature: string;
  about: string;
  overMembers: boolean;
}

export interface BuiltInName {
  name: string;
  about: string;
  type: string;
  needs: Reach;
  partOf: "" | "agent" | "event" | "vector";
}

export interface Vocabulary {
  /** The table at the top of a file is `scenario`. */
  tables: Record<string, Key[]>;
  functions: BuiltInFunction[];
  names: BuiltInName[];
  colors: string[];
  colorMaps: string[];
}

// What the program tells the page. The other side is src/render/page_data.cc and apps/server/reports.cc.

export type Theme = "dark" | "light";
export type Tint = Record<Theme, string>;
export type Point = [number, number, number];
/** A number that is not finite comes as its name, and an agent as its id. */
export type Value = number | string | boolean | number[];

export interface Look {
  background: string;
  floor: string;
  edge: string;
  rock: string;
  ink: string;
  /** The opacity at the centre of an agent's glow. */
  glow: number;
  /** Stops for headings, round the circle from +x; and for numbers, from least to most. */
  wheel: string[];
  ramp: string[];
  /** For things that only need to be told apart. */
  palette: string[];
}

/** The numbers by which all agents are drawn, which src/render/style.h explains. The shaders use the rest by name. */
export interface Marks extends Record<string, number> {
  markerShare: number;
  largestMarker: number;
  arrowShare: number;
  arrowHead: number;
  arrowOpacity: number;
  linkWidth: number;
  linkOpacity: number;
  linkCover: number;
  faintestLink: number;
}

/** How one species is drawn in one frame. See src/render/style.h. */
export interface SpeciesStyle {
  markerScale: number;
  smallestMarker: number;
  glowRadius: number;
  restingBodyOpacity: number;
  layer: number;
}

export interface Obstacle {
  kind: "ball" | "box" | "polygon" | "wall";
  points: Point[];
  radius: number;
}

export interface Geometry {
  bounded: boolean;
  round: boolean;
  /** Along x, y and z. In 2D the third is the same as the first. */
  edgesByAxis: ("reflect" | "wrap" | "escape")[];
  size: Point;
  obstacles: Obstacle[];
}

/** A rule that raises an event in its own agent or sends one to others, with its `in`, `event` and `if`. */
export interface EventSource {
  event: string;
  sent: boolean;
  states: string[];
  trigger: string;
  condition: string;
}

export interface Species {
  name: string;
  color: Tint;
  states: { name: string; groups: string[]; color: Tint }[];
  transitions: { from: string; to: string; label: string; event: string }[];
  eventSources: EventSource[];
  /** Whether its members leave trails, and glide from frame to frame. */
  travels: boolean;
  /** Its colour and then its states', as agents are drawn. On cells these may differ from those of the panels. */
  bodyColors: Record<Theme, string[]>;
}

export interface LinkKind {
  name: string;
  directed: boolean;
  shown: boolean;
  color: Tint;
}

/** For each kind, how many links there are and how many the frame holds. See src/render/link_layer.h. */
export interface LinkLayer {
  counts: number[];
  drawn: number[];
  density: number;
}

/** The cells, which are numbered along x first, then y, then z. They are no agents, so their species counts none. */
export interface Grid {
  species: number;
  counts: Point;
  origin: Point;
  side: number;
  firstId: number;
  /** What they can be coloured by. */
  colourings: string[];
  variables: { name: string; type: "number" | "truth" | "vector" }[];
}

/** Which picture of the cells is wanted. What is left out is as usual. */
export interface CellChoice {
  by?: string;
  layer?: number;
}

/** An item of the legend, about cells or a look. See src/render/shading.h. */
export interface KeyItem {
  kind: "swatch" | "bar" | "arrow";
  species: number;
  label: string;
  colours: string[];
  count: number;
  start: number;
  end: number;
  logarithmic: boolean;
}

/** The cells of a flat world or one layer of a solid one. See src/render/cell_layer.h. */
export interface CellLayer {
  by: string;
  layer: number;
  /** As 0xffrrggbb, or 0 for no colour. */
  palette: Uint32Array;
  codes: Uint8Array | Uint16Array;
  arrowSpacing: number;
  arrows: Int8Array;
}

/** An agent's entry in `Frame.looks` is 0xrrggbb, then one bit that says whether that counts, and then its shape. */
export const hasLookColour = (look: number): boolean => (look & 0x1000000) !== 0;
export const shapeOf = (look: number): number => look >> 25;
export const shapes = { usual: 0, dart: 1, disc: 2, square: 3, none: 4 };

export interface Parameter {
  name: string;
  about: string;
  min: number | null;
  max: number | null;
  step: number | null;
  choices: Value[];
  needsRestart: boolean;
}

export interface World {
  name: string;
  title: string;
  about: string;
  text: string;
  dimensions: 2 | 3;
  geometry: Geometry;
  species: Species[];
  /** What agents can be coloured by, besides species, state and heading. */
  fields: string[];
  colouring: string;
  /** Whether agents can also be coloured by `look`. */
  hasLooks: boolean;
  grid: Grid | null;
  links: LinkKind[];
  looks: Record<Theme, Look>;
  marks: Marks;
  /** The steps a second at which the model is easy to follow. */
  pace: number;
  /** The length of a trail, in steps. */
  trail: number;
  /** The step of each frame of a recording or replay. */
  steps?: number[];
  /** How many frames a recording's file has, of which `steps` may be only some. */
  recordedFrames?: number;
  /** A recording has none. */
  seed?: string;
  /** `edited` means that the text came from a page, so no file may hold it. `histograms` has each species' fields. */
  live?: {
    edited: boolean;
    parameters: Parameter[];
    hasListParameters: boolean;
    histograms: string[][];
    overrides: string[];
    warnings: string[];
    /** The step at which the run pauses by itself. */
    pauseAt?: number;
  };
}

export interface Problem {
  message: string;
  line?: number;
  column?: number;
  length?: number;
  lineText?: string;
}

export interface LogEntry {
  step: number;
  kind: string;
  id: number;
  species: number;
  text: string;
}

export interface NamedValue {
  name: string;
  value: Value;
}

/** `lengths` has the outermost first, and `items` the first thousand of the innermost. */
export interface NamedList {
  name: string;
  lengths: number[];
  items: Value[];
}

export interface Sense {
  name: string;
  /** What chooses the neighbours before the other keys narrow them. */
  kind: "" | "voronoi" | "visible" | "link";
  link: string;
  /** Null for the whole world. */
  radius: number | null;
  viewDegrees: number;
  /** `neighbours` holds the first few hundred of `count`, and `walls` the nearest points of as many of `wallCount`. */
  count: number;
  neighbours: number[];
  wallCount: number;
  walls: Point[];
}

/** The figures of one frame. */
export interface Readings {
  /** One for each column of the series, null where it is unknown. Empty where they were not taken. */
  figures: (number | null)[];
  /** For each kind that is logged, the events so far. `incomplete` means that some went uncounted. */
  events: Record<string, { count: number; incomplete: boolean } | undefined>;
}

/** An agent as it will find the world in its next turn or, if it is gone before that, as it finds it at present. */
export interface Inspection {
  id: number;
  hasTurn: boolean;
  heading: Point;
  speed: number;
  /** -1 in a species without states. */
  state: number;
  senses: Sense[];
  variables: NamedValue[];
  lets: NamedValue[];
  listVariables: NamedList[];
  listLets: NamedList[];
  events: LogEntry[];
}

export interface Status {
  /** Counts every change of the world; `edition` counts changes of its description, and `run` restarts. */
  serial: number;
  edition: number;
  run: number;
  playing: boolean;
  /** The steps a second asked for; 0 is as many as possible. */
  rate: number;
  ended: string;
  failed: boolean;
  /** Where the run failed, if that was at a formula. */
  fault?: Problem;
  readings: Readings;
  parameters: Value[];
  listParameters: NamedList[];
  restartDue: boolean;
  /** A text that does not run: that of a changed file, beside which the old model goes on, or one in the studio. */
  refused?: { text: string; problem: Problem; fromFile: boolean };
  inspection?: Inspection;
  /** Stands in for the inspection where a formula fails. */
  inspectionFault?: Problem;
  /** Why the frame is drawn without its looks. */
  lookFault?: Problem;
}

/** The columns are time, counts and measures, which have `names`; then the states of each species in `tallied`. */
export interface Series {
  names: string[];
  /** The stretches of columns that hold the items of a list. */
  lists: { name: string; first: number; count: number }[];
  tallied: number[];
  columns: (number | null)[][];
  /** The rows of the CSV, of which `columns` may hold only some, and the steps from its first row to its last. */
  rows: number;
  steps: number;
}

/** See apps/server/histogram.h. */
export interface Bins {
  start: number;
  width: number;
  counts: number[];
  whole: boolean;
  least: number;
  mean: number;
  most: number;
  leftOut: number;
}

interface FrameHeader {
  step: number;
  time: number;
  dimensions: 2 | 3;
  counts: number[];
  /** The corners of the box that holds nearly all the agents. */
  low: Point;
  high: Point;
  /** The field in `values`, or empty. */
  field: string;
  hasHighIds: boolean;
  hasSizes: boolean;
  hasStates: boolean;
  hasLooks?: boolean;
  key?: KeyItem[];
  /** With the lengths of its columns. */
  layer?: { by: string; layer: number; colours: number; codes: number; arrowSpacing: number; arrows: number };
  links?: LinkLayer;
  /** A live run has the first, and a stored frame the second. */
  status?: Status;
  readings?: Readings;
}

/** All agents at one moment, species after species. */
export interface Frame extends FrameHeader {
  count: number;
  readings: Readings;
  ids: Uint32Array | Float64Array;
  positions: Float32Array;
  sizes: Float32Array;
  values: Float32Array;
  /** 0 in a species without states, otherwise the state's index plus 1. */
  states: Uint16Array;
  /** Unit vectors times 127, or zero at rest. */
  headings: Int8Array;
  styles: SpeciesStyle[];
  looks: Uint32Array;
  cells?: CellLayer;
  /** Two indexes of agents for each link, kind after kind. */
  linkEnds: Uint32Array;
  /** With a field, its values at the ends of the colour ramp. Unless it `varies`, all agents get the middle. */
  range?: { least: number; most: number; varies: boolean };
}

/** Reads the frame that starts at `start`, without copying, and gives the offset at which the next one would start. */
export function decodeFrame(buffer: ArrayBuffer, start = 0): { frame: Frame; end: number } {
  const headerLength = new DataView(buffer).getUint32(start, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, start + 4, headerLength))) as FrameHeader;
  const count = header.counts.reduce((sum, each) => sum + each, 0);
  let end = start + 4 + headerLength;
  function column<T extends ArrayBufferView>(
    type: new (buffer: ArrayBuffer, offset: number, length: number) => T,
    length: number,
  ): T {
    const view = new type(buffer, end, length);
    end += Math.ceil(view.byteLength / 4) * 4;
    return view;
  }
  function style(): SpeciesStyle {
    const [markerScale, smallestMarker, glowRadius, restingBodyOpacity, layer] = column(Float32Array, 5);
    return { markerScale, smallestMarker, glowRadius, restingBodyOpacity, layer };
  }
  function range(): Frame["range"] {
    const [least, most, varies] = column(Float32Array, 3);
    return { least, most, varies: varies !== 0 };
  }
  function cells({ colours, codes, arrows, ...rest }: NonNullable<FrameHeader["layer"]>): CellLayer {
    return {
      ...rest,
      palette: column(Uint32Array, colours),
      codes: colours > 256 ? column(Uint16Array, codes) : column(Uint8Array, codes),
      arrows: column(Int8Array, arrows),
    };
  }
  const lowIds = column(Uint32Array, count);
  const highIds = column(Int32Array, header.hasHighIds ? count : 0);
  const frame = {
    ...header,
    count,
    readings: header.readings ?? header.status!.readings,
    ids: header.hasHighIds ? Float64Array.from(lowIds, (low, index) => highIds[index] * 2 ** 32 + low) : lowIds,
    positions: column(Float32Array, count * header.dimensions),
    sizes: column(Float32Array, header.hasSizes ? count : 0),
    values: column(Float32Array, header.field ? count : 0),
    states: column(Uint16Array, header.hasStates ? count : 0),
    headings: column(Int8Array, count * header.dimensions),
    styles: header.counts.map(style),
    looks: column(Uint32Array, header.hasLooks ? count : 0),
    cells: header.layer && cells(header.layer),
    linkEnds: column(Uint32Array, 2 * (header.links?.drawn ?? []).reduce((sum, each) => sum + each, 0)),
    range: header.field ? range() : undefined,
  };
  return { frame, end };
}

/** Frames that lie end to end. */
export function decodeFrames(buffer: ArrayBuffer): Frame[] {
  const frames: Frame[] = [];
  for (let start = 0; start < buffer.byteLength;) {
    const { frame, end } = decodeFrame(buffer, start);
    frames.push(frame);
    start = end;
  }
  return frames;
}

export type Command =
  | { do: "play" | "pause" | "step" | "release" }
  | { do: "rate"; rate: number }
  | { do: "reset"; seed?: string; defaults?: boolean }
  | { do: "run-to"; step?: number }
  | { do: "set"; name: string; value: Value }
  | { do: "set-list"; name: string; numbers: number[] }
  | { do: "add"; species: number; positions: number[][] }
  | { do: "remove"; ids: number[] }
  | { do: "paint"; name: string; value: Value; positions: number[][]; reach: number }
  | { do: "drag" | "steer"; id: number; position: number[] }
  | { do: "edit"; text: string }
  | { do: "open"; name: string };

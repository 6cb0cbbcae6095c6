import type { CellChoice, Command, Frame, LogEntry, Problem, Series, World } from "../protocol";

export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function outageReason(error: unknown): string {
  return error instanceof Refusal
    ? error.message
    : "covey has stopped. Start it again, and open the address that it prints.";
}

/** The side of the page that a source feeds. */
export interface FrameSink {
  /** The field wanted for colouring, or empty; and the agent to explain. */
  readonly field: string;
  readonly selected: number | undefined;
  readonly cells: CellChoice;
  showWorld(world: World): void;
  /** `jump` means that the frame does not follow from the last one. */
  showFrame(frame: Frame, jump: boolean): void;
  /** Why no frames come, or empty once they do again. */
  showOutage(reason: string): void;
}

/** A running model, a recording or a replay. */
export interface Source {
  /** Whether commands other than play, pause, step, rate and reset can be given. */
  readonly canStir: boolean;
  readonly playing: boolean;
  readonly rate: number;
  start(sink: FrameSink): Promise<void>;
  /** Shows the present frame again, after the sink's field, selection or cells has changed. */
  refresh(): void;
  /** Throws a `Refusal`. Gives the ids of any agents that it made. */
  command(command: Command): Promise<number[]>;
  seek?(index: number): void;
  series(): Promise<Series>;
  /** The last `most` events up to the present frame, oldest first. */
  events(kinds: string[], most: number): Promise<LogEntry[]>;
  measuresCsv(): Promise<Blob>;
}

/** It is in the part of the address that browsers never send, so no other site learns it. A watcher's is empty. */
export function ownToken(): string {
  return new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
}

/** What answers the routes under `api/`: the server of `covey view`, or in the studio a worker. */
export type Program = (path: string, body?: string) => Promise<Response>;

/** Every request carries the token, since the server answers the teacher's before the watchers'. */
export const server: Program = (path, body) => {
  const headers = { "X-Covey-Token": encodeURIComponent(ownToken()), "Content-Type": "application/json" };
  return fetch(`api/${path}`, { method: body === undefined ? "GET" : "POST", headers, body });
};

let program = server;

/** Chooses where `request` goes. */
export function useProgram(chosen: Program): void {
  program = chosen;
}

/** With a body it is a POST. Throws a `Refusal`. */
export async function requestFrom(from: Program, path: string, body?: string): Promise<Response> {
  const response = await from(path, body);
  if (!response.ok) throw new Refusal((await response.json()) as Problem);
  return response;
}

export const request: Program = (path, body) => requestFrom(program, path, body);

export async function requestJson<T>(path: string, body?: string): Promise<T> {
  return (await (await request(path, body)).json()) as T;
}

export async function requestBlob(path: string): Promise<Blob> {
  return (await request(path)).blob();
}

/** A hidden page gets no animation frames, so it stops asking for work. */
export function nextPaint(): Promise<number> {
  return new Promise((resolve) => requestAnimationFrame(resolve));
}

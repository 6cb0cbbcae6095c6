// Runs the engine off the page's thread. The page calls `services` through studio/engine.ts, one call at a time.
import { type Bytes, unpack } from "../bytes";
import { type EngineModule, loadModule, type Model, type Outcome, type SweepDesign } from "./module";

/** A refusal, after which the engine can go on. After any other error it cannot. */
class Refused extends Error {}

export interface Call {
  service: string;
  values: unknown[];
}

export interface Reply {
  value?: unknown;
  refusal?: string;
  crash?: string;
}

const largestRecording = 512 * 2 ** 20;
/** The commands after which another model would start. */
const changesModel = /^{"do":"(reset|run-to|edit|open|set|set-list)"/;

let engine: EngineModule;

function take<Result>({ value, failure }: Outcome<Result>): Result {
  if (failure) throw new Refused(failure.message);
  return value;
}

// A timer waits for at least 4 ms, so a run that has no time to spare goes on by a message to itself.
const wakeUp = new MessageChannel();
let timer = 0;
let isDue = false;

function stepSoon(): void {
  clearTimeout(timer);
  if (!isDue) wakeUp.port2.postMessage(null);
  isDue = true;
}

wakeUp.port1.onmessage = () => {
  isDue = false;
  const wait = take(engine.catchUp());
  if (wait <= 0) stepSoon();
  else if (wait < Infinity) timer = setTimeout(stepSoon, Math.ceil(wait));
};

/** Puts a file where the engine's readers find it, and gives its path. A name from a link may be anything. */
function store(name: string, content: Uint8Array | string): string {
  const path = name.replace(/[/\0]/g, "_").replace(/^[-.]*$/, "unnamed");
  engine.FS.writeFile(path, content);
  return path;
}

function withStartStored(model: Model): Model {
  const { start } = model;
  return start ? { ...model, start: { ...start, name: store(start.name, start.text) } } : model;
}

async function unpackedContent(file: File, room: number): Promise<Bytes> {
  const tooLarge = new Refused(
    `${file.name}: the studio plays recordings of up to ${largestRecording / 2 ** 20} MiB, unpacked. 'covey view' has no such limit.`,
  );
  if (file.size > room) throw tooLarge;
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  return unpack(bytes, "gzip", room).catch((error: unknown) => {
    if (error instanceof RangeError) throw tooLarge;
    throw new Refused(`${file.name}: the compressed file is cut short or damaged, or is several joined together`);
  });
}

const services = {
  /** Gives the model as it runs, or nothing if its text is only offered for mending. */
  launch(model: Model, reasonNotTo: string, paused: boolean) {
    take(engine.launch(withStartStored(model), reasonNotTo));
    if (paused) take(engine.answer("POST", "/api/command", [], JSON.stringify({ do: "pause" })));
    stepSoon();
    return take(engine.describe());
  },

  resume(checkpoint: Uint8Array, name: string): Model {
    take(engine.resume(checkpoint, name));
    stepSoon();
    return { ...take(engine.describe())!, maps: take(engine.loadedMaps()) };
  },

  /** Gives the reader's notes. */
  async openRecording(files: File[], flags: Record<string, string>) {
    const paths: string[] = [];
    let room = largestRecording;
    for (const file of files) {
      const content = await unpackedContent(file, room);
      room -= content.length;
      paths.push(store(file.name, content));
    }
    return take(engine.openRecording(paths, flags));
  },

  /** `path` is what follows `api/`. With a body it is a POST. */
  request(path: string, body: string | undefined) {
    const { pathname, searchParams } = new URL(path, "http://localhost/api/");
    const answer = take(engine.answer(body === undefined ? "GET" : "POST", pathname, [...searchParams], body ?? ""));
    if (body !== undefined) stepSoon();
    const isChanged = answer.status === 200 && changesModel.test(body ?? "");
    return { ...answer, state: isChanged ? take(engine.describe()) : undefined };
  },

  bundledText: (name: string) => take(engine.bundledText(name)),
  decodeText: (bytes: Uint8Array) => take(engine.decodeText(bytes)),
  loadedMaps: () => take(engine.loadedMaps()),
  preview: (name: string) => take(engine.preview(name)),
  recordingFlags: () => JSON.parse(take(engine.recordingFlags())) as { name: string; help: string }[],
  planSweep: (model: Model, design: SweepDesign) => take(engine.planSweep(withStartStored(model), design)),
  sweepRun: (run: number) => take(engine.sweepRun(run)),
  sweepPlot: (rows: string[]) => take(engine.sweepPlot(rows)),
};
export type Services = typeof services;

let calls: Promise<unknown> | undefined;

async function load(): Promise<void> {
  engine = await loadModule();
  engine.FS.mkdir("/files");
  engine.FS.chdir("/files");
}

async function serve({ service, values }: Call): Promise<unknown> {
  if (!engine) await load();
  return (services[service as keyof Services] as (...values: unknown[]) => unknown)(...values);
}

onmessage = ({ data }: MessageEvent<Call>) => {
  const reply = (message: Reply): void => postMessage(message);
  calls = (calls ?? Promise.resolve())
    .then(() => serve(data))
    .then(
      (value) => reply({ value }),
      (error: unknown) => reply(error instanceof Refused ? { refusal: error.message } : { crash: String(error) }),
    );
};

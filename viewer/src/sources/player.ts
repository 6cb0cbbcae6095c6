import { fromBase64, unpack } from "../bytes";
import {
  type Command,
  decodeFrame,
  decodeFrames,
  type Frame,
  type LogEntry,
  type Series,
  type World,
} from "../protocol";
import { type FrameSink, nextPaint, outageReason, type Program, requestFrom, type Source } from "./source";

/** Frames that were made beforehand. */
interface StoredFrames {
  world: World;
  series: Series;
  events: LogEntry[];
  frame(index: number): Promise<Frame>;
  measuresCsv(): Promise<Blob>;
}

/** The frames inside a replay: base 64 of zlib of the frames end to end. */
export async function embeddedFrames(json: string): Promise<StoredFrames> {
  const data = JSON.parse(json) as { world: World; series: Series; events: LogEntry[]; csv: string; frames: string };
  const frames = decodeFrames((await unpack(fromBase64(data.frames), "deflate")).buffer);
  return {
    ...data,
    frame: (index) => Promise.resolve(frames[index]),
    measuresCsv: () => Promise.resolve(new Blob([data.csv], { type: "text/csv" })),
  };
}

export async function servedFrames(program: Program): Promise<StoredFrames> {
  const request = (path: string): Promise<Response> => requestFrom(program, path);
  return {
    world: (await (await request("world")).json()) as World,
    series: (await (await request("series")).json()) as Series,
    events: [],
    frame: async (index) => decodeFrame(await (await request(`frame?index=${index}`)).arrayBuffer()).frame,
    measuresCsv: async () => (await request("measures.csv")).blob(),
  };
}

const agentsInLeadIn = 200_000;
const framesInLeadIn = 30;

export class Player implements Source {
  readonly canStir = false;
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  rate: number;
  /** In frames, with a fraction. */
  private cursor = 0;
  private shown = -1;
  private stale = false;
  private jumped = true;
  private stopped = false;
  private readonly steps: number[];

  constructor(private readonly stored: StoredFrames) {
    this.steps = stored.world.steps!;
    this.rate = stored.world.pace;
  }

  async start(sink: FrameSink): Promise<void> {
    sink.showWorld(this.stored.world);
    const last = this.steps.length - 1;
    const stepsPerFrame = (this.steps[last] - this.steps[0]) / last || 1;
    for (let before = await nextPaint(); !this.stopped;) {
      try {
        await this.show(sink, Math.floor(this.cursor));
      } catch (error) {
        this.playing = false;
        sink.showOutage(outageReason(error));
      }
      const now = await nextPaint();
      if (this.playing) {
        this.cursor += this.rate ? (Math.min(now - before, 250) / 1000) * (this.rate / stepsPerFrame) : 1;
        if (this.cursor >= last) [this.cursor, this.playing, this.stale] = [last, false, true];
      }
      before = now;
    }
  }

  private async show(sink: FrameSink, index: number): Promise<void> {
    if (index === this.shown && !this.stale) return;
    const jumped = this.jumped;
    [this.shown, this.stale, this.jumped] = [index, false, false];
    const frame = await this.stored.frame(index);
    // After a jump the frames just before it are shown first, unseen, to give the agents their trails.
    const leadIn = jumped ? Math.min(index, framesInLeadIn, Math.floor(agentsInLeadIn / (frame.count + 1))) : 0;
    const earlier = Array.from({ length: leadIn }, (_, each) => this.stored.frame(index - leadIn + each));
    [...(await Promise.all(earlier)), frame].forEach((each, at) => sink.showFrame(each, jumped && at === 0));
  }

  refresh(): void {
    this.stale = true;
  }

  stop(): void {
    this.stopped = true;
  }

  seek(index: number): void {
    [this.cursor, this.jumped, this.stale] = [index, true, true];
  }

  command(command: Command): Promise<number[]> {
    const last = this.steps.length - 1;
    if (command.do === "reset" || (command.do === "play" && this.shown === last)) this.seek(0);
    if (command.do === "play" || command.do === "pause" || command.do === "step") this.playing = command.do === "play";
    if (command.do === "step") this.cursor = Math.min(last, Math.floor(this.cursor) + 1);
    if (command.do === "rate") this.rate = command.rate;
    this.stale = true;
    return Promise.resolve([]);
  }

  series(): Promise<Series> {
    return Promise.resolve(this.stored.series);
  }
  events(kinds: string[], most: number): Promise<LogEntry[]> {
    const now = this.steps[this.shown];
    const past = this.stored.events.filter((event) => event.step <= now && kinds.includes(event.kind));
    return Promise.resolve(past.slice(-most));
  }
  measuresCsv(): Promise<Blob> {
    return this.stored.measuresCsv();
  }
}

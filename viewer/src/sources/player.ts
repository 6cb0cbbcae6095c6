import { type Command, decodeFrame, type Frame, type LogEntry, type Series, type World } from "../protocol";
import { type Audience, nextPaint, outageReason, request, requestBlob, requestJson, type Source } from "./source";

/** Frames that were made beforehand. */
interface Reel {
  world: World;
  series: Series;
  events: LogEntry[];
  frame(index: number): Promise<Frame>;
  measuresCsv(): Promise<Blob>;
}

/** The frames inside a replay: base 64 of zlib of the frames end to end. */
export async function embeddedReel(json: string): Promise<Reel> {
  const data = JSON.parse(json) as { world: World; series: Series; events: LogEntry[]; csv: string; frames: string };
  const packed = new Blob([Uint8Array.from(atob(data.frames), (character) => character.charCodeAt(0))]);
  const buffer = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  const frames: Frame[] = [];
  for (let start = 0; start < buffer.byteLength;) {
    const { frame, end } = decodeFrame(buffer, start);
    frames.push(frame);
    start = end;
  }
  return {
    ...data,
    frame: (index) => Promise.resolve(frames[index]),
    measuresCsv: () => Promise.resolve(new Blob([data.csv], { type: "text/csv" })),
  };
}

export async function servedReel(world: World): Promise<Reel> {
  return {
    world,
    series: await requestJson("series"),
    events: [],
    frame: async (index) => decodeFrame(await (await request(`frame?index=${index}`)).arrayBuffer()).frame,
    measuresCsv: () => requestBlob("measures.csv"),
  };
}

const agentsInLeadIn = 200_000;
const framesInLeadIn = 30;

export class Player implements Source {
  readonly canStir = false;
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  rate: number;
  /** In frames, with a fraction. */
  private place = 0;
  private shown = -1;
  private stale = false;
  private jumped = true;
  private readonly steps: number[];

  constructor(private readonly reel: Reel) {
    this.steps = reel.world.steps!;
    this.rate = reel.world.pace;
  }

  async start(audience: Audience): Promise<void> {
    audience.showWorld(this.reel.world);
    const last = this.steps.length - 1;
    const stepsPerFrame = (this.steps[last] - this.steps[0]) / last || 1;
    for (let before = await nextPaint(); ;) {
      try {
        await this.show(audience, Math.floor(this.place));
      } catch (error) {
        this.playing = false;
        audience.showOutage(outageReason(error));
      }
      const now = await nextPaint();
      if (this.playing) {
        this.place += this.rate ? (Math.min(now - before, 250) / 1000) * (this.rate / stepsPerFrame) : 1;
        if (this.place >= last) [this.place, this.playing, this.stale] = [last, false, true];
      }
      before = now;
    }
  }

  private async show(audience: Audience, index: number): Promise<void> {
    if (index === this.shown && !this.stale) return;
    const jumped = this.jumped;
    [this.shown, this.stale, this.jumped] = [index, false, false];
    const frame = await this.reel.frame(index);
    // After a jump the frames just before it are shown first, unseen, to give the agents their trails.
    const leadIn = jumped ? Math.min(index, framesInLeadIn, Math.floor(agentsInLeadIn / (frame.count + 1))) : 0;
    const earlier = Array.from({ length: leadIn }, (_, each) => this.reel.frame(index - leadIn + each));
    [...(await Promise.all(earlier)), frame].forEach((each, at) => audience.showFrame(each, jumped && at === 0));
  }

  refresh(): void {
    this.stale = true;
  }

  seek(index: number): void {
    [this.place, this.jumped, this.stale] = [index, true, true];
  }

  command(command: Command): Promise<number[]> {
    const last = this.steps.length - 1;
    if (command.do === "reset" || (command.do === "play" && this.shown === last)) this.seek(0);
    if (command.do === "play" || command.do === "pause" || command.do === "step") this.playing = command.do === "play";
    if (command.do === "step") this.place = Math.min(last, Math.floor(this.place) + 1);
    if (command.do === "rate") this.rate = command.rate;
    this.stale = true;
    return Promise.resolve([]);
  }

  series(): Promise<Series> {
    return Promise.resolve(this.reel.series);
  }
  events(kinds: string[], most: number): Promise<LogEntry[]> {
    const now = this.steps[this.shown];
    const past = this.reel.events.filter((event) => event.step <= now && kinds.includes(event.kind));
    return Promise.resolve(past.slice(-most));
  }
  measuresCsv(): Promise<Blob> {
    return this.reel.measuresCsv();
  }
}

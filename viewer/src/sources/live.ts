import { type Command, decodeFrame, type LogEntry, type Series, type Status, type World } from "../protocol";
import { type FrameSink, nextPaint, outageReason, request, requestBlob, requestJson, type Source } from "./source";

const nothingNew = 204;

/** A model that runs in the program. The page asks for each frame when it is ready for one, so none can pile up. */
export class Live implements Source {
  private status: Status | undefined;
  private stale = false;
  private commands: Promise<unknown> = Promise.resolve();
  private waiting: { subject: string; command: Command; answer: Promise<number[]> } | undefined;

  /** Counts the calls of `forget`. */
  private programs = 0;

  constructor(readonly canStir: boolean) {}

  get playing(): boolean {
    return this.status?.playing ?? false;
  }
  get rate(): number {
    return this.status?.rate ?? 0;
  }

  async start(sink: FrameSink): Promise<void> {
    for (;;) {
      try {
        await this.fetchFrame(sink);
      } catch (error) {
        this.status = undefined;
        sink.showOutage(outageReason(error));
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
      await nextPaint();
    }
  }

  private async fetchFrame(sink: FrameSink): Promise<void> {
    const query = new URLSearchParams({ field: sink.field });
    if (this.status && !this.stale) query.set("after", String(this.status.serial));
    if (sink.selected !== undefined) query.set("inspect", String(sink.selected));
    if (sink.cells.by) query.set("cells", sink.cells.by);
    if (sink.cells.layer !== undefined) query.set("layer", String(sink.cells.layer));
    this.stale = false;
    const { programs } = this;
    const response = await request(`frame?${query}`);
    if (response.status === nothingNew) return;
    const { frame } = decodeFrame(await response.arrayBuffer());
    const status = frame.status!;
    const last = this.status;
    if (status.edition !== last?.edition) {
      const world = await requestJson<World & { edition: number }>("world");
      if (world.edition !== status.edition) return;
      sink.showWorld(world);
    }
    if (programs !== this.programs) return;
    if (!last) sink.showOutage("");
    this.status = status;
    sink.showFrame(frame, status.run !== last?.run);
  }

  /** For when another program has taken over, whose counts of changes start afresh. */
  forget(): void {
    this.status = undefined;
    this.programs++;
  }

  refresh(): void {
    this.stale = true;
  }

  /** Commands go one at a time, in order. Of those that a moving pointer makes, only the newest need wait its turn. */
  command(command: Command): Promise<number[]> {
    const subject = command.do === "set" ? command.name : "position" in command ? `#${command.id}` : "";
    if (subject && this.waiting?.subject === subject) {
      this.waiting.command = command;
      return this.waiting.answer;
    }
    const answer: Promise<number[]> = this.commands.then(() => {
      if (this.waiting === entry) this.waiting = undefined;
      return requestJson("command", JSON.stringify(entry.command));
    });
    const entry = { subject, command, answer };
    this.waiting = entry;
    this.commands = answer.catch(() => undefined);
    return answer;
  }

  series(): Promise<Series> {
    return requestJson("series");
  }
  events(kinds: string[], most: number): Promise<LogEntry[]> {
    return requestJson(`events?kinds=${kinds.join(",")}&most=${most}`);
  }
  measuresCsv(): Promise<Blob> {
    return requestBlob("measures.csv");
  }
}

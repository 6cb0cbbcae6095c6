import script from "built:worker";
import type { Call, Reply, Services } from "../engine/worker";
import { type Program, Refusal } from "../sources/source";

/** The worker was ended, or broke down, before it answered. */
export class Ended extends Refusal {}

interface Waiting extends Call {
  since: number;
  resolve(value: never): void;
  reject(error: Refusal): void;
}

const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

/** One worker with the engine in it. Whatever it is doing, `end` stops it at once. */
export class Engine {
  /** Called if it breaks down, as it may when a browser refuses it memory. */
  onCrash: ((reason: string) => void) | undefined;
  private readonly worker = new Worker(address);
  /** The worker answers in order. */
  private readonly waiting: Waiting[] = [];
  private ending: string | undefined;

  constructor() {
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (data.crash !== undefined) return this.crash(data.crash);
      const call = this.waiting.shift();
      if (data.refusal === undefined) call?.resolve(data.value as never);
      else call?.reject(new Refusal({ message: data.refusal }));
    };
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.crash(event.message);
    };
  }

  get hasEnded(): boolean {
    return this.ending !== undefined;
  }

  /** The call that has waited longest. */
  get oldestCall(): Readonly<Call & { since: number }> | undefined {
    return this.waiting[0];
  }

  /** Throws a `Refusal`. */
  call<Name extends keyof Services>(
    service: Name,
    ...values: Parameters<Services[Name]>
  ): Promise<Awaited<ReturnType<Services[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.ending !== undefined) return reject(new Ended({ message: this.ending }));
      this.waiting.push({ service, values, since: performance.now(), resolve, reject });
      this.worker.postMessage({ service, values } satisfies Call);
    });
  }

  readonly program: Program = async (path, body) => responseOf(await this.call("request", path, body));

  end(reason = "It was stopped."): void {
    this.ending ??= reason;
    this.worker.terminate();
    for (const call of this.waiting.splice(0)) call.reject(new Ended({ message: reason }));
  }

  private crash(cause: string): void {
    if (this.ending !== undefined) return;
    const reason = `The engine broke down, perhaps for lack of memory (${cause}).`;
    this.end(reason);
    this.onCrash?.(reason);
  }
}

export function responseOf({ status, type, body }: ReturnType<Services["request"]>): Response {
  return new Response(body, { status, headers: { "Content-Type": type } });
}

/** Lends `work` an engine of its own, which neither waits for the running model nor holds it up. */
export async function withEngine<Result>(work: (engine: Engine) => Promise<Result>): Promise<Result> {
  const engine = new Engine();
  try {
    return await work(engine);
  } finally {
    engine.end();
  }
}

import { element } from "../dom";
import { decodeFrames, type Theme, type World } from "../protocol";
import { Stage } from "../stage/stage";
import { Engine } from "./engine";

/** The gallery's pictures. A worker of their own runs each scenario, and a stage that is out of sight paints it. */
export class Thumbnails {
  private readonly addresses = new Map<string, Promise<string>>();
  private tools: { engine: Engine; stage: Stage } | undefined;
  private unpainted = 0;
  private queue: Promise<unknown> = Promise.resolve();

  address(name: string, theme: Theme): Promise<string> {
    const key = `${theme} ${name}`;
    if (!this.addresses.has(key)) {
      const painted = this.queue.then(() => this.paint(name, theme));
      this.unpainted++;
      this.queue = painted.catch(() => this.addresses.delete(key)).then(() => --this.unpainted || this.putToolsAway());
      this.addresses.set(key, painted);
    }
    return this.addresses.get(key)!;
  }

  private async paint(name: string, theme: Theme): Promise<string> {
    if (!document.querySelector(".gallery")) throw new Error("the gallery has been closed");
    const { engine, stage } = (this.tools ??= takeOutTools());
    const preview = await engine.call("preview", name);
    const world = JSON.parse(preview.world) as World;
    stage.forget();
    stage.setWorld(world);
    for (const frame of decodeFrames(preview.frames.buffer)) stage.setFrame(frame, theme, world.colouring);
    const picture = stage.picture();
    // Or it would go on gliding its agents, where nobody sees them.
    stage.forget();
    return URL.createObjectURL(await picture);
  }

  private putToolsAway(): void {
    this.tools?.engine.end();
    this.tools?.stage.dispose();
    this.tools?.stage.root.parentElement!.remove();
    this.tools = undefined;
  }
}

function takeOutTools(): { engine: Engine; stage: Stage } {
  const stage = new Stage(true);
  stage.root.className = "";
  document.body.append(element("div", { class: "easel", inert: true }, stage.root));
  stage.resize();
  return { engine: new Engine(), stage };
}

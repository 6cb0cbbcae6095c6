// The page of `covey view`, and of a replay. That of the studio is studio/main.ts.
import { App } from "./app";
import { startPage } from "./page";
import type { World } from "./protocol";
import { Live } from "./sources/live";
import { embeddedFrames, Player, servedFrames } from "./sources/player";
import { ownToken, requestJson, server, type Source } from "./sources/source";

async function connect(): Promise<{ source: Source; world: World }> {
  const replay = document.getElementById("replay")?.textContent;
  if (replay) {
    const stored = await embeddedFrames(replay);
    return { source: new Player(stored), world: stored.world };
  }
  const world = await requestJson<World>("world");
  return { source: world.live ? new Live(ownToken() !== "") : new Player(await servedFrames(server)), world };
}

startPage("The viewer needs a browser with WebGL 2", async () => {
  const { source, world } = await connect();
  await source.start(new App(source, world));
});

// The studio's page: the viewer, with the engine in a worker in place of a server.
import { App } from "../app";
import { iconButton } from "../dom";
import type { Model } from "../engine/module";
import { startPage } from "../page";
import type { World } from "../protocol";
import { Live } from "../sources/live";
import { Refusal, requestJson, useProgram } from "../sources/source";
import "../style/studio.css";
import { Experiment } from "./experiment";
import { Files } from "./files";
import { modelOfLink, modelOfPage } from "./model";
import { Runner } from "./runner";
import { Sharing } from "./sharing";
import { Thumbnails } from "./thumbnails";
import { Tutorial } from "./tutorial";

/** Before anything is added to it. */
const blankPage = document.documentElement.cloneNode(true) as HTMLElement;
const ownModel = document.getElementById("model")!.textContent;

/** Opens what ran before a reload, or else the model of the link or of the page. Says whether there was any. */
async function openGivenModel(runner: Runner): Promise<boolean> {
  const kept = history.state as { ownModel: string; model: Model } | null;
  // The file may have been written anew since.
  const model =
    kept?.ownModel === ownModel
      ? kept.model
      : ((await modelOfLink(location.hash)) ?? (ownModel ? await modelOfPage(ownModel) : undefined));
  if (model) await runner.open(model);
  return model !== undefined;
}

/** In the tab's history, which outlasts a reload but no more: a page that is opened anew shows its own model. */
function keepForReload(runner: Runner, app: App): void {
  let timer = 0;
  const keep = (): void => {
    timer = 0;
    try {
      history.replaceState({ ownModel, model: runner.model }, "");
    } catch {
      // A frame in a notebook may have no history, and is not reloaded either.
      if (window === top) app.notify("This browser will not keep the model if the page is reloaded. Save it first.");
    }
  };
  // Browsers allow only a few such calls a second, and a slider makes many changes.
  runner.onChange = () => (timer ||= setTimeout(keep, 400));
  addEventListener("beforeunload", () => timer && keep());
}

startPage("The studio needs a browser of 2023 or later, with WebGL 2", async () => {
  const runner = new Runner();
  document.body.append(runner.notice);
  useProgram(runner.program);
  // For the tests and the benchmark, which reach the server's routes from outside.
  Object.assign(globalThis, { coveyProgram: runner.program });

  let complaint: Refusal | undefined;
  const hasModel = await openGivenModel(runner).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    complaint = error;
    return false;
  });
  if (!hasModel) await runner.openBundled("pond");

  const live = new Live(true);
  const app = new App(live, await requestJson<World>("world"), (app) => {
    const tutorial = new Tutorial(app, runner, !hasModel && !complaint);
    const files = new Files(app, runner, tutorial);
    const sharing = new Sharing(app, runner, blankPage);
    const thumbnails = new Thumbnails();
    return {
      buttons: [
        iconButton("file", "File", "O", () => files.showMenu()),
        iconButton("share", "Share", "", () => sharing.show()),
      ],
      notices: [tutorial.offer],
      aboveText: tutorial,
      pages: { Sweep: [new Experiment(app, runner)] },
      saveText: (text) => files.save(text),
      thumbnail: (name) => thumbnails.address(name, app.theme),
    };
  });
  runner.onSwap = () => {
    live.forget();
    if (runner.isRefused) app.tabs.show("Text");
  };
  runner.onSwap();
  keepForReload(runner, app);
  if (complaint) app.notify(`${complaint.message} This is the frog pond instead.`);
  await live.start(app);
});

import type { CellChoice, Command, Frame, Theme, World } from "./protocol";
import type { Source } from "./sources/source";
import type { Stage } from "./stage/stage";

/** What the panels may ask of the page. */
export interface Viewer {
  readonly source: Source;
  readonly stage: Stage;
  readonly world: World;
  readonly theme: Theme;
  readonly colouring: string;
  readonly cells: CellChoice;
  colourBy(colouring: string): void;
  /** Changes what is given, and keeps the rest. */
  showCells(choice: CellChoice): void;
  select(id: number | undefined): void;
  /** Gives a command, and shows the reason if it is refused. */
  send(command: Command): Promise<number[]>;
  /** Offers a file as a download, named after the scenario. */
  save(ending: string, content: Promise<Blob>): void;
  /** Likewise a scenario's text. */
  saveText(text: string): void;
  notify(message: string): void;
  /** The address of a bundled scenario's picture. */
  thumbnail(name: string): Promise<string>;
  /** Asks before unsaved text is given up, and says whether none is left. */
  askToDiscardText(): boolean;
}

export interface Panel {
  readonly root: HTMLElement;

  showWorld?(world: World): void;
  showFrame?(frame: Frame): void;
  /** Called a few times a second while the panel is in sight, for what is too costly to do at every frame. */
  tick?(frame: Frame): Promise<void> | void;
}

// The scene that is open: keeps its text, its files, the address and the viewer in step.

import { proxy } from "comlink";
import { find, messageOf, say } from "./dom.js";
import { Editor } from "./editor.js";
import type { FileSet, Request, Turn } from "./protocol.js";
import * as shelf from "./shelf.js";
import { hideProgress, Stage, showProgress } from "./stage.js";

/** The text is loaded once the keys have rested for this long, ms. */
const TYPING_REST = 300;

export interface Watcher {
  /** Another scene is open, or this one has been edited or kept. */
  changed(): void;
  turned(turn: Turn): void;
  requested(request: Request): void;
  /** The text has a mistake. `isNew` if the scene has just been opened. */
  refused(error: string, isNew: boolean): void;
  /** A viewer is ready for its first scene. */
  staged(): void;
}

export class Session {
  name = "";
  files: FileSet = new Map();
  /** Whether this browser has the text as it is now. */
  isKept = true;
  /** Whether the viewer plays the text as it is now. */
  isPlaying = false;
  isFlat = false;
  stage: Stage;
  readonly editor = new Editor(() => this.#onTyping());
  readonly #watcher: Watcher;
  #revision = 0;
  /** The scene that the viewer plays, if any, and the files that it has been given. */
  #playing: string | undefined;
  #sentFiles: FileSet | undefined;
  #typingTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(watcher: Watcher) {
    this.#watcher = watcher;
    this.stage = this.#newStage();
  }

  /** Whether it is a scene of the gallery, as that has it. */
  get isOriginal(): boolean {
    return shelf.GALLERY.get(this.name) === this.editor.text && this.files.size === 0;
  }

  #newStage(): Stage {
    this.#playing = undefined;
    this.#sentFiles = undefined;
    const stage = new Stage((turn, revision) => this.#onTurn(turn, revision));
    stage.call(async () => this.#watcher.staged()).catch(() => {});
    return stage;
  }

  /** After a failure. */
  restart(): Promise<void> {
    this.stage = this.#newStage();
    return this.load();
  }

  /** One that the shelf has. */
  async openKept(name: string): Promise<void> {
    this.#show(name, shelf.textOf(name) ?? "", await shelf.filesOf(name), true);
    this.#setAddress();
    await this.load();
  }

  /** One from a link, which is kept only once it is edited. */
  openShared(text: string): Promise<void> {
    this.#show(shelf.freeName("shared"), text, new Map(), false);
    return this.load();
  }

  async openNew(name: string, text: string, files: FileSet = new Map()): Promise<void> {
    this.#show(shelf.freeName(name), text, files, false);
    this.#keep();
    await Promise.all([this.#keepFiles(), this.load()]);
  }

  /** A file takes the place of one with its path. */
  async addFiles(files: FileSet): Promise<void> {
    this.files = new Map([...this.files, ...files]);
    this.#keep();
    await Promise.all([this.#keepFiles(), this.load()]);
  }

  #show(name: string, text: string, files: FileSet, isKept: boolean): void {
    this.name = name;
    this.files = files;
    this.isKept = isKept;
    this.editor.open(text);
    this.#watcher.changed();
  }

  #setAddress(): void {
    const address = `?${new URLSearchParams({ [shelf.GALLERY.has(this.name) ? "example" : "scene"]: this.name })}`;
    if (location.search !== address || location.hash) history.replaceState(null, "", address);
  }

  #keep(): void {
    try {
      shelf.keepText(this.name, this.editor.text);
      this.#setAddress();
      this.isKept = true;
    } catch {
      if (this.isKept) say("This browser has no room to keep your scene. Download it before you leave.");
      this.isKept = false;
    }
    this.#watcher.changed();
  }

  async #keepFiles(): Promise<void> {
    if (this.files.size === 0) return;
    const warn = () => say("This browser has no room to keep your files. After a reload, open them again.");
    await shelf.keepFiles(this.name, this.files).catch(warn);
  }

  #onTyping(): void {
    this.#revision++;
    this.isPlaying = false;
    this.stage.typed();
    this.#keep();
    clearTimeout(this.#typingTimer);
    this.#typingTimer = setTimeout(() => this.load(), TYPING_REST);
  }

  #onTurn(turn: Turn, revision: number): void {
    this.isFlat = turn.isFlat;
    this.stage.setCursor(turn.cursor);
    // Typing wins over an edit in the panel that it has crossed with.
    if (turn.text !== null && revision === this.#revision) {
      this.editor.replace(turn.text);
      this.#keep();
    }
    this.#watcher.turned(turn);
    for (const request of turn.requests) this.#watcher.requested(request);
  }

  /** Has the viewer play the text from its start. After a mistake, the last good scene goes on. */
  async load(): Promise<void> {
    clearTimeout(this.#typingTimer);
    const { stage, files } = this;
    const revision = ++this.#revision;
    const isLatest = () => revision === this.#revision && !stage.hasFailed;
    const name = `${this.name}.toml`;
    const isAfresh = this.#playing !== this.name;
    const request = {
      name,
      text: this.editor.text,
      files: files === this.#sentFiles ? undefined : files,
      isAfresh,
      revision,
    };
    this.#sentFiles = files;
    this.isPlaying = false;
    stage.typed();
    let isOver = false;
    // Its messages take another way than the answer, and may come after that.
    const progress = proxy((step: string, share?: number) => !isOver && isLatest() && showProgress(step, share));
    try {
      const warnings = await stage.call((calls) => calls.load(request, progress));
      if (!warnings || !isLatest()) return;
      this.#playing = this.name;
      this.isPlaying = true;
      this.editor.mark(name, warnings);
    } catch (error) {
      if (!isLatest()) return;
      this.editor.mark(name, [], messageOf(error));
      this.#watcher.refused(messageOf(error), isAfresh);
    } finally {
      isOver = true;
      if (isLatest()) hideProgress();
      find("#stage").dataset.playing = this.isPlaying ? this.name : "";
    }
  }
}

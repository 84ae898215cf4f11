// The canvas, and the worker that draws on it.

import { proxy, type Remote, transfer, wrap } from "comlink";
import { adapterName, withoutWebGpu } from "../../bindings/js/src/adapter.js";
import { find, messageOf, setShare } from "./dom.js";
import { listen, sizeOf } from "./input.js";
import type { Input, Listener } from "./protocol.js";
import type { Calls } from "./worker.js";

export function showProgress(stage: string, share?: number): void {
  find("#loading").hidden = false;
  find("#loading label").textContent = stage;
  setShare(find("#loaded"), share);
}

export function hideProgress(): void {
  find("#loading").hidden = true;
}

/** It lasts until its device is lost or its worker fails, and then another takes its place. */
export class Stage {
  /** The worker's calls, once it is ready for them. */
  readonly #ready: Promise<Remote<Calls>>;
  #calls: Remote<Calls> | undefined;
  #worker: Worker | undefined;
  /** The calls that are under way, which a worker that has failed never answers. */
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #canvas = document.createElement("canvas");
  #failure: Error | undefined;

  constructor(turned: Listener["turned"]) {
    document.querySelector("canvas")?.remove();
    find("#failure").hidden = true;
    this.#canvas.tabIndex = 0;
    this.#canvas.ariaLabel = "The simulation. Press F1 for its keys.";
    find("#stage").prepend(this.#canvas);
    this.#ready = this.#open(turned);
    this.#ready.catch((error) =>
      this.#fail("wobble could not start", `${messageOf(error)}. Start again, or try another browser.`),
    );
  }

  async #open(turned: Listener["turned"]): Promise<Remote<Calls>> {
    showProgress("Loading wobble");
    const adapter = await adapterName();
    if (adapter === undefined) {
      find("#restart").hidden = true;
      throw this.#fail("wobble needs WebGPU", withoutWebGpu());
    }
    this.#worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const failed = (cause: string) => this.#fail("The viewer has stopped", `${cause} Your scene is kept.`);
    this.#worker.addEventListener("error", ({ message }) => failed(message ?? "Its program could not be fetched."));
    const calls = wrap<Calls>(this.#worker);
    const offscreen = this.#canvas.transferControlToOffscreen();
    const progress = proxy(
      (stage: string, share?: number) => this.#calls || this.#failure || showProgress(stage, share),
    );
    await calls.open(
      transfer(offscreen, [offscreen]),
      adapter,
      proxy({ turned, failed: (cause) => void failed(cause) }),
      progress,
    );
    this.#calls = calls;
    listen(this.#canvas, (...inputs) => this.send(...inputs));
    this.send(sizeOf(this.#canvas));
    // So that the hints are for a finger before one has touched.
    if (matchMedia("(pointer: coarse)").matches)
      this.send({ type: "move", x: 0, y: 0, isTouch: true }, { type: "leave" });
    this.followVisibility();
    return calls;
  }

  #fail(heading: string, cause: string): Error {
    if (this.#failure) return this.#failure;
    this.#failure = new Error(cause);
    this.#worker?.terminate();
    this.#calls = undefined;
    for (const reject of this.#waiting) reject(this.#failure);
    hideProgress();
    find("#failure").hidden = false;
    find("#failure h2").textContent = heading;
    find("#failure p").textContent = cause;
    return this.#failure;
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  call<T>(work: (calls: Remote<Calls>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#waiting.add(reject);
      this.#ready
        .then(work)
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  /** Events that come before the viewer is there are dropped. */
  send(...inputs: Input[]): void {
    this.#calls?.send(...inputs);
  }

  typed(): void {
    this.#calls?.typed();
  }

  followVisibility(): void {
    this.#calls?.setHidden(document.hidden);
  }

  /** Gives it the keys. */
  focus(): void {
    this.#canvas.focus({ preventScroll: true });
  }

  setCursor(cursor: string): void {
    this.#canvas.style.cursor = cursor;
  }
}

// Runs the viewer. Building a scene takes up to seconds at a stretch, and here that holds up only the picture.

import { expose } from "comlink";
import init, { Files, type Loader, onPanic, textOfFile, Viewer } from "./generated/viewer.js";
import moduleAddress from "./generated/viewer_bg.wasm?url";
import { compileInBackground } from "./pipelines.js";
import type { FileSet, Input, Listener, Load, Progress, Turn } from "./protocol.js";

declare const MODULE_BYTES: number;

const LOST =
  "The browser has taken the GPU away. It does that when a driver restarts, when memory runs short, or when a frame " +
  "takes too long, as that of a very large scene can.";
/** How long that news may take, ms. */
const NEWS_OF_LOSS = 500;

let viewer: Viewer;
let loader: Loader;
let listener: Listener;
let files: FileSet = new Map();
/** Of the scene that is playing. */
let revision = 0;
let isHidden = false;
const inputs: Input[] = [];
/** Whether something has happened since the last turn began. */
let isWanted = false;
let wake = () => {};
let cancelLoad = () => {};
let cancelJob = () => {};

let lastCall: Promise<unknown> = Promise.resolve();

/** The viewer takes one call at a time. */
function inTurn<T>(call: () => T | Promise<T>): Promise<T> {
  const outcome = lastCall.then(call);
  lastCall = outcome.catch(() => {});
  return outcome;
}

async function download(progress: Progress): Promise<Response> {
  const response = await fetch(moduleAddress);
  if (!response.ok || !response.body) throw new Error(`its program could not be fetched (status ${response.status})`);
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      bytes += chunk.length;
      progress("Loading wobble", bytes / MODULE_BYTES);
      output.enqueue(chunk);
    },
  });
  // With this type it compiles as it comes, whatever the host calls it.
  return new Response(response.body.pipeThrough(counter), { headers: { "content-type": "application/wasm" } });
}

/** Until an event comes, or for at most this many milliseconds. */
function rest(milliseconds: number | null): Promise<void> {
  return new Promise((resolve) => {
    const timer = milliseconds === null ? undefined : setTimeout(resolve, milliseconds);
    wake = () => {
      clearTimeout(timer);
      resolve();
    };
  });
}

function wantTurn(): void {
  isWanted = true;
  wake();
}

async function play(): Promise<never> {
  for (;;) {
    while (isHidden) await rest(null);
    await new Promise(requestAnimationFrame);
    const turn = await inTurn(async () => {
      isWanted = false;
      const news: Turn = JSON.parse(await viewer.turn(JSON.stringify(inputs.splice(0))));
      listener.turned(news, revision);
      return news;
    });
    if (turn.sleep !== 0 && !isWanted) await rest(turn.sleep);
  }
}

/** Nothing plays meanwhile, so the job has the GPU to itself. `work` gets a signal that `cancel` sets off. */
function job<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  cancelJob = () => controller.abort();
  return inTurn(() => work(controller.signal)).finally(() => calls.send({ type: "wake" }));
}

const calls = {
  async open(canvas: OffscreenCanvas, adapterName: string, page: Listener, progress: Progress): Promise<void> {
    listener = page;
    await init({ module_or_path: download(progress) });
    onPanic((cause: string) => page.failed(`It stopped unexpectedly: ${cause}`));
    // Running out of memory is no panic.
    addEventListener("error", ({ message }) => page.failed(`It stopped, perhaps for want of memory: ${message}`));
    viewer = await Viewer.open(canvas, adapterName);
    loader = viewer.loader();
    compileInBackground(viewer.device());
    viewer.device().lost.then(({ message }) => page.failed(`${LOST} ${message}`));
    // A call may fail a moment before the loss that caused it is known, which is the better explanation.
    play().catch((error) => setTimeout(() => page.failed(`${error.message}.`), NEWS_OF_LOSS));
  },

  send(...events: Input[]): void {
    inputs.push(...events);
    wantTurn();
  },

  setHidden(hidden: boolean): void {
    isHidden = hidden;
    calls.send({ type: "wake" });
  },

  /** Gives the scene's warnings, or nothing if a later load has taken its place. */
  async load(request: Load, progress: Progress): Promise<string[] | undefined> {
    cancelLoad();
    let isCancelled = false;
    const cancelled = new Promise<void>((resolve) => {
      cancelLoad = () => {
        isCancelled = true;
        resolve();
      };
    });
    files = request.files ?? files;
    // Loads that queued up behind a slow one give way here, before they cost anything.
    await new Promise((resolve) => setTimeout(resolve));
    if (isCancelled) return undefined;
    const bundle = new Files();
    for (const [path, bytes] of files) bundle.insert(path, bytes);
    const ready = await loader.load(
      request.name,
      request.text,
      bundle,
      (a: string, b: number) => progress(a, b),
      cancelled,
    );
    if (!ready) return undefined;
    return inTurn(async () => {
      if (isCancelled) return void ready.free();
      // What was typed before this load began has been caught up with.
      const pending = inputs.splice(0).filter((input) => input.type !== "typed");
      await viewer.turn(JSON.stringify(pending));
      revision = request.revision;
      return viewer.play(ready, request.isAfresh).finally(wantTurn);
    });
  },

  /** The text has changed, so whatever is loading is out of date. */
  typed(): void {
    cancelLoad();
    calls.send({ type: "typed" });
  },

  textOfFile: (path: string, bytes: Uint8Array) => textOfFile(path, bytes),
  filesInUse: () => inTurn(() => viewer.files()),
  picture: () => job(() => viewer.picture()),

  bake(name: string, options: object, progress: Progress) {
    return job(async (signal) => {
      const hear = (stage: string, share: number) => {
        signal.throwIfAborted();
        progress(stage, share);
      };
      const { glb, warnings } = await viewer.bake(name, JSON.stringify(options), hear);
      return { glb, warnings };
    });
  },

  benchmark(progress: Progress) {
    return job((signal) => {
      const cancelled = new Promise((resolve) =>
        signal.aborted ? resolve(0) : signal.addEventListener("abort", resolve),
      );
      return viewer.benchmark((part: string) => progress(`timing ${part}`), cancelled);
    });
  },

  cancel: () => cancelJob(),
};

export type Calls = typeof calls;
expose(calls);

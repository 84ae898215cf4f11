// Fetches the meshes, fonts and pictures that a scene names.

import { InputError } from "./errors.js";
import { Files, requestFile } from "./generated/engine.js";

/** Where a page's own relative addresses start from. */
export function pageAddress(): string {
  return globalThis.document?.baseURI ?? location.href;
}

export async function fetchBytes(address: URL): Promise<Uint8Array> {
  const refuse = (cause: string) => new InputError(`cannot fetch ${address}: ${cause}`);
  const response = await fetch(address).catch((error) => {
    throw refuse(`${error.message}; check the address, and that its server lets this page read it`);
  });
  // Development servers answer with their front page for any path that they do not have.
  if (!response.ok || response.headers.get("content-type")?.startsWith("text/html")) {
    throw refuse(`${response.ok ? "it is a web page" : `status ${response.status}`}; check the address`);
  }
  return new Uint8Array(await response.arrayBuffer());
}

/** The files of a scene, and of all its copies and simulations. */
export class Library {
  readonly files = Files.exact();
  readonly #base: string | URL;
  /** The paths that are here with all that they name. */
  readonly #complete = new Set<string>();

  constructor(base: string | URL) {
    this.#base = base;
  }

  async fetchPaths(paths: Iterable<string>): Promise<void> {
    const missing = [...paths].filter((path) => !this.#complete.has(path));
    if (missing.length === 0) return;
    const failed = await this.fetchRequested(() => {
      for (const path of missing) requestFile(path, this.files);
    });
    for (const path of missing) if (!failed.has(path)) this.#complete.add(path);
  }

  /**
   * Fetches what `request` looks for in vain, until that is nothing new: a mesh names materials, and those name
   * textures. What fails is returned, and is an error or a warning once the engine needs it.
   */
  async fetchRequested(request: () => void): Promise<Set<string>> {
    const failed = new Set<string>();
    for (;;) {
      this.files.takeWanted();
      request();
      const wanted = this.files.takeWanted().filter((path) => !failed.has(path));
      if (wanted.length === 0) return failed;
      const add = async (path: string) => this.files.insert(path, await fetchBytes(new URL(path, this.#base)));
      await Promise.all(wanted.map((path) => add(path).catch(() => failed.add(path))));
    }
  }
}

// The scenes that this browser has: the gallery's, and what the user has made of those or brought.

import { del, get, set } from "idb-keyval";
import type { FileSet } from "./protocol.js";

const TEXTS = import.meta.glob<string>("../../assets/scenes/*.toml", { query: "?raw", import: "default", eager: true });

/** By their names. */
export const GALLERY: ReadonlyMap<string, string> = new Map(
  Object.entries(TEXTS).map(([path, text]) => [stemOf(path), text.replaceAll("\r\n", "\n")]),
);

/** Other pages of the same host share its storage. */
const PREFIX = "wobble:scene:";

export function stemOf(path: string): string {
  return path.replace(/^.*[/\\]/, "").replace(/\.[^.]*$/, "");
}

/** A browser that is told to keep nothing throws at the mere mention of its storage. */
function stored(): Map<string, string> {
  try {
    const own = Object.entries<string>(localStorage).filter(([key]) => key.startsWith(PREFIX));
    return new Map(own.map(([key, text]) => [key.slice(PREFIX.length), text]));
  } catch {
    return new Map();
  }
}

/** The names of the user's own scenes. */
export function ownNames(): string[] {
  return [...stored().keys()].filter((name) => !GALLERY.has(name)).sort();
}

export function textOf(name: string): string | undefined {
  return stored().get(name) ?? GALLERY.get(name);
}

export async function filesOf(name: string): Promise<FileSet> {
  try {
    return (await get<FileSet>(PREFIX + name)) ?? new Map();
  } catch {
    return new Map();
  }
}

/** A name under which a newcomer overwrites nothing. */
export function freeName(wanted: string): string {
  const taken = stored();
  let name = wanted;
  for (let number = 2; GALLERY.has(name) || taken.has(name); number++) name = `${wanted}-${number}`;
  return name;
}

/** It is written at once, so that closing the page loses nothing. It throws if there is no room. */
export function keepText(name: string, text: string): void {
  if (GALLERY.get(name) === text) localStorage.removeItem(PREFIX + name);
  else localStorage.setItem(PREFIX + name, text);
}

export async function keepFiles(name: string, files: FileSet): Promise<void> {
  await set(PREFIX + name, files);
}

export async function forget(name: string): Promise<void> {
  localStorage.removeItem(PREFIX + name);
  await del(PREFIX + name);
}

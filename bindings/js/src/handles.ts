// What a simulation gives out for its user to hand back.

import type * as engine from "./generated/engine.js";

/** Keys of the members that only this package uses. */
export const INNER = Symbol("inner");
export const OWNER = Symbol("owner");

/**
 * A body, collider, character, skin or attachment of one simulation. Each has one, so `===` compares them.
 * Unlike its name, it never comes to mean another thing: once that is removed, using it is an error.
 */
export class Thing {
  /** A character is a collider. */
  readonly kind: "body" | "collider" | "skin" | "attachment";
  /** What events, forces and paths call it. An attachment's may be empty. */
  readonly name: string;
  readonly [INNER]: bigint;
  readonly [OWNER]: object;

  constructor({ kind, name, id }: ThingRecord, owner: object) {
    this.kind = kind;
    this.name = name;
    this[INNER] = id;
    this[OWNER] = owner;
  }
}

export interface ThingRecord {
  kind: Thing["kind"];
  name: string;
  id: bigint;
}

/** One moment of a simulation, for `restore`. It stays on the GPU until it is collected as garbage. */
export interface Checkpoint {
  /** Seconds since the start. */
  readonly time: number;
  readonly [INNER]: engine.Checkpoint;
}

/** A body that has been built once, for `addCopy`. */
export interface Prefab {
  readonly [INNER]: engine.Prefab;
}

// The keys of a scene file's tables, and the other values that calls take.

import type * as file from "./generated/keys.js";
import type { Thing } from "./handles.js";

/** Two numbers in a flat scene, and otherwise three: an array, a typed array or a three.js vector. */
export type Vector = Iterable<number>;
/** Degrees as in a scene file, or a quaternion: x, y, z, w. */
export type Rotation = number | Iterable<number>;
/** A thing, or its name. */
export type Which = Thing | string;

/** A value as a file has it. Any iterable stands for a list of numbers, and a `Thing` for its name. */
export type Keys<T> = T extends string
  ? string extends T
    ? Which
    : T
  : T extends number[]
    ? Iterable<number>
    : T extends (infer Item)[]
      ? readonly Keys<Item>[] | (Item extends number[] ? ArrayBufferView : never)
      : T extends object
        ? { [Key in keyof T]: Keys<T[Key]> }
        : T;

/** These say when things happen, which only a scene can. */
type Timed = "spawn_at" | "remove_at" | "attach_at" | "repeat";
/** A table as a running simulation takes it. */
export type Running<Table> = Omit<Table, Timed>;

export type SceneKeys = Keys<file.Scene>;
export type BodyKeys = Keys<file.Body>;
export type ColliderKeys = Keys<file.Collider>;
export type CharacterKeys = Keys<file.Character>;
export type SkinKeys = Keys<file.Skin>;
export type AttachmentKeys = Keys<file.Attachment>;
export type CameraKeys = Keys<file.Camera>;
export type BladeKeys = Omit<Keys<file.Cut>, "at">;

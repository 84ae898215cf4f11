export { Batch } from "./batch.js";
export { device } from "./engine.js";
export { DeviceError, InputError, NoAdapterError, OutputError, WobbleError } from "./errors.js";
export type { Checkpoint, Prefab, Thing } from "./handles.js";
export type * from "./keys.js";
export type * from "./records.js";
export { type BakeOptions, examples, Scene, type SceneFiles } from "./scene.js";
export { type RenderOptions, Simulation, type StartOptions } from "./simulation.js";

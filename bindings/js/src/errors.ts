/** Why something could not be done. Every message names the cause and a remedy. */
export class WobbleError extends Error {
  override name = "WobbleError";
}

/** A scene, a mesh or an argument is wrong. */
export class InputError extends WobbleError {
  override name = "InputError";
}

/** The browser has no WebGPU, or offers no GPU. */
export class NoAdapterError extends WobbleError {
  override name = "NoAdapterError";
}

/** The device failed or was lost. Start a new simulation, which gets a new one. */
export class DeviceError extends WobbleError {
  override name = "DeviceError";
}

/** A clip could not be made. */
export class OutputError extends WobbleError {
  override name = "OutputError";
}

const KINDS = new Map(Object.entries({ InputError, NoAdapterError, DeviceError, OutputError }));

/** The engine's errors have only the name of their class. */
export function classified(error: unknown): unknown {
  if (!(error instanceof Error) || error instanceof WobbleError) return error;
  const Kind = KINDS.get(error.name);
  return Kind ? new Kind(error.message) : error;
}

export function attempt<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw classified(error);
  }
}

// The WebAssembly module and the device, each opened when it is first needed.

import { adapterName, withoutWebGpu } from "./adapter.js";
import { classified, DeviceError, NoAdapterError } from "./errors.js";
import init, { Device, onPanic } from "./generated/engine.js";

let loading: Promise<void> | undefined;
let opening: Promise<Device> | undefined;
let crash: DeviceError | undefined;
/** A panic leaves the promises of the calls that were under way unsettled, so they are rejected here. */
const underWay = new Set<(error: DeviceError) => void>();

function noteCrash(cause: string): void {
  const error = new DeviceError(`wobble has stopped: ${cause}; reload the page, and try a smaller scene`);
  crash = error;
  for (const reject of underWay) reject(error);
}

export function loadEngine(): Promise<void> {
  loading ??= init().then(
    () => onPanic(noteCrash),
    (error) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

/** Awaits a call of the engine, and gives its errors their classes. */
export function guarded<T>(work: () => T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    if (crash) throw crash;
    underWay.add(reject);
    Promise.resolve()
      .then(work)
      .then(resolve, (error) => reject(classified(error)))
      .finally(() => underWay.delete(reject));
  });
}

async function open(): Promise<Device> {
  const [name] = await Promise.all([adapterName(), loadEngine()]);
  if (name === undefined) throw new NoAdapterError(withoutWebGpu());
  return guarded(() => Device.open(name));
}

/** One that has failed is replaced. */
export function sharedDevice(): Promise<Device> {
  const sound = (it: Device) => it.handle() && it;
  opening = opening ? opening.then(sound).catch(open) : open();
  return opening;
}

/** The device that simulations start on. Give it to your renderer, so that their vertices can stay on the GPU. */
export async function device(): Promise<GPUDevice> {
  return (await sharedDevice()).handle();
}

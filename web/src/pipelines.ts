// Compiles pipelines beside the page.
//
// wgpu asks for pipelines only with the plain calls. Chromium compiles those on the thread that also paints every page,
// which then stands still for as long as all the shaders take. The calls that end in Async compile on other threads,
// side by side. So in this worker the plain calls give a stand-in and start the others, and a wait for the queue is
// a wait for those too. The viewer waits so between asking for its pipelines and using them.

import limiter from "p-limit";

/** The page is painted with the help of the same threads, so one is left free. */
const inTurn = limiter(Math.max(1, navigator.hardwareConcurrency - 1));
const compiling = new Set<Promise<unknown>>();

class StandIn<Pipeline> {
  #pipeline: Pipeline | undefined;
  readonly #compileNow: () => Pipeline;

  constructor(later: Promise<Pipeline>, compileNow: () => Pipeline) {
    this.#compileNow = compileNow;
    // One that fails is compiled again when it is used, and its error is reported in the usual way.
    const over = later.then(
      (pipeline) => {
        this.#pipeline ??= pipeline;
      },
      () => {},
    );
    compiling.add(over);
    over.then(() => compiling.delete(over));
  }

  get pipeline(): Pipeline {
    this.#pipeline ??= this.#compileNow();
    return this.#pipeline;
  }
}

export function compileInBackground(device: GPUDevice): void {
  const compute = device.createComputePipeline.bind(device);
  const render = device.createRenderPipeline.bind(device);
  const workDone = device.queue.onSubmittedWorkDone.bind(device.queue);
  Object.assign(device, {
    createComputePipeline: (it: GPUComputePipelineDescriptor) =>
      new StandIn(
        inTurn(() => device.createComputePipelineAsync(it)),
        () => compute(it),
      ),
    createRenderPipeline: (it: GPURenderPipelineDescriptor) =>
      new StandIn(
        inTurn(() => device.createRenderPipelineAsync(it)),
        () => render(it),
      ),
  });
  Object.assign(device.queue, { onSubmittedWorkDone: () => Promise.all([workDone(), ...compiling]) });
  for (const { prototype } of [GPUComputePassEncoder, GPURenderPassEncoder]) {
    const { setPipeline } = prototype;
    prototype.setPipeline = function (this: unknown, given: unknown) {
      Reflect.apply(setPipeline, this, [given instanceof StandIn ? given.pipeline : given]);
    };
  }
}

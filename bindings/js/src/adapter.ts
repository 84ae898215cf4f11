/** What to say where there is no WebGPU. */
export function withoutWebGpu(): string {
  return isSecureContext
    ? "This browser offers no WebGPU here. It is in Chrome and Edge 113 or later (Android: 121), in Safari 26 or " +
        "later, and in Firefox 141 or later on Windows. If yours is one of these, turn on its hardware acceleration."
    : "Browsers offer WebGPU only to pages from https:// or from localhost. Open this one that way.";
}

/** The name of the adapter that the engine will open, if there is one. */
export async function adapterName(): Promise<string | undefined> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) return undefined;
  const { description, vendor, architecture } = adapter.info;
  return description || `${vendor} ${architecture}`.trim() || "The GPU";
}

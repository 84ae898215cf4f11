import { statSync } from "node:fs";
import { defineConfig } from "vite";

export default defineConfig({
  // So that it can be served from any folder of any host.
  base: "./",
  build: { outDir: "../out/web", emptyOutDir: true },
  worker: { format: "es" },
  // A host that compresses the module does not say how long it really is.
  define: { MODULE_BYTES: statSync(new URL("src/generated/viewer_bg.wasm", import.meta.url)).size },
  preview: { host: "localhost" },
});

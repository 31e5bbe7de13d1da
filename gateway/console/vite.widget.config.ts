import { defineConfig } from "vite";

import { outDir, target } from "./vite.config.ts";

// One classic script with nothing to fetch, beside the console's files.
export default defineConfig({
  logLevel: "warn",
  build: {
    outDir,
    emptyOutDir: false,
    target,
    lib: { entry: "widget/main.ts", formats: ["iife"], name: "turnwise", fileName: () => "widget.js" },
  },
});

import { readFileSync } from "node:fs";

import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

export const outDir = process.env.TURNWISE_ASSETS ?? "../assets";
export const target = ["chrome123", "firefox128", "safari17.5"];

const gateway = process.env.TURNWISE_URL ?? "http://127.0.0.1:8080";
const output = {
  entryFileNames: "console/[name].js",
  chunkFileNames: "console/[name].js",
  assetFileNames: "console/[name][extname]",
};

// Vite lists the licenses of bundled code only.
const fontLicense: Plugin = {
  name: "font-license",
  generateBundle() {
    const source = readFileSync("node_modules/@fontsource-variable/inter/LICENSE");
    this.emitFile({ type: "asset", fileName: "console/font-license.txt", source });
  },
};

// The gateway crate embeds the output. Its names are stable, since it is committed; ETags keep caches fresh.
export default defineConfig({
  base: "./",
  logLevel: "warn",
  plugins: [react(), fontLicense],
  server: { proxy: { "/v1": gateway, "/console/api": gateway } },
  worker: { rolldownOptions: { output } },
  build: {
    outDir,
    emptyOutDir: true,
    target,
    // The content security policy allows no `data:` address.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    license: { fileName: "console/licenses.txt" },
    rolldownOptions: { output, checks: { moduleLevelDirective: false, bundlerTimings: false } },
  },
});

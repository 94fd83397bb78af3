import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** Maps in notebooks load Leaflet from the server, at these fixed addresses. */
const plainLeaflet: Plugin = {
  name: "plain-leaflet",
  generateBundle() {
    for (const name of ["leaflet.js", "leaflet.css"]) {
      const source = readFileSync(`node_modules/leaflet/dist/${name}`);
      this.emitFile({ type: "asset", fileName: `leaflet/${name}`, source });
    }
  },
};

export default defineConfig({
  base: "./",
  plugins: [react(), plainLeaflet],
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 800 },
  // `npm run dev` expects `vereda serve` on its default port.
  server: { proxy: { "/api": "http://127.0.0.1:8000" } },
});

import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  plugins: [react()],
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 1500 },
  // `npm run dev` expects `vereda serve` on its default port.
  server: { proxy: { "/api": "http://127.0.0.1:8000" } },
});

import { defineConfig } from "vitest/config";

const markdownAsText = {
  name: "markdown-as-text",
  transform: (source: string, id: string) =>
    id.endsWith(".md") ? `export default ${JSON.stringify(source)};` : undefined,
};

export default defineConfig(({ mode }) => ({
  plugins: [markdownAsText],
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/property-runs.ts"],
    testTimeout: mode === "fuzz" ? 3_600_000 : 120_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
  },
}));

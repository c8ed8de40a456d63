import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { expect, it, vi } from "vitest";
import manifest from "../../package.json";
import { PRESET_MARKERS } from "../../src/domain/secrets/preset.ts";
import { findSecrets } from "../../src/domain/secrets/scan.ts";
import { madeUp, madeUpCredentials } from "./credentials.ts";

const loaded = vi.hoisted(() => vi.fn());
vi.mock("@secretlint/core", (importOriginal) => {
  loaded();
  return importOriginal();
});

it("has markers for every rule of the preset, but for the four that are left out", () => {
  const names = rules.map(({ meta }) => meta.id.replace("@secretlint/secretlint-rule-", ""));
  expect(names.toSorted()).toEqual(
    [...Object.keys(PRESET_MARKERS), "filter-comments", "gcp", "stripe", "tailscale"].toSorted(),
  );
});

it("uses the version whose patterns the markers were read from", () => {
  expect(manifest.devDependencies["@secretlint/secretlint-rule-preset-recommend"]).toBe("13.1.0");
});

it("has a made-up credential for every rule", () => {
  const covered = madeUpCredentials(1).map(({ rule }) => (rule === "private-key" ? "privatekey" : rule));
  expect(covered).toEqual(expect.arrayContaining(Object.keys(PRESET_MARKERS)));
});

it("loads secretlint only for text that one of its rules could match", async () => {
  await findSecrets('fetch("https://api.test/v1", { token, key, password, secret }); // npm_config_cache', "a.ts");
  await findSecrets(madeUp("Stripe key").text, "a.ts");
  expect(loaded).not.toHaveBeenCalled();
  await findSecrets(madeUp("GitHub token").text, "a.ts");
  expect(loaded).toHaveBeenCalledOnce();
});

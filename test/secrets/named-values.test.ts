import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { diffMayHoldSecret, findSecrets } from "../../src/domain/secrets/scan.ts";
import { asDiffBody } from "./credentials.ts";
import { NEAR_MISSES, SPELLINGS } from "./spellings.ts";

const ALPHANUMERIC = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const DJANGO = "abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)";

function generated(seed, length, alphabet = ALPHANUMERIC) {
  const bytes = createHash("shake256", { outputLength: length }).update(String(seed)).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
}

const fill = (template, value) => template.replace("@@", () => value);

async function valuesIn(text, filePath = "a.txt") {
  return (await findSecrets(text, filePath)).map(({ start, end }) => text.slice(start, end));
}

describe.each(Object.entries(SPELLINGS))("%s", (filePath, spellings) => {
  it.each(spellings)("finds exactly the value in: %s", async (spelling) => {
    for (const value of [
      generated(1, 32),
      generated(2, 40, "0123456789abcdef"),
      `${generated(3, 21)}+/${generated(4, 20)}=`,
    ]) {
      const text = `first line\n${fill(spelling, value)}\nlast line\n`;
      expect(await valuesIn(text, filePath)).toEqual([value]);
      expect(await valuesIn(text.replaceAll("\n", "\r\n"), filePath)).toEqual([value]);
      expect(diffMayHoldSecret(asDiffBody(text, "+"))).toBe(true);
    }
    for (const standIn of ["your-api-key-goes-here-1", "DATABASE_PASSWORD_V2_NAME", ""])
      expect(await valuesIn(fill(spelling, standIn), filePath)).toEqual([]);
  });
});

it.each(NEAR_MISSES)("leaves another name's value alone: %s", async (text) => {
  expect(await valuesIn(fill(text, generated(1, 32)))).toEqual([]);
});

describe("punctuation in a value", () => {
  const places = [
    'password = "@@"',
    "password: '@@'",
    '"password = \\"@@\\"\\n",',
    "DB_PASSWORD=@@",
    "<password>@@</password>",
  ];
  it.each([..."()[]{},;:!@#$%^&*=|?~"])("finds a password that holds %s", async (mark) => {
    const value = `${generated(5, 6)}${mark}7${generated(6, 6)}`;
    for (const place of places) expect(await valuesIn(fill(place, value))).toEqual([value]);
  });

  it("finds a password that holds the other quote, or an escaped one", async () => {
    for (const mark of ["'", '\\"']) {
      const value = `${generated(5, 6)}${mark}7${generated(6, 6)}`;
      expect(await valuesIn(`password = "${value}"`)).toEqual([value]);
    }
  });

  it("finds a variable's value that looks like a call, and a value that starts a list", async () => {
    const value = `${generated(5, 6)}(7${generated(6, 6)})`;
    expect(await valuesIn(`DB_PASSWORD=${value}`)).toEqual([value]);
    expect(await valuesIn(`Password=${generated(1, 32)};Server=https://db.test`)).toEqual([generated(1, 32)]);
  });

  it("finds each of 1,000 Django keys whole", async () => {
    for (let seed = 0; seed < 1000; seed++) {
      const value = `${seed % 2 ? "django-insecure-" : ""}${generated(seed, 50, DJANGO)}`;
      expect(await valuesIn(`SECRET_KEY = '${value}'`)).toEqual([value]);
    }
  });
});

describe("what is made to be committed", () => {
  const LOGIN = "shop2dev:shop2dev";
  const [short, long] = [generated(1, 32), generated(2, 700)];
  it.each([
    ["a SealedSecret", `spec:\n  encryptedData:\n    user: a\n    password: ${generated(3, 88)}\n`],
    ["a SealedSecret in JSON", `{"encryptedData": {"api_key": "${generated(3, 88)}"}}`],
    ["a line of a SealedSecret", `    api_key: AgB${long}`],
    ["SOPS", `password: ENC[AES256_GCM,data:${short},iv:${short},tag:${short},type:str]`],
    ["Jasypt", `db.password=ENC(${short})`],
    ["Spring Cloud", `password: '{cipher}${short}'`],
    ["dotenvx", `API_KEY="encrypted:${short}"`],
    ["Ansible Vault", `password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  ${generated(1, 80, "0123456789")}`],
    ["a bcrypt hash", `password: "$2b$10$${generated(1, 53)}"`],
    ["Stripe's publishable key", `const apiKey = "pk_live_${short}";`],
    ["Mapbox's public token", `accessToken: "pk.eyJ${short}.${short}"`],
    ["a contract's address", `token = "0x${generated(1, 40, "0123456789abcdef")}"`],
    ...["localhost", "127.0.0.1:5432", "db", "[::1]"].map((host) => [host, `postgres://${LOGIN}@${host}/app`]),
    ["a local broker", "amqp://shop2dev:shop2dev@localhost"],
  ])("passes: %s", async (_, text) => {
    expect(await valuesIn(text)).toEqual([]);
  });

  it("still finds what stands beside it", async () => {
    const sealed = `  encryptedData:\n    token: ${short}\n  stringData:\n    password: ${long.slice(0, 88)}\n`;
    expect(await valuesIn(sealed)).toEqual([short, long.slice(0, 88)]);
    expect(await valuesIn(`postgres://${LOGIN}@db.shop.io/app`)).toEqual(["shop2dev"]);
    expect(await valuesIn(`postgres://shop2dev:${short}@localhost/app`)).toEqual([short]);
  });
});

it("finds a token that stands for the user in a submodule's URL", async () => {
  const token = generated(1, 52);
  expect(await valuesIn(`\turl = https://${token}@git.shop.io/lib.git`, ".gitmodules")).toEqual([token]);
});

import type { Dispatcher } from "undici";
import { configError } from "../../domain/failure.ts";
import type { Environment } from "../../system/environment.ts";
import { parseUrl } from "../access/location.ts";

/** Node's fetch ignores the proxy variables, so it needs a dispatcher. Deno's obeys them by itself. */
export async function proxyFor(url: URL, env: Environment): Promise<Dispatcher | undefined> {
  const names = url.protocol === "https:" ? ["https_proxy", "HTTPS_PROXY"] : ["http_proxy", "HTTP_PROXY"];
  const name = names.find((candidate) => env[candidate]);
  const value = name && env[name];
  if (!value || "Deno" in globalThis || isExempt(url, env.no_proxy || env.NO_PROXY || "")) return undefined;
  const proxy = parseUrl(value.includes("://") ? value : `http://${value}`);
  if (!proxy?.protocol.startsWith("http")) {
    throw configError(
      `${name} is not an http or https proxy's URL.`,
      `Correct it, or add ${url.hostname} to NO_PROXY.`,
    );
  }
  const { ProxyAgent } = await import("undici");
  return new ProxyAgent({ uri: proxy.href, proxyTunnel: true });
}

// undici's own EnvHttpProxyAgent would do this, but it prints a warning and reads the process's environment.
function isExempt(url: URL, noProxy: string): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return noProxy.split(/[\s,]+/).some((entry) => {
    const suffix = `.${entry.toLowerCase().replace(/^\*?\./, "")}`;
    return entry === "*" || `.${url.hostname}`.endsWith(suffix) || `.${url.hostname}:${port}`.endsWith(suffix);
  });
}

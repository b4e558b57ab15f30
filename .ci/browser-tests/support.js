// Builds books in scratch folders, serves them as GitHub Pages would, and opens them in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const REPORTGEN = process.env.REPORTGEN ?? "reportgen";
export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const PHONE = { viewport: { width: 380, height: 760 } };

/** @type {Record<string, string>} */
const MEDIA_TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "reportgen-browser-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
/** @type {http.Server[]} */
const servers = [];

after(async () => {
  await browser.close();
  for (const server of servers) server.close();
  fs.rmSync(scratch, { recursive: true });
});

/** @type {(files: Record<string, string>) => string} */
export function book(files) {
  const folder = fs.mkdtempSync(path.join(scratch, "book-"));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

/**
 * Builds a book, and gives the folder of its site.
 * @type {(source: string, ...options: string[]) => string}
 */
export function build(source, ...options) {
  const site = fs.mkdtempSync(path.join(scratch, "site-"));
  execFileSync(REPORTGEN, ["build", source, "--strict", "-o", site, ...options], { stdio: "pipe" });
  return site;
}

/** @type {(site: string, extension: string) => string[]} */
export function filesOf(site, extension) {
  const names = fs.readdirSync(site, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(extension)).sort();
}

/** @type {(site: string) => string} */
export const onDisk = (site) => `${pathToFileURL(site)}/`;

/**
 * Serves a site under a path, with its 404.html for every other address, and gives the URL of its top folder.
 * @type {(site: string, prefix: string) => Promise<string>}
 */
export async function serve(site, prefix) {
  const server = http.createServer((request, response) => {
    const asked = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
    const file = path.join(site, asked.slice(prefix.length), asked.endsWith("/") ? "index.html" : "");
    const isFound = asked.startsWith(prefix) && fs.statSync(file, { throwIfNoEntry: false })?.isFile();
    const sent = isFound ? file : path.join(site, "404.html");
    response.writeHead(isFound ? 200 : 404, { "content-type": MEDIA_TYPES[path.extname(sent)] ?? "text/plain" });
    response.end(fs.readFileSync(sent));
  });
  servers.push(server.listen(0, "127.0.0.1"));
  await once(server, "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${prefix}`;
}

/**
 * Runs a test in a fresh tab. It fails on any error in the console and on any request that leaves `root`.
 * @param {string} root
 * @param {import("playwright-core").BrowserContextOptions & {expected?: RegExp}} options
 * @param {(page: import("playwright-core").Page) => Promise<void>} test
 */
export async function withPage(root, { expected, ...options }, test) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const page = await context.newPage();
  /** @type {string[]} */
  const problems = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("request", (request) => request.url().startsWith(root) || problems.push(`request for ${request.url()}`));
  try {
    await test(page);
    assert.deepEqual(
      problems.filter((problem) => !expected?.test(problem)),
      [],
    );
  } finally {
    await context.close();
  }
}

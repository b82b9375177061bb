// Runs hosts/site/worker.py or sandbox.py under Pyodide. The page sends the site's files, then messages.

import { solve } from "./highs.js";

const XZ = `
import io, lzma, site, zipfile
from pyodide.ffi import to_js

def install(packed):
    zipfile.ZipFile(io.BytesIO(lzma.decompress(packed.to_bytes()))).extractall(site.getsitepackages()[0])

def unpack(packed):
    return to_js(lzma.decompress(packed.to_bytes()))
`;
const AS_WASM = { headers: { "Content-Type": "application/wasm" } }; // or it would not compile as it streams

/** @type {Record<string, {blob: Promise<Blob>, deliver: (blob: Blob) => void}>} */
const files = {};
const turns = new MessageChannel(); // unlike a timer, it lets messages in without adding a delay
let isTurnDue = false;
/** @type {any} */
let host;

/** @param {string} name */
function file(name) {
  if (!files[name]) {
    /** @type {any} */
    let deliver;
    files[name] = { blob: new Promise((resolve) => (deliver = resolve)), deliver };
  }
  return files[name];
}

/** @param {string} name */
async function inflated(name) {
  const stream = (await file(name).blob).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream, AS_WASM);
}

/** @param {string} name */
async function bytes(name) {
  return new Uint8Array(await (await inflated(name)).arrayBuffer());
}

/** @param {string} name */
async function imported(name) {
  return import(URL.createObjectURL(new Blob([await bytes(name)], { type: "text/javascript" })));
}

/** @param {string} name */
async function asSent(name) {
  return new Uint8Array(await (await file(name).blob).arrayBuffer());
}

// What Pyodide and HiGHS fetch comes from the page, so nothing in here reaches the network.
/** @type {Record<string, Promise<Response>>} */
const answers = {
  "pyodide.asm.wasm": inflated("python"),
  "python_stdlib.zip": inflated("standard"),
  "pyodide-lock.json": inflated("lock"),
};

async function start() {
  self.fetch = (url) => answers[String(url).replace(/.*\//, "")];
  const [{ loadPyodide }, glue] = await Promise.all(["loader", "glue"].map(imported));
  const python = await loadPyodide({ indexURL: "file:///", createPyodideModule: glue.default });
  const xz = python.toPy({});
  python.runPython(XZ, { globals: xz });
  for (const name of ["libraries", "aplab"]) xz.get("install")(await asSent(name));
  const isSandbox = self.name === "sandbox";
  host = isSandbox
    ? python.pyimport("aplab.app.hosts.site.sandbox").Sandbox()
    : await session(python, xz.get("unpack"));
  postMessage({ lock: await lockForLife().catch(() => "") });
}

/** @param {any} python @param {(packed: Uint8Array) => BodyInit} unpack */
async function session(python, unpack) {
  const { Worker } = python.pyimport("aplab.app.hosts.site.worker");
  answers["highs.wasm"] = asSent("highs").then((packed) => new Response(unpack(packed), AS_WASM));
  const highs = await (await imported("highs-glue")).default({ locateFile: String });
  const [course, bokeh] = await Promise.all([bytes("course"), asSent("bokeh")]);
  /** @type {(program: any, seconds: number) => unknown} */
  const withHighs = (program, seconds) => solve(highs, program.toJs(), seconds);
  return Worker(python.toPy(course), python.toPy(bokeh), withHighs);
}

/** @returns {Promise<string>} The lock's name. */
function lockForLife() {
  const name = `aplab ${Math.random()}`;
  return new Promise((resolve, reject) => {
    navigator.locks.request(name, () => new Promise(() => resolve(name))).catch(reject);
  });
}

function askForTurn() {
  if (!isTurnDue) turns.port2.postMessage(null);
  isTurnDue = true;
}

turns.port1.onmessage = () => {
  isTurnDue = false;
  const update = host.work();
  if (update) postMessage(update);
  if (host.is_busy) askForTurn();
  else postMessage(null);
};

addEventListener("message", ({ data }) => {
  if (typeof data !== "string") return file(data.name).deliver(data.blob);
  host.handle(data);
  askForTurn();
});

addEventListener("unhandledrejection", ({ reason }) => postMessage({ failure: String(reason) }));

start();

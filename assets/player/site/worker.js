// Runs hosts/site/worker.py under Pyodide. The page sends it the site's files, and then messages.

import { solve } from "./highs.js";

const INSTALL = `
import io, lzma, site, zipfile
zipfile.ZipFile(io.BytesIO(lzma.decompress(archive))).extractall(site.getsitepackages()[0])
`;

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
async function unpacked(name, type = "") {
  const stream = (await file(name).blob).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

/** @param {string} name */
async function bytes(name) {
  return new Uint8Array(await (await unpacked(name)).arrayBuffer());
}

/** @param {string} name */
async function imported(name) {
  return import(URL.createObjectURL(new Blob([await bytes(name)], { type: "text/javascript" })));
}

/** @param {string} name */
async function asSent(name) {
  return new Uint8Array(await (await file(name).blob).arrayBuffer());
}

async function start() {
  // What Pyodide and HiGHS fetch comes from the page, so nothing in here reaches the network.
  /** @type {Record<string, Promise<Response>>} */
  const answers = {
    "pyodide.asm.wasm": unpacked("python", "application/wasm"),
    "python_stdlib.zip": unpacked("standard"),
    "pyodide-lock.json": unpacked("lock"),
    "highs.wasm": unpacked("highs", "application/wasm"),
  };
  self.fetch = (url) => answers[String(url).replace(/.*\//, "")];
  const solver = imported("highs-glue").then((module) => module.default({ locateFile: String }));
  const [{ loadPyodide }, glue] = await Promise.all(["loader", "glue"].map(imported));
  const python = await loadPyodide({ indexURL: "file:///", createPyodideModule: glue.default });
  for (const name of ["libraries", "aplab"]) {
    python.runPython(INSTALL, { locals: python.toPy({ archive: await asSent(name) }) });
  }
  const { Worker } = python.pyimport("aplab.app.hosts.site.worker");
  const [course, bokeh, highs] = await Promise.all([bytes("course"), asSent("bokeh"), solver]);
  /** @type {(program: any, seconds: number) => unknown} */
  const withHighs = (program, seconds) => solve(highs, program.toJs(), seconds);
  host = Worker(python.toPy(course), python.toPy(bokeh), withHighs);
  postMessage({ lock: await lockForLife().catch(() => "") });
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

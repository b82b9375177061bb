// The page's end of one worker, from its start to its death.

/** @param {"session" | "sandbox"} name @param {string} script @param {SiteFiles} files @param {PythonListeners} listeners */
export function startPython(name, script, files, { onLoaded, onLive, onUpdate, onIdle, onDeath }) {
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(address, { type: "module", name });
  let isDead = false;

  /** @param {string} reason */
  function die(reason) {
    if (isDead) return;
    isDead = true;
    worker.terminate();
    onDeath(reason);
  }

  worker.onerror = (event) => {
    event.preventDefault();
    die(event.message ?? "");
  };
  worker.onmessage = ({ data }) => {
    if (typeof data === "string") return onUpdate(JSON.parse(data));
    if (data === null) return onIdle?.();
    if ("failure" in data) return die(data.failure);
    // A worker that the browser ends says nothing, but its lock comes free.
    if (data.lock) navigator.locks.request(data.lock, () => die(""));
    onLive();
  };
  for (const [name, file] of Object.entries(files)) file.then((blob) => worker.postMessage({ name, blob }));
  Promise.all(Object.values(files)).then(() => isDead || onLoaded?.());
  return { post: (/** @type {object} */ message) => worker.postMessage(JSON.stringify(message)), stop: die };
}

// Downloads the site's files, and keeps them for the next visit.

const STALLED = 20_000; // ms without a byte

export const SITE_FOLDER = new URL(".", location.href).pathname;

// Plain HTTP and some private windows have no cache. The site then works, but only online.
/** @template T @param {(cache: Cache) => Promise<T>} use */
async function withCache(use) {
  try {
    return await use(await caches.open(`aplab ${SITE_FOLDER}`));
  } catch {
    return undefined;
  }
}

/** @param {Site} site @param {import("./banner.js").Banner} banner @returns {SiteFiles} */
export function loadFiles(site, banner) {
  const sum = (/** @type {number[]} */ sizes) => sizes.reduce((a, b) => a + b, 0);
  const megabytes = (/** @type {number} */ bytes) => Math.round(bytes / 1e6);
  const total = sum(site.files.map(({ size }) => size));
  /** @type {Record<string, number>} */
  const received = {};
  /** @type {Record<string, Blob>} */
  const blobs = {};
  /** @type {Promise<unknown>[]} */
  const saving = [];

  /** @param {SiteFile} file */
  async function load(file) {
    const kept = blobs[file.name] ?? (await withCache(async (cache) => (await cache.match(file.address))?.blob()));
    blobs[file.name] =
      kept ??
      (await downloadFile(file, (bytes) => {
        received[file.name] = bytes;
        const done = sum(Object.values(received));
        banner.say(`Loading Python: ${megabytes(done)} of ${megabytes(total)} MB`, done / total);
      }));
    received[file.name] = file.size;
    if (!kept) saving.push(withCache((cache) => cache.put(file.address, new Response(blobs[file.name]))));
  }

  /** @param {number} number @returns {Promise<void>} */
  async function loadWave(number) {
    const results = await Promise.allSettled(site.files.filter(({ wave }) => wave === number).map(load));
    const failures = results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
    if (!failures.length) return;
    await banner.ask("The download did not finish. Check your connection.", "Try again");
    banner.say("Trying again…");
    if (failures.includes(404)) location.reload(); // the site may have been rebuilt meanwhile
    return loadWave(number);
  }

  /** @type {Promise<void>[]} */
  const waves = [];
  for (const { wave } of site.files) waves[wave] ??= Promise.resolve(waves[wave - 1]).then(() => loadWave(wave));
  Promise.all(waves)
    .then(() => Promise.all(saving))
    .then(() => withCache((cache) => keepForOffline(site, cache)));
  return Object.fromEntries(site.files.map(({ name, wave }) => [name, waves[wave].then(() => blobs[name])]));
}

/** @param {SiteFile} file @param {(bytes: number) => void} report */
async function downloadFile({ address, size }, report) {
  const download = new AbortController();
  const watch = () => setTimeout(() => download.abort(), STALLED);
  let watchdog = watch();
  const response = await fetch(address, { signal: download.signal, cache: "no-store" });
  if (!response.ok || !response.body) throw response.status;
  const reader = response.body.getReader();
  const chunks = [];
  let bytes = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    clearTimeout(watchdog);
    watchdog = watch();
    chunks.push(chunk.value);
    report((bytes += chunk.value.length));
  }
  clearTimeout(watchdog);
  const blob = new Blob(chunks);
  if (bytes !== size || !address.includes(await digest(blob))) throw new Error("cut short or damaged");
  return blob;
}

// A damaged file would stay in the cache. Over plain HTTP there is no digest, but no cache either.
/** @param {Blob} blob */
async function digest(blob) {
  const hash = (await crypto.subtle?.digest("SHA-256", await blob.arrayBuffer())) ?? new ArrayBuffer(0);
  return [...new Uint8Array(hash.slice(0, 8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// The page goes in last and older files go out after it, so the cache always holds one whole build.
/** @param {Site} site @param {Cache} cache */
async function keepForOffline(site, cache) {
  const isThisBuild = async (/** @type {Response | undefined} */ page) => (await page?.text())?.includes(site.build);
  if (!(await isThisBuild(await cache.match(SITE_FOLDER)))) {
    const wanted = site.files.map(({ address }) => new URL(address, location.href).href);
    const present = (await cache.keys()).map(({ url }) => url);
    const page = await fetch(location.pathname, { cache: "no-cache" });
    if (!wanted.every((url) => present.includes(url)) || !(await isThisBuild(page.clone()))) return;
    await cache.put(SITE_FOLDER, new Response(await page.blob(), { headers: { "Content-Type": "text/html" } }));
    await Promise.all(
      present.filter((url) => url.endsWith(".bin") && !wanted.includes(url)).map((url) => cache.delete(url)),
    );
  }
  await navigator.serviceWorker.register("offline.js");
}

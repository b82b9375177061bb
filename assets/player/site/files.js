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

// One after another, so that the first are in use while the last are still coming.
/** @param {Site} site @param {import("./banner.js").Banner} banner @returns {SiteFiles} */
export function loadFiles(site, banner) {
  const total = Object.values(site.files).reduce((sum, { size }) => sum + size, 0);
  const megabytes = (/** @type {number} */ bytes) => Math.round(bytes / 1e6);
  let done = 0;

  /** @param {SiteFile} file */
  async function load(file) {
    let blob = await withCache(async (cache) => (await cache.match(file.address))?.blob());
    while (!blob) {
      try {
        blob = await downloadFile(file, (bytes) =>
          banner.say(`Loading Python: ${megabytes(done + bytes)} of ${megabytes(total)} MB`, (done + bytes) / total),
        );
        saved.push(withCache((cache) => cache.put(file.address, new Response(blob))));
      } catch (error) {
        await banner.ask("The download did not finish. Check your connection.", "Try again");
        banner.say("Trying again…");
        if (error === 404) location.reload(); // the site may have been rebuilt meanwhile
      }
    }
    done += file.size;
    return blob;
  }

  /** @type {Promise<unknown>[]} */
  const saved = [];
  /** @type {Promise<any>} */
  let last = Promise.resolve();
  const files = Object.entries(site.files).map(([name, file]) => [name, (last = last.then(() => load(file)))]);
  last.then(async () => {
    await Promise.all(saved);
    await withCache((cache) => keepForOffline(site, cache));
  });
  return Object.fromEntries(files);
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
  if (bytes !== size) throw new Error("cut short");
  return new Blob(chunks);
}

// The page goes in last and older files go out after it, so the cache always holds one whole build.
/** @param {Site} site @param {Cache} cache */
async function keepForOffline(site, cache) {
  const isThisBuild = async (/** @type {Response | undefined} */ page) => (await page?.text())?.includes(site.build);
  if (!(await isThisBuild(await cache.match(SITE_FOLDER)))) {
    const wanted = Object.values(site.files).map(({ address }) => new URL(address, location.href).href);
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

// The service worker. It only stands in for the page when the network fails; files.js fills the cache.

const PATIENCE = 4000; // ms, for a network that is there but does not answer

const folder = new URL(".", location.href).pathname;

addEventListener("fetch", (/** @type {any} */ event) => {
  const { mode, url } = event.request;
  const isPage = mode === "navigate" && [folder, `${folder}index.html`].includes(new URL(url).pathname);
  if (isPage) event.respondWith(page(url));
});

/** @param {string} url */
async function page(url) {
  const fresh = fetch(url, { cache: "no-cache", redirect: "manual" });
  const kept = await caches.match(folder, { cacheName: `aplab ${folder}` });
  if (!kept) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const answer = await Promise.race([fresh, late]).catch(() => null);
  return answer && answer.status < 500 ? answer : kept;
}

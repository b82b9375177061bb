// What this browser keeps between visits.

const MOST_KEPT = 12;

// A browser may refuse storage. The page then works, but remembers nothing.
/** @template T @param {"localStorage" | "sessionStorage"} name @param {(storage: Storage) => T} use */
export function withStorage(name, use) {
  try {
    return use(window[name]);
  } catch {
    return null;
  }
}

// Data too large for a link, under the digest that the link names.
export const keptData = {
  /** @param {string} digest */
  async get(digest) {
    const result = await inKeptData("readonly", (store) => store.get(digest));
    return result?.packed;
  },

  /** @param {{digest: string, packed: string}} record */
  put(record) {
    return inKeptData("readwrite", (store) => {
      store.put({ ...record, saved: Date.now() });
      const digests = store.index("saved").getAllKeys();
      digests.onsuccess = () => digests.result.slice(0, -MOST_KEPT).map((digest) => store.delete(digest));
      return digests;
    });
  },
};

/** @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest} use @returns {Promise<any>} */
function inKeptData(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("aplab-data", 1);
    opening.onupgradeneeded = () =>
      opening.result.createObjectStore("data", { keyPath: "digest" }).createIndex("saved", "saved");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("data", mode);
      const request = use(transaction.objectStore("data"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close(); // waits for the transaction
    };
  });
}

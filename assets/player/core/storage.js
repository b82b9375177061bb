// What this browser keeps between visits. The scope keeps labs on one origin apart.

export class Store {
  /** @param {string} scope */
  constructor(scope) {
    this.scope = scope;
  }

  /** @param {"localStorage" | "sessionStorage"} area @param {string} key */
  read(area, key) {
    try {
      return window[area].getItem(key + this.scope);
    } catch {
      return null;
    }
  }

  // Says whether it could: a browser may refuse storage, or have no room.
  /** @param {"localStorage" | "sessionStorage"} area @param {string} key @param {string} text */
  write(area, key, text) {
    try {
      window[area].setItem(key + this.scope, text);
      return true;
    } catch {
      return false;
    }
  }

  // One transaction on the kept data, which gives the result of the request that `use` returns.
  /** @param {IDBTransactionMode} mode @param {(data: IDBObjectStore) => IDBRequest} use @returns {Promise<any>} */
  transact(mode, use) {
    return new Promise((resolve, reject) => {
      const opening = indexedDB.open(`aplab-data${this.scope}`, 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("data", { keyPath: "digest" });
      opening.onerror = reject;
      opening.onsuccess = () => {
        try {
          const transaction = opening.result.transaction("data", mode);
          const request = use(transaction.objectStore("data"));
          transaction.oncomplete = () => resolve(request.result);
          transaction.onabort = reject;
        } catch (error) {
          reject(error);
        }
        opening.result.close(); // waits for the transaction
      };
    });
  }

  /** @param {string} digest @returns {Promise<string | null>} */
  async packed(digest) {
    const found = await this.transact("readonly", (data) => data.get(digest)).catch(() => null);
    return found?.packed ?? null;
  }
}

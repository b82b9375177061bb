// Keeps what Python hands over for a later visit: the visitor's data sets, and this tab's history.

const RECORDS = "own/";
const MOST_CONTENTS = 120; // of one data set: its present form, and earlier ones for Undo
const REMEMBERED = ["history", "explore"];
const NOT_KEPT =
  "This browser cannot keep these data, so reloading the page would lose them. Save a scenario file under Share.";

/** @typedef {{digest: string, text: string, version: string, contents: string[]}} KeptRecord */

/** @param {import("../core/lab.js").Lab} lab */
export function keeping(lab) {
  const { store } = lab;
  const report = () => lab.command("refuse", { reason: NOT_KEPT });
  const records = (/** @type {IDBObjectStore} */ data) => data.getAll(IDBKeyRange.bound(RECORDS, `${RECORDS}\uffff`));

  // Replaces or removes a record, and deletes the data that only it was holding.
  /** @param {string} own @param {(old?: KeptRecord) => KeptRecord | undefined} change */
  function update(own, change) {
    return store.transact("readwrite", (data) => {
      const request = records(data);
      request.onsuccess = () => {
        const all = /** @type {KeptRecord[]} */ (request.result);
        const old = all.find(({ digest }) => digest === RECORDS + own);
        const record = change(old);
        if (record) data.put(record);
        else data.delete(RECORDS + own);
        const held = new Set([record, ...all.filter((each) => each !== old)].flatMap((each) => each?.contents));
        for (const digest of old?.contents ?? []) if (!held.has(digest)) data.delete(digest);
      };
      return request;
    });
  }

  lab.stored.own = async () => {
    /** @type {KeptRecord[]} */
    const all = await store.transact("readonly", records).catch(() => []);
    return JSON.stringify(all.map(({ text }) => text));
  };

  lab.on("keep", (content) => store.transact("readwrite", (data) => data.put(content)).catch(report));
  lab.on("forget", (own) => update(own, () => undefined).catch(() => {}));

  lab.on("keep-record", ({ own, text, version, base, contents }) => {
    const isEdit = version !== base;
    update(own, (old) => {
      if (base && old?.version !== base && old?.version !== version) {
        // Another tab has changed or deleted it meanwhile. Neither tab's work may be lost.
        if (isEdit) lab.command("keep_apart", { own });
        return old;
      }
      const all = new Set([...contents, ...(old?.contents ?? [])]);
      return { digest: RECORDS + own, text, version, contents: [...all].slice(0, MOST_CONTENTS) };
    }).catch(() => isEdit && report());
  });

  lab.on("fetch", ({ keys, do: name, arguments: args }) => {
    const found = Promise.all(keys.map(async (/** @type {string} */ key) => [key, await store.packed(key)]));
    lab.command(
      name,
      args,
      found.then((entries) => ({ kept: Object.fromEntries(entries) })),
    );
  });

  for (const name of lab.ownsPage ? REMEMBERED : []) {
    lab.stored[name] = () => store.read("sessionStorage", `aplab.${name}`);
    lab.on(`remember-${name}`, (text) => store.write("sessionStorage", `aplab.${name}`, text));
  }
}

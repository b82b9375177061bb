// Steps, selects, loads a file, runs it and asks for the optimum. Resolves to what was seen.
(async () => {
  const errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));

  function find(selector, root = document) {
    const hosts = [...root.querySelectorAll("*")].filter((element) => element.shadowRoot);
    return root.querySelector(selector) ?? hosts.map((host) => find(selector, host.shadowRoot)).find(Boolean);
  }

  async function shown(selector, text = "") {
    for (let tries = 0; tries < 1200; tries++) {
      const element = find(".lab:not(.empty, .asking, .waiting)") && find(selector);
      if (element?.textContent.includes(text)) return element;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    throw new Error(`${selector} never said “${text}”: ${errors} ${document.body.innerText}`);
  }

  async function change(selector, values) {
    Object.assign(await shown(selector), values).dispatchEvent(new Event("change", { bubbles: true }));
  }

  (await shown("[data-act=step]")).click();
  await change("#point", { value: "9" });
  const why = (await shown("#panel", "r(J,")).textContent;

  (await shown("#tab-data")).click();
  const chosen = new DataTransfer();
  chosen.items.add(new File(["x,y\n0,0\n1,0.5\n3,0\n17,4\n18,5.5\n20,5\n"], "mine.csv"));
  await change("input[data-do=upload]", { files: chosen.files });
  await shown(".menu", "mine.csv");
  (await shown("[data-act=end]")).click();
  const status = (await shown(".status", "Converged")).textContent;
  const points = Bokeh.documents.at(-1).get_model_by_name("points").get_length();

  (await shown("#tab-explore")).click();
  (await shown("[data-do=explore][data-with*=run]")).click();
  (await shown("[data-do=explore][data-with*=beat]")).click();
  await shown("#panel", "proved by an exact solver");
  const optimum = find(".tally tr:nth-child(2) td:last-child").textContent;
  return JSON.stringify({ errors, why, status, points, optimum });
})();

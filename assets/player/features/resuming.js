// The address brings back the view after a reload. This brings back how it was being used.

const KEY = "aplab.resume";
const TYPED = "form[data-do] :is(input, textarea, select)";

/** @param {import("../core/lab.js").Lab} lab */
export function resuming(lab) {
  if (!lab.ownsPage) return;
  const { player, store } = lab;
  const card = () => lab.find(".lesson")?.dataset.step ?? "";
  let left = JSON.parse(store.read("sessionStorage", KEY) ?? "null");

  addEventListener("pagehide", () => {
    if (left) return; // it has not been brought back yet
    const typed = [...lab.findAll(TYPED)].map(({ name, value }) => [name, value]);
    const [presenting, playing] = [lab.root.matches(".presenting"), player.playing && !lab.isConnected];
    const now = { playing, speed: player.speed, slow: player.slow, presenting, typed, card: card() };
    store.write("sessionStorage", KEY, JSON.stringify(now));
  });

  if (left?.presenting) lab.find("[data-act=presenter]").click();
  lab.on("update", ({ frames }) => {
    if (!left || !frames) return;
    const { playing, speed, slow, typed } = left;
    const values = new Map(left.card === card() ? typed : []);
    left = null;
    lab.find("#speed").value = player.speed = speed;
    if (slow !== player.slow) lab.find("[data-act=slow]").click();
    for (const field of lab.findAll(TYPED)) {
      field.value = values.get(field.name) || field.value;
      if (field.value) field.closest("details")?.setAttribute("open", "");
    }
    if (playing) player.togglePlay();
  });
}

// The Share dialog, the clipboard, and pictures for slides.

import { download } from "../core/bytes.js";

const SHARPNESS = 3; // a PNG's pixels for each of the SVG's

/** @param {import("../core/lab.js").Lab} lab */
export function share(lab) {
  lab.actions.share = () => {
    lab.player.put(lab.player.place); // pauses, so that the link is of what is on screen
    lab.command("share", { address: location.href.split("#")[0] });
  };

  lab.on("share", (html) => {
    const dialog = lab.find("#share");
    lab.slots.fill({ "share-dialog": html });
    dialog.onchange = () => dialog.close(); // a file was chosen
    if (!dialog.open) dialog.showModal();
  });

  lab.actions.copy = async (button) => {
    const label = button.textContent;
    const field = document.createElement("textarea");
    field.value = button.dataset.text ?? /** @type {HTMLInputElement} */ (button.previousElementSibling).value;
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      // Over plain HTTP there is only the old way.
      button.after(field);
      field.select();
      button.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
      field.remove();
    }
    if (label !== button.textContent) setTimeout(() => (button.textContent = label), 2000);
  };

  lab.actions.picture = ({ dataset }) => lab.command("save_picture", { kind: dataset.kind, preview: !!lab.preview });

  lab.on("picture", async ({ filename, svg }) => {
    if (filename.endsWith(".svg")) return download(filename, new Blob([svg]));
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    await image.decode();
    const [width, height] = [SHARPNESS * image.width, SHARPNESS * image.height];
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
    canvas.toBlob((blob) => blob && download(filename, blob));
  });
}

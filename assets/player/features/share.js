// The Share dialog.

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
    const field = /** @type {HTMLInputElement} */ (button.previousElementSibling);
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      // Over plain HTTP there is only the old way.
      button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  };
}

// Says so where a browser is too old, which would otherwise show a blank page.

/** @param {HTMLElement} container */
export function isSupported(container) {
  const hasAll = "DecompressionStream" in window && CSS.supports("selector(:has(a))") && CSS.supports("height: 1dvh");
  if (!hasAll) {
    container.innerHTML = `<p role="alert" style="margin: 20vh 1em; text-align: center; font: 20px system-ui, sans-serif">
      This browser is too old for Affinity Lab. It needs Chrome or Edge 108, Firefox 121 or Safari 16.4, or later.</p>`;
  }
  return hasAll;
}

// Puts the HTML that Python sent into named slots, touching only what differs, so that focus,
// scroll position and half-made clicks survive.

export class Slots {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.html = new Map();
    this.applied = new WeakMap();
    this.parser = document.createElement("template");
  }

  /** @param {SlotTexts} changes */
  fill(changes) {
    for (const [name, html] of Object.entries(changes)) this.html.set(name, html);
    this.fillWithin(this.root);
  }

  /** @param {Element} parent */
  fillWithin(parent) {
    for (const slot of parent.querySelectorAll("[data-slot]")) {
      const html = this.html.get(slot.getAttribute("data-slot"));
      if (html === undefined || this.applied.get(slot) === html || !this.root.contains(slot)) continue;
      this.applied.set(slot, html);
      this.parser.innerHTML = html;
      morphChildren(slot, this.parser.content);
      this.fillWithin(slot);
    }
  }
}

/** @param {Element} parent @param {Node} model */
function morphChildren(parent, model) {
  const present = [...parent.childNodes];
  const wanted = [...model.childNodes];
  for (const node of present.slice(wanted.length)) node.remove();
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) parent.append(node);
    else if (identity(old) !== identity(node)) old.replaceWith(node);
    else if (!(old instanceof Element && node instanceof Element)) old.nodeValue = node.nodeValue;
    else if (!old.isEqualNode(node)) morphElement(old, node);
  });
}

/** @param {Node} node */
function identity(node) {
  const marks = node instanceof Element ? ["id", "type", "data-slot"].map((name) => node.getAttribute(name)) : [];
  return [node.nodeName, ...marks].join();
}

/** @param {Element} element @param {Element} model */
function morphElement(element, model) {
  for (const name of element.getAttributeNames()) {
    const isBrowsers = name === "open" || (name === "style" && element.hasAttribute("data-cursor"));
    if (!model.hasAttribute(name) && !isBrowsers) element.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  if (!element.hasAttribute("data-slot")) morphChildren(element, model);
}

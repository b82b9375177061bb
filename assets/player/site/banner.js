// Says how far the loading has got, and what went wrong.

export class Banner {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.words = element.children[0];
    this.bar = element.children[1];
    this.buttons = element.children[2];
  }

  /** @param {string} text @param {number} [share] How much is done, if that is known. */
  say(text, share) {
    this.element.hidden = false;
    if (this.words.textContent !== text) this.words.textContent = text;
    Object.assign(this.bar, { hidden: share === undefined, value: share ?? 0 });
    this.buttons.replaceChildren();
  }

  // Resolves to the label of the button that was pressed.
  /** @param {string} text @param {string[]} labels @returns {Promise<string>} */
  ask(text, ...labels) {
    this.say(text);
    return new Promise((resolve) => {
      for (const label of labels) {
        const onclick = () => resolve(label);
        this.buttons.append(Object.assign(document.createElement("button"), { textContent: label, onclick }));
      }
    });
  }

  // A command is waiting for Python.
  owe() {
    this.element.classList.add("owing");
  }

  hide() {
    this.element.hidden = true;
    this.element.classList.remove("owing");
  }
}

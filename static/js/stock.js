// Searching a list, and the small helps on the stock pages.

import { unsentByBranch } from "./counting-store.js";
import { gettext, ngettext } from "./language.js";

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

customElements.define("restock-finder", class extends HTMLElement {
  connectedCallback() {
    this.querySelector("[type=search]")?.addEventListener("input", ({ target }) => this.narrow(target.value));
  }

  narrow(text) {
    const words = fold(text).split(/\s+/);
    const rows = [...this.querySelectorAll("[data-name]")];
    for (const row of rows) row.classList.toggle("filtered", !words.every((word) => fold(row.dataset.name).includes(word)));
    this.querySelector("[data-nothing-found]").hidden = rows.some((row) => !row.matches(".filtered"));
  }
});

// Only a branch's own count sheet sends its figures, so other pages say that some are still on this phone.
customElements.define("restock-unsent", class extends HTMLElement {
  connectedCallback() {
    for (const [branch, { name, count }] of unsentByBranch()) {
      const here = branch === document.body.dataset.branch;
      if (here && !this.dataset.sheet) continue;
      const line = this.appendChild(document.createElement("p"));
      line.textContent = ngettext("This phone has not sent %(count)s figure counted at %(name)s.", "This phone has not sent %(count)s figures counted at %(name)s.", count, { name });
      const link = () => Object.assign(document.createElement("a"), { href: this.dataset.sheet, textContent: gettext("Open the count") });
      line.append(" ", here ? link() : gettext("Switch to that branch and open its count."));
      this.hidden = false;
    }
  }
});

// A quantity of waste is tapped or typed, whichever came last.
document.querySelector("[data-waste]")?.addEventListener("input", ({ target, currentTarget: form }) => {
  if (target.name === "tapped") form.elements.typed.value = "";
  if (target.name === "typed") for (const choice of form.querySelectorAll("[name=tapped]")) choice.checked = false;
});

document.querySelector("[data-print]")?.addEventListener("click", () => print());

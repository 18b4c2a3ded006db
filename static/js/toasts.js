// Good news leaves by itself. A warning or an error stays until it is dismissed.

const LINGER_MS = 6000;

customElements.define("restock-toast", class extends HTMLElement {
  connectedCallback() {
    this.querySelector("button").addEventListener("click", () => this.remove());
    if (!this.matches(".warning, .error")) setTimeout(() => this.remove(), LINGER_MS);
  }
});

export function toast({ level, text }) {
  const shelf = document.getElementById("toasts");
  for (const shown of [...shelf.children]) {
    if (shown.querySelector("p").textContent === text) shown.remove();
  }
  const element = document.getElementById("blank-toast").content.firstElementChild.cloneNode(true);
  element.className = `toast ${level}`;
  element.querySelector("p").textContent = text;
  shelf.append(element);
}

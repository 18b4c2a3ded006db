// Good news leaves by itself, or makes way for the next. A warning or an error stays until it is dismissed.

const LINGER_MS = 6000;
const STAYS = ".warning, .error";

customElements.define("restock-toast", class extends HTMLElement {
  connectedCallback() {
    this.querySelector("button").addEventListener("click", () => this.remove());
    if (!this.matches(STAYS)) setTimeout(() => this.remove(), LINGER_MS);
  }
});

export function toast(...messages) {
  if (!messages.length) return;
  const shelf = document.getElementById("toasts");
  for (const shown of [...shelf.children]) {
    const repeated = messages.some(({ text }) => text === shown.querySelector("p").textContent);
    if (repeated || !shown.matches(STAYS)) shown.remove();
  }
  for (const { level, text } of messages) {
    const element = document.getElementById("blank-toast").content.firstElementChild.cloneNode(true);
    element.className = `toast ${level}`;
    element.querySelector("p").textContent = text;
    shelf.append(element);
  }
}

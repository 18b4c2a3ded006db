// Receiving a delivery, rows of items, and copying an order's text.

import { figure as inFigures, gettext, ngettext } from "./language.js";
import { toast } from "./toasts.js";

const figure = (text) => Number(text.replace(",", "."));

// One line of a delivery. It says how it differs from the order, and asks about the rest only when some is missing.
customElements.define("restock-arrival", class extends HTMLElement {
  connectedCallback() {
    this.addEventListener("input", () => this.review());
    this.review();
  }

  typed(name) {
    return this.querySelector(`[name$="-${name}"]:not([type=radio]), [name$="-${name}"]:checked`)?.value.trim() ?? "";
  }

  verdict(came, refused, expected) {
    if (this.typed("item")) return gettext("Substitute");
    if (refused) return gettext("%(packs)s refused", { packs: inFigures(refused) });
    if ("later" in this.dataset) return came ? gettext("Came early") : "";
    if (came < expected) return gettext("%(packs)s short", { packs: inFigures(Number((expected - came).toFixed(3))) });
    if (came !== expected) return gettext("Changed");
    const others = {
      pack_size: gettext("New pack"),
      pack_price: gettext("New price"),
      unit_price: gettext("Priced by weight"),
      total: gettext("Priced by weight"),
      use_by: gettext("Short-dated"),
      billed_packs: gettext("Billed differently"),
    };
    return Object.entries(others).find(([name]) => this.typed(name))?.[1] ?? (this.typed("weight") && gettext("Weighed"));
  }

  review() {
    const [came, refused, expected] = [this.typed("packs"), this.typed("refused_packs"), this.dataset.expected].map(figure);
    const verdict = this.verdict(came, refused, expected);
    const badge = this.querySelector("[data-verdict]");
    badge.textContent = verdict || badge.dataset.usual;
    badge.classList.toggle("warning", Boolean(verdict));
    badge.classList.toggle("good", !verdict && !("later" in this.dataset));
    this.querySelector("[data-rest]").hidden = !(came - refused < expected);
    this.querySelector("[data-rest-when]").hidden = this.typed("rest") !== "yes";
  }
});

const save = document.querySelector("[data-save]");
if (save) {
  const label = () => {
    const extras = [...save.form.querySelectorAll("restock-items select")].filter(({ value }) => value);
    const count = save.form.querySelectorAll("[data-verdict].warning").length + extras.length;
    save.textContent = count ? ngettext("Receive, with %(count)s exception", "Receive, with %(count)s exceptions", count) : gettext("Receive all as ordered");
  };
  save.form.addEventListener("input", label);
  label();
}

customElements.define("restock-items", class extends HTMLElement {
  connectedCallback() {
    const blank = this.querySelector("template");
    this.querySelector(":scope > button").addEventListener("click", () => {
      const number = this.querySelectorAll("fieldset").length;
      blank.insertAdjacentHTML("beforebegin", blank.innerHTML.replaceAll("row__number__", `row${number}`));
      blank.previousElementSibling.querySelector("select").focus();
    });
  }
});

customElements.define("restock-copy", class extends HTMLElement {
  connectedCallback() {
    this.querySelector("button").addEventListener("click", () => this.copy(this.querySelector("pre")));
  }

  async copy(text) {
    try {
      await navigator.clipboard.writeText(text.textContent);
    } catch {
      // Over plain HTTP, as on a kitchen's own network, there is no clipboard API.
      getSelection().selectAllChildren(text);
      if (!document.execCommand("copy")) return toast({ level: "info", text: gettext("The text is selected. Copy it from there.") });
    }
    toast({ level: "success", text: gettext("Copied. Paste it into your message.") });
  }
});

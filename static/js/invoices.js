// Sending files as soon as they are chosen, and keeping an invoice still under the finger.

import { gettext } from "./language.js";
import { toast } from "./toasts.js";

document.addEventListener("change", ({ target }) => {
  const { form, files } = target;
  if (!form?.matches("[data-sends-files]") || !files?.length) return;
  if (files.length > Number(form.dataset.most)) {
    target.value = "";
    return toast({ level: "error", text: gettext("Choose up to %(most)s files at a time.", form.dataset) });
  }
  const label = form.querySelector("[data-label]");
  label.dataset.label ||= label.textContent;
  label.textContent = gettext("Sending…");
  form.setAttribute("aria-busy", "true");
  form.requestSubmit();
});

// The back button can bring a page back as it was left.
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("[data-sends-files][aria-busy]")) {
    const label = form.querySelector("[data-label]");
    label.textContent = label.dataset.label;
    form.removeAttribute("aria-busy");
    form.reset();
  }
});

// A tap may add a difference above the button, which would move it away from a second tap.
let held = null;
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const event = detail.requestConfig.triggeringEvent;
  const tapped = event?.submitter ?? event?.target;
  held = tapped?.id && tapped.closest("#invoice") ? { id: tapped.id, top: tapped.getBoundingClientRect().top } : null;
});
document.addEventListener("htmx:afterSwap", () => {
  const again = held && document.getElementById(held.id);
  if (again) scrollBy({ top: again.getBoundingClientRect().top - held.top, behavior: "instant" });
  held = null;
});

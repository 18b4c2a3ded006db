// <restock-countdown data-seconds="…"> reads "in 2 h 05 min", then "passed", when it also sends a "passed" event.

import { gettext } from "./language.js";

const SOON_MINUTES = 60;

function words(minutes) {
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return gettext("in %(days)s days", { days: Math.floor(hours / 24) });
  if (hours) return gettext("in %(hours)s h %(minutes)s min", { hours, minutes: String(minutes % 60).padStart(2, "0") });
  return minutes ? gettext("in %(minutes)s min", { minutes }) : gettext("in under a minute");
}

customElements.define("restock-countdown", class extends HTMLElement {
  connectedCallback() {
    this.deadline ??= Date.now() + this.dataset.seconds * 1000;
    this.tick();
  }

  disconnectedCallback() {
    clearTimeout(this.timer);
  }

  tick() {
    const minutes = Math.floor((this.deadline - Date.now()) / 60_000);
    if (minutes >= 0) {
      this.dataset.state = minutes < SOON_MINUTES ? "soon" : "ahead";
      this.textContent = words(minutes);
      this.timer = setTimeout(() => this.tick(), 1000);
      return;
    }
    // Only a deadline that passes in view is announced, or a page that refreshes on the event would loop.
    if (this.dataset.state && this.dataset.seconds > 0) this.dispatchEvent(new Event("passed", { bubbles: true }));
    this.dataset.state = "passed";
    this.textContent = gettext("passed");
  }
});

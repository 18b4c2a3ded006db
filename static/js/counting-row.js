// One line of the count sheet: its box, the units to tap, its note and any question about it.

import { decimalMark, figure as inFigures, gettext } from "./language.js";

const TERM = /^(\d+(?:[.,]\d+)?) ?(.*)$/;
// As the server will ask: three digits after the other mark may be thousands.
const IN_DOUBT = new RegExp(`\\b[1-9]\\d{0,2}[${decimalMark === "," ? "." : ","}]\\d{3}\\b`);

export class Row {
  /** The key of the figure that this line last showed, which is all that its typist can have seen. */
  shown = null;
  #asking = "";

  constructor(element, measures) {
    this.element = element;
    this.place = element.dataset.place;
    [this.area, this.ingredient] = this.place.split("-");
    this.measures = new Map(measures[this.ingredient]);
    this.box = element.querySelector("input");
  }

  draw(figure, unsent, recorded) {
    const typing = document.activeElement === this.box;
    const latest = figure ?? recorded;
    // While the cursor is here a colleague's figure stays out of the box, so it does not count as seen.
    if (!typing || this.box.value.trim() === (figure?.text ?? "")) this.shown = unsent ? this.shown : latest?.key;
    if (!typing) this.box.value = (unsent ?? figure)?.text ?? "";

    const clash = unsent?.clashed && latest;
    const doubt = clash ? "clash" : !unsent && figure?.doubt;
    const question = clash && (figure
      ? gettext("%(author)s also counted this, at %(time)s: “%(text)s”.", clash)
      : gettext("%(author)s also counted this, at %(time)s: “%(text)s”. That has been recorded.", clash));
    this.#ask(doubt, question || figure?.question);
    this.element.dataset.state = doubt ? "asked" : unsent ? "waiting" : figure ? "saved" : "";

    let note = [recorded && gettext("Recorded: %(text)s (%(author)s, %(time)s)", recorded)];
    if (unsent) note = [this.#roughTotal(unsent.text), clash ? gettext("Not saved yet") : gettext("Waiting on this phone")];
    else if (figure) note = [figure.amount, gettext("Saved by %(author)s, %(time)s", figure), figure.doubt ? "" : figure.whole];
    this.element.querySelector("[data-note]").textContent = note.filter(Boolean).join(" · ");
  }

  offerUnits() {
    const units = Object.assign(document.createElement("div"), { className: "measures" });
    for (const name of [...this.measures.keys(), ""]) {
      const button = Object.assign(document.createElement("button"), { className: name ? "button" : "button quiet", tabIndex: -1 });
      button.dataset.measure = name;
      button.textContent = name || gettext("Other unit");
      units.append(button);
    }
    this.box.after(units);
  }

  withdrawUnits() {
    this.element.querySelector(".measures")?.remove();
  }

  /** Puts the unit after the last number, in place of any that it had. With no name, it brings up the letters. */
  addUnit(name) {
    if (!name) {
      this.box.inputMode = "text";
      this.box.blur();
      this.box.focus();
      return false;
    }
    const [, numbers] = this.box.value.match(/^(.*\d)\D*$/) ?? [];
    if (numbers) this.box.value = `${numbers} ${name}, `;
    this.box.scrollLeft = this.box.scrollWidth;
    return Boolean(numbers);
  }

  // With no signal, figures in the units offered can still be added up. The server's reading is the one that counts.
  #roughTotal(text) {
    const terms = text.split(", ").map((term) => term.match(TERM));
    const size = (unit) => (unit || terms.length > 1 ? this.measures.get(unit) : 1);
    const total = terms.reduce((sum, term) => sum + (term ? term[1].replace(",", ".") * size(term[2]) : NaN), 0);
    return Number.isNaN(total) || IN_DOUBT.test(text) ? "" : `${inFigures(Number(total.toFixed(3)))} ${this.element.dataset.unit}`;
  }

  #ask(doubt, question) {
    const asking = doubt ? doubt + question : "";
    if (asking === this.#asking) return;
    this.#asking = asking;
    this.element.querySelector(".callout")?.remove();
    if (!doubt) return;
    const callout = document.getElementById(`ask-${doubt}`).content.firstElementChild.cloneNode(true);
    callout.querySelector("p").textContent = question;
    this.element.append(callout);
  }
}

// The count sheet: typing, answering its questions, progress, and saying what is saved.

import { Row } from "./counting-row.js";
import { isDurable, storeOf } from "./counting-store.js";
import { Exchange, csrfToken, newKey, post, refusal } from "./counting-sync.js";
import { gettext, ngettext } from "./language.js";
import "./stock.js";
import { toast } from "./toasts.js";

const POLL_MS = 5000;
const STILL_TYPING_MS = 4000;

const root = document.getElementById("sheet");
const bar = root.querySelector("form.sticky");
const { measures, ...opening } = JSON.parse(document.getElementById("opening").text);
const rows = [...root.querySelectorAll("[data-place]")].map((element) => new Row(element, measures));
const store = storeOf(document.body.dataset.branch, root.dataset.branchName);
const exchange = new Exchange({ url: root.dataset.sync, store, opening, onChange: draw, onUnwanted });

const rowOf = (target) => rows.find(({ element }) => element.contains(target));

function onUnwanted(place, { text }) {
  const name = rows.find((row) => row.place === place)?.box.labels[0].textContent ?? gettext("an item");
  toast({ level: "warning", text: gettext("“%(text)s” was not saved: %(name)s is no longer counted in that place. Reload the sheet.", { text, name }) });
}

// Drawing

function draw() {
  const [{ figures, recorded }, unsent] = [exchange.sheet, store.unsent()];
  for (const row of rows) row.draw(figures[row.place], unsent.get(row.place), recorded[row.place]);
  const progress = (some) => `${some.filter(({ place }) => (unsent.get(place) ?? figures[place])?.text).length}/${some.length}`;
  for (const tab of root.querySelectorAll(".tabs a")) tab.querySelector("small").textContent = progress(rows.filter(within(tab.hash)));
  for (const section of root.querySelectorAll("[data-area]")) {
    const people = rows.filter(({ area }) => area === section.dataset.area).map(({ place }) => figures[place]?.author);
    section.querySelector("[data-counters]").textContent = [...new Set(people)].filter(Boolean).join(", ");
  }
  drawBar(unsent);
}

function drawBar(unsent) {
  const saved = Object.keys(exchange.sheet.figures).filter((place) => !unsent.has(place)).length;
  const asked = rows.filter(({ element }) => element.dataset.state === "asked");
  const { ready } = exchange.sheet;
  const advice = {
    offline: isDurable() ? gettext("No signal. Go on counting: nothing is lost.") : gettext("No signal. Go on counting, but keep this page open."),
    "signed-out": gettext("You are signed out. Nothing is lost."),
    refused: exchange.reason,
    "": asked.length ? "" : ngettext("%(count)s item ready to record", "%(count)s items ready to record", ready),
  }[exchange.trouble];
  const waiting = unsent.size;
  say("[data-saving]", waiting
    ? ngettext("%(count)s saved, %(waiting)s waiting on this phone", "%(count)s saved, %(waiting)s waiting on this phone", saved, { waiting })
    : ngettext("%(count)s saved, none waiting", "%(count)s saved, none waiting", saved));
  say("[data-advice]", advice);
  say("[data-questions]", ngettext("%(count)s question to answer", "%(count)s questions to answer", asked.length));
  Object.assign(bar.querySelector("[data-questions]"), {
    href: `#items=${asked.map(({ ingredient }) => ingredient)}`,
    hidden: Boolean(exchange.trouble) || !asked.length,
  });
  bar.querySelector("[data-sign-in]").hidden = exchange.trouble !== "signed-out";
  bar.classList.toggle("warning", Boolean(exchange.trouble));
}

// A screen reader repeats whatever is written to the status, changed or not.
function say(selector, text) {
  const element = bar.querySelector(selector);
  if (element.textContent !== text) element.textContent = text;
}

// The address names what is shown: #area=3 or #items=4,5.
function within(hash) {
  const [kind, ids] = hash.slice(1).split("=");
  return (row) => !ids || ids.split(",").includes(kind === "area" ? row.area : row.ingredient);
}

function showPart() {
  const wanted = within(location.hash);
  root.querySelector("[type=search]").value = "";
  root.narrow("");
  for (const row of rows) row.element.classList.toggle("elsewhere-on-sheet", !wanted(row));
  for (const tab of root.querySelectorAll(".tabs a")) tab.ariaCurrent = tab.hash === (location.hash || "#all") ? "page" : null;
}

// Typing

function remember(row) {
  row.shown = exchange.type(row.place, row.box.value.replace(/[\s,]+$/, "").trim(), row.shown).key;
}

function keep(row) {
  remember(row);
  draw();
}

root.addEventListener("input", ({ target }) => target.matches(".place > input") && keep(rowOf(target)));

root.addEventListener("focusin", ({ target }) => {
  if (!target.matches(".place > input")) return;
  for (const row of rows) row.withdrawUnits();
  rowOf(target).offerUnits();
});

root.addEventListener("focusout", ({ target }) => target.matches(".place > input") && store.unsent().size && exchange.sync());

root.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".place > input")) return;
  const next = rows.slice(rows.indexOf(rowOf(event.target)) + 1).find(({ box }) => box.offsetParent);
  if (next) next.box.focus();
  else event.target.blur();
});

// Tapping a unit must leave the keyboard up.
root.addEventListener("mousedown", (event) => event.target.matches("[data-measure]") && event.preventDefault());

root.addEventListener("click", ({ target }) => {
  const row = rowOf(target);
  if (target.matches("[data-measure]")) {
    if (row.addUnit(target.dataset.measure)) keep(row);
    row.box.focus();
  } else if (target.matches("[data-answer]")) {
    answer(row, target.dataset.answer);
  }
});

// Questions

function answer(row, choice) {
  const { figures, recorded } = exchange.sheet;
  const [theirs, mine] = [figures[row.place] ?? recorded[row.place], store.unsent().get(row.place)];
  const replace = (text, more) => exchange.type(row.place, text, theirs.key, more);
  if (choice === "theirs") store.drop(row.place);
  if (choice === "mine") replace(mine.text, { typedAt: mine.typedAt });
  if (choice === "both") replace([theirs.text, mine.text].filter(Boolean).join(" + "), { typedAt: mine.typedAt });
  if (["mine", "both"].includes(choice) && !figures[row.place]) reopenOtherPlaces(row, mine.typedAt);
  if (choice === "confirm") replace(theirs.text, { confirmed: true });
  if (choice === "retype") replace("");
  draw();
  if (choice === "retype") row.box.focus();
  exchange.sync();
}

// An item is recorded as the sum of all its places, so changing one recorded figure needs the others again.
function reopenOtherPlaces({ ingredient }, typedAt) {
  const [{ figures, recorded }, unsent] = [exchange.sheet, store.unsent()];
  for (const { place } of rows.filter((row) => row.ingredient === ingredient)) {
    const kept = !figures[place] && !unsent.has(place) && recorded[place];
    if (kept) exchange.type(place, kept.text, kept.key, { typedAt, confirmed: true });
  }
}

async function defineUnit(row, form) {
  const body = new URLSearchParams({ name: exchange.sheet.figures[row.place].unit, quantity: form.elements.quantity.value });
  const response = await post(root.dataset.define.replace("/0/", `/${row.place.split("-")[1]}/`), body).catch(() => null);
  if (!response?.ok) toast({ level: "error", text: (response && refusal(response)) ?? gettext("That was not saved. Try again when there is a signal.") });
  exchange.sync();
}

async function finish() {
  await exchange.sync();
  if (exchange.trouble) return toast({ level: "info", text: gettext("The count cannot be finished until ReStock is reached. Your figures are kept.") });
  if (store.unsent().size) {
    location.hash = `items=${[...store.unsent().keys()].map((place) => place.split("-")[1])}`;
    return toast({ level: "info", text: gettext("Settle these first, then finish.") });
  }
  // The page may be an old copy, or older than the login.
  bar.elements.csrfmiddlewaretoken.value = csrfToken();
  bar.submit();
}

root.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target === bar) finish();
  else defineUnit(rowOf(event.target), event.target);
});

// Keeping in step

const stillTyping = (place, { typedAt }) => rowOf(document.activeElement)?.place === place && Math.abs(Date.now() - typedAt) < STILL_TYPING_MS;

async function poll() {
  try {
    if (!document.hidden || store.unsent().size) await exchange.sync(stillTyping);
  } finally {
    setTimeout(poll, POLL_MS);
  }
}

addEventListener("pageshow", () => (bar.elements.key.value = newKey()));
addEventListener("hashchange", showPart);
for (const change of ["online", "offline"]) addEventListener(change, () => exchange.sync());
document.addEventListener("visibilitychange", () => exchange.sync());
// On a slow signal the boxes can be typed in before this script arrives, and drawing would empty them.
for (const row of rows) if (row.box.value.trim()) remember(row);
rowOf(document.activeElement)?.offerUnits();
showPart();
draw();
poll();

// Browsers allow a service worker only over HTTPS or on localhost. Without one, a reload needs a signal.
navigator.serviceWorker?.register(root.dataset.worker).then(async () => {
  const [{ active }] = await Promise.all([navigator.serviceWorker.ready, document.fonts.ready]);
  const used = performance.getEntriesByType("resource").map(({ name }) => name);
  active.postMessage([location.pathname, ...used, document.querySelector("use").href.baseVal]);
}, () => {});

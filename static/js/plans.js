// Keeps a page that updates itself from getting in its reader's way.

// A second tap meant for one version must not land on the next.
const LOOK_FIRST_MS = 800;

// htmx wires up what it has swapped in only after this delay, and a tap in between would be lost.
htmx.config.defaultSettleDelay = 0;

const isPoll = ({ requestConfig }) => requestConfig.elt.matches("[data-poll]");
const approveButton = () => document.querySelector("#decide button:not(:has(.spinner))");
const versionOnOffer = () => document.getElementById("decide")?.dataset.version;

let pressing = false;
let acting = 0;
// A poll that was asked before a tap may be answered after it, with the page as it was.
const polls = new Set();
document.addEventListener("pointerdown", () => (pressing = true));
for (const end of ["pointerup", "pointercancel", "contextmenu"]) document.addEventListener(end, () => (pressing = false));

document.addEventListener("htmx:beforeRequest", (event) => {
  if (isPoll(event.detail)) {
    if (document.hidden || acting) return event.preventDefault();
    polls.add(event.detail.xhr);
    event.detail.xhr.addEventListener("loadend", () => polls.delete(event.detail.xhr));
    return;
  }
  polls.clear();
  acting += 1;
  event.detail.xhr.addEventListener("loadend", () => (acting -= 1));
});

// An answer that is dropped here is not lost: the next poll asks the same question.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isPoll(detail) && (pressing || !polls.has(detail.xhr) || !detail.requestConfig.elt.isConnected)) detail.shouldSwap = false;
});

// Until the server has added up a new choice, the button would show the amount of the old one.
document.addEventListener("change", ({ target }) => {
  if (target.name === "early") approveButton()?.setAttribute("disabled", "");
});

let lastOffered = versionOnOffer();
document.addEventListener("htmx:afterSwap", () => {
  const button = approveButton();
  if (!button || versionOnOffer() === lastOffered) return;
  lastOffered = versionOnOffer();
  button.disabled = true;
  setTimeout(() => (button.disabled = false), LOOK_FIRST_MS);
});

const agenda = document.getElementById("agenda");
agenda?.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.verb === "get") return;
  agenda.classList.add("just-changed");
  setTimeout(() => agenda.classList.remove("just-changed"), LOOK_FIRST_MS);
});

// Beside the list, a fold hides nothing that needs the room.
if (matchMedia("(min-width: 1100px)").matches) {
  for (const fold of document.querySelectorAll("[data-open-when-wide]")) fold.open = true;
}

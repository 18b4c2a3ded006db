// What every request from a page carries, and how its outcome is shown.

import { gettext } from "./language.js";
import { toast } from "./toasts.js";

const { branch } = document.body.dataset;
const offline = document.getElementById("offline");
const signedOut = document.getElementById("signed-out");

document.addEventListener("htmx:load", () => document.body.toggleAttribute("data-ready", true), { once: true });

document.addEventListener("htmx:configRequest", ({ detail }) => {
  // The cookie outranks the token in the page, which signing in again in another tab makes stale.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  if (token) {
    detail.headers["X-CSRFToken"] = token;
    detail.formData.delete("csrfmiddlewaretoken");
  }
  detail.headers["X-Branch"] = branch;
});

document.addEventListener("formdata", ({ target, formData }) => {
  if (target.getAttribute("method")?.toLowerCase() === "post") formData.set("_branch", branch);
}, { capture: true });

// "Go" on a phone's keyboard must not press the first button of a form that is half filled in.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-no-enter] input")) return;
  event.preventDefault();
  event.target.blur();
});

// These listen to the request itself: the element that sent it may have been swapped away before the answer comes.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  const writes = requestConfig.verb !== "get";
  xhr.addEventListener("load", () => showAnswer(xhr, writes));
  for (const failure of ["error", "timeout"]) xhr.addEventListener(failure, () => showSilence(writes));
});

function showAnswer(xhr, writes) {
  const toasts = JSON.parse(xhr.getResponseHeader("X-Toasts") ?? "[]");
  // A proxy answers with these when ReStock does not. ReStock's own "busy" comes with a message.
  if ([502, 503, 504].includes(xhr.status) && !toasts.length) return showSilence(writes);
  offline.hidden = true;
  signedOut.hidden = xhr.status !== 401;
  toast(...toasts);
  if (xhr.status === 401) {
    if (writes) toast({ level: "error", text: gettext("That was not saved.") });
  } else if (xhr.status >= 400 && ![409, 422].includes(xhr.status) && !toasts.length) {
    toast({ level: "error", text: gettext("Something went wrong. Reload the page to see where things stand.") });
  }
}

function showSilence(writes) {
  offline.hidden = false;
  if (writes) toast({ level: "error", text: gettext("No answer came, so that may not have been saved. Check, then try again.") });
}

// A refresh must not close what the reader has opened.
let opened = [];
document.addEventListener("htmx:beforeSwap", () => {
  opened = [...document.querySelectorAll("details[id][open]")].map(({ id }) => id);
});
document.addEventListener("htmx:afterSwap", () => {
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
});

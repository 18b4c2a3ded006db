// The one clock for all that shows proposals. A page that is hidden or offline asks for nothing.

const EVERY_MS = 2000;

function look() {
  if (!document.hidden && navigator.onLine) document.body.dispatchEvent(new Event("look-for-proposals"));
}

setInterval(look, EVERY_MS);
document.addEventListener("visibilitychange", look);

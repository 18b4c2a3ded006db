// Keeps a copy of the count sheet and what it loads, so that it opens in a walk-in with no signal.
// The network comes first, so nobody sees an old copy while there is one.

const CACHE = "restock-count";
const SHEET = new URL(registration.scope).pathname;
// A weak signal hangs rather than fails.
const PATIENCE_MS = 4000;

const pathOf = (url) => new URL(url, location).pathname;
const isKept = (url) => pathOf(url) === SHEET || pathOf(url).startsWith("/static/");

async function fetchAndKeep(request, path) {
  const response = await fetch(request);
  // A redirect is the sign-in page, which must not replace the sheet.
  if (response.ok && !response.redirected) await (await caches.open(CACHE)).put(path, response.clone());
  return response;
}

async function answer(request) {
  const path = pathOf(request.url);
  const copy = await caches.match(path, { cacheName: CACHE, ignoreVary: true });
  const fresh = fetchAndKeep(request, path);
  if (!copy) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, copy));
  return Promise.race([fresh.then((response) => (response.status >= 500 ? copy : response), () => copy), late]);
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && isKept(event.request.url)) event.respondWith(answer(event.request));
});

// The first visit loaded before this worker ran, so the page lists what it used.
addEventListener("message", (event) => {
  const keep = async (path) => (await caches.match(path, { cacheName: CACHE, ignoreVary: true })) ?? fetchAndKeep(path, path);
  event.waitUntil(Promise.allSettled(event.data.filter(isKept).map(pathOf).map(keep)));
});

// Shows a plain page in place of the browser's error when ReStock cannot be reached. It keeps no other page, since an
// old Today would be a wrong one. The count sheet has a worker of its own, which outranks this one under its address.

const CACHE = "restock-offline";
const PAGE = "/offline/";
const STYLE = "/static/css/offline.css";

const orKept = (request, path) => fetch(request).catch(() => caches.match(path, { cacheName: CACHE, ignoreVary: true }));

addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll([PAGE, STYLE])).then(() => skipWaiting()));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(orKept(request, PAGE));
  else if (new URL(request.url).pathname === STYLE) event.respondWith(orKept(request, STYLE));
});

// Browsers allow a service worker only over HTTPS or on localhost. A new address makes it fetch its page afresh.
navigator.serviceWorker?.register(`/worker.js?language=${document.documentElement.lang}`).catch(() => {});

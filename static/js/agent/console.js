// The console. Its log is kept for the tab, so a call that was waiting when the manager left goes on when they return.

import { callTool } from "./calls.js";

const KEPT = 10;
const TONES = { approved: "good", rejected: "danger", error: "danger", pending: "info", done: "good" };
const WORDS = { pending: "Waiting for a manager", error: "Error", done: "Done" };

const form = document.getElementById("tool-form");
const log = document.getElementById("calls");
const store = `restock-console-${log.dataset.user}`;
const calls = JSON.parse(sessionStorage.getItem(store) ?? "[]");

form.elements.tool.addEventListener("change", describe);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const call = { name: form.elements.tool.value };
  calls.push(call);
  try {
    run(call, call.name, JSON.parse(form.elements.input.value.trim() || "{}"));
  } catch ({ message }) {
    showReply(call, entryFor(call), { error: `The arguments are not JSON. ${message}` });
  }
  log.firstElementChild.scrollIntoView({ block: "nearest" });
});

describe();
for (const call of calls) {
  if (call.reply.status === "pending") run(call, "wait_for_decision", { proposal_id: call.reply.proposal_id });
  else showReply(call, entryFor(call), call.reply);
}

function describe() {
  const { value, selectedOptions } = form.elements.tool;
  const { example } = selectedOptions[0].dataset;
  Object.assign(form.elements.input, { value: example, rows: Math.max(3, example.split("\n").length) });
  for (const about of form.querySelectorAll("[data-about]")) about.hidden = about.dataset.about !== value;
}

async function run(call, name, input) {
  const entry = entryFor(call);
  const cancel = entry.querySelector("button");
  const controller = new AbortController();
  cancel.addEventListener("click", () => controller.abort());
  const onPending = (reply) => {
    showReply(call, entry, reply);
    cancel.hidden = false;
  };
  const reply = await callTool(name, input, { signal: controller.signal, onPending });
  cancel.hidden = true;
  showReply(call, entry, reply);
  if (name === "show_section" && !reply.error) location.assign(reply.address);
}

function entryFor({ name }) {
  const entry = document.getElementById("blank-call").content.firstElementChild.cloneNode(true);
  entry.querySelector("code").textContent = name;
  log.prepend(entry);
  return entry;
}

function showReply(call, entry, reply) {
  call.reply = reply;
  const state = reply.error ? "error" : (reply.status ?? "done");
  const badge = entry.querySelector(".badge");
  badge.className = `badge ${TONES[state] ?? ""}`;
  badge.textContent = WORDS[state] ?? state[0].toUpperCase() + state.slice(1);
  entry.querySelector("pre").textContent = JSON.stringify(reply, null, 2);
  const answered = calls.filter(({ reply }) => reply);
  const kept = answered.filter(({ reply }, index) => reply.status === "pending" || index >= answered.length - KEPT);
  sessionStorage.setItem(store, JSON.stringify(kept));
}

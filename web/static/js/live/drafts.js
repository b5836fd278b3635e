// Typed text is kept until the server has it. Debrief answers also send themselves.

import { send } from "./connection.js";
import { keep, kept } from "./store.js";
import { fits } from "./trouble.js";

const AUTOSAVE_MS = 700;
const timeouts = {};

function mark(id, state) {
  const box = document.getElementById(id)?.closest("[data-state]");
  if (box) box.dataset.state = state;
}

function schedule(id) {
  mark(id, "saving");
  clearTimeout(timeouts[id]);
  timeouts[id] = setTimeout(autosave, AUTOSAVE_MS, id);
}

// One save per box at a time, since each must name the revision that the last one made.
function autosave(id) {
  const draft = kept.drafts[id];
  if (!draft || kept.outbox.some(({ note }) => note?.answer === id)) return;
  const command = { ...draft.command, text: draft.text, revision: draft.revision };
  if (fits(command)) send(command, { answer: id });
  else mark(id, "refused");
}

export function answerReplied(id, sentText, reply) {
  const draft = kept.drafts[id];
  const field = document.getElementById(id);
  if (!draft) return;
  if (!reply.error) {
    draft.revision = reply.revision;
    if (field) field.dataset.revision = reply.revision;
  }
  if (draft.text !== sentText) return schedule(id);
  mark(id, reply.error ? "refused" : "saved");
  // A refused answer stays in its box. Only one that lost to another tab gives way on a reload.
  if (!reply.error || reply.code === "stale") delete kept.drafts[id];
}

export function clearIfUnchanged(id, sentText) {
  const field = document.getElementById(id);
  if (field?.value !== sentText) return;
  field.value = field.defaultValue;
  delete kept.drafts[id];
}

export function restoreDrafts() {
  for (const [id, { text, command }] of Object.entries(kept.drafts)) {
    const field = document.getElementById(id);
    if (!field || field.value === text) continue;
    field.value = text;
    if (command) mark(id, "saving");
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-draft]")) return;
  const { autosave: command, revision } = target.dataset;
  kept.drafts[target.id] ??= command ? { command: JSON.parse(command), revision: +revision } : {};
  kept.drafts[target.id].text = target.value;
  if (command) schedule(target.id);
  keep();
});

document.addEventListener("click", ({ target }) => {
  const chip = target.closest("[data-insert], [data-fill]");
  if (!chip) return;
  const { insert, into, fill } = chip.dataset;
  for (const [id, text] of Object.entries(fill ? JSON.parse(fill) : { [into]: insert })) {
    const field = document.getElementById(id);
    field.value = fill ? text : `${field.value.trimEnd()} ${text}`.trimStart();
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.focus();
  }
  if (fill) chip.closest("details").open = false;
});

for (const [id, draft] of Object.entries(kept.drafts)) if (draft.command) schedule(id);

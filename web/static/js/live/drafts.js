// Text typed for a move is kept in the tab until the server has it.
import { drafts, keep } from "./store.js";

export function discardDraft(id) {
  const field = document.getElementById(id);
  if (field) field.value = field.defaultValue;
  delete drafts()[id];
}

export function clearIfUnchanged(id, sentText) {
  if ((drafts()[id]?.text ?? document.getElementById(id)?.value) === sentText) discardDraft(id);
}

export function restoreDrafts() {
  for (const [id, { text }] of Object.entries(drafts())) {
    const field = document.getElementById(id);
    if (field && field.value !== text) field.value = text;
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-draft]")) return;
  const label = target.labels[0] ?? document.getElementById(target.getAttribute("aria-labelledby"));
  drafts()[target.id] = { text: target.value, label: label?.innerText };
  if (target.value === target.defaultValue) delete drafts()[target.id];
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
    if (!chip.closest("[data-answer]")) field.focus();
  }
  if (fill && !chip.closest("[data-answer]")) chip.closest("details").open = false;
});

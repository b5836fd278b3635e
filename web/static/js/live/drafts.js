// Text typed for a move is kept in the tab until the server has it.
import { keep, kept } from "./store.js";

export function clearIfUnchanged(id, sentText) {
  const field = document.getElementById(id);
  if (field?.value !== sentText) return;
  field.value = field.defaultValue;
  delete kept.drafts[id];
}

export function restoreDrafts() {
  for (const [id, text] of Object.entries(kept.drafts)) {
    const field = document.getElementById(id);
    if (field && field.value !== text) field.value = text;
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-draft]")) return;
  kept.drafts[target.id] = target.value;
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

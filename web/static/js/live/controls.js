// Turns a press into a command: `data-send` or `data-move` is its JSON, `data-include` adds fields.

import { realChance } from "./chance.js";
import { send } from "./connection.js";
import { clearIfUnchanged } from "./drafts.js";
import { acting, latest } from "./seats.js";
import { isMark, kept } from "./store.js";
import { complain, fits, reassure } from "./trouble.js";

// Long enough that a double tap is one press, even when the first has been answered.
const REST_MS = 450;

function fieldValues(fields) {
  const values = {};
  for (const field of fields) {
    if (field.type === "checkbox") {
      values[field.name] ??= [];
      if (field.checked && !field.closest("label[hidden]")) values[field.name].push(JSON.parse(field.value));
    } else {
      values[field.name] = field.matches("select") ? JSON.parse(field.value) : field.value;
    }
  }
  return values;
}

// In the pad's own words, which on a screen that students may see are only a number and a letter.
function markAsShown(key) {
  return { label: key.closest("details")?.querySelector("summary").textContent, text: key.textContent };
}

async function press(control) {
  const { send: plain, move, include, done } = control.dataset;
  const source = plain ?? move;
  const mark = isMark({ command: JSON.parse(source) }) && markAsShown(control);
  // The same mark can rightly be made twice while offline. Anything else is a repeated press.
  if (!mark && control.matches("button") && kept.outbox.some(({ note }) => note?.source === source)) return;
  const fields = include ? [...document.querySelectorAll(include)] : [];
  let command = { ...JSON.parse(source), ...fieldValues(fields) };
  if ("acting" in control.dataset) command.seat = acting;
  if (move) {
    command = { do: "move", move: { by: acting, context: latest.context, ...command } };
    const thrown = latest.real_dice ? await realChance(control.dataset, acting) : {};
    if (!thrown) return;
    Object.assign(command.move, thrown);
  }
  complain(null);
  if (!fits(command)) return;
  const typed = fields.filter((field) => field.matches("[data-draft]"));
  const fold = control.closest("[data-folds]")?.id;
  const note = { source, fold, done, mark, at: Date.now(), typed: typed.map((f) => [f.id, f.value]) };
  send({ table: latest.table, ...command }, note);
}

export function commandAccepted({ command, note }) {
  for (const [id, text] of note.typed ?? []) clearIfUnchanged(id, text);
  if (note.done) reassure(note.done);
  document.getElementById(note.fold)?.removeAttribute("open");
  document.getElementById(note.closes)?.close();
  if (!command.move) return;
  for (const box of document.querySelectorAll(".composer [type=checkbox]")) box.checked = false;
}

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-open]");
  if (opener) {
    const dialog = document.getElementById(opener.dataset.open);
    dialog.querySelector(`[data-part="${opener.dataset.unfold}"]`)?.setAttribute("open", "");
    dialog.showModal();
  }
  const button = event.target.closest("button[data-send], button[data-move]");
  if (!button || event.detail > 1 || button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  setTimeout(() => button.removeAttribute("aria-disabled"), REST_MS);
  press(button);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("select[data-send]")) press(target);
});

// The lobby's absences are saved by a button, so leaving before that asks first.
addEventListener("beforeunload", (event) => {
  const ticks = [...document.querySelectorAll("#attendance input")];
  if (ticks.some((tick) => tick.checked !== tick.defaultChecked)) event.preventDefault();
});

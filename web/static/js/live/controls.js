// Turns a press into a command: `data-send` or `data-move` is its JSON, `data-include` adds fields.

import { send } from "./connection.js";
import { clearIfUnchanged } from "./drafts.js";
import { acting, latest } from "./seats.js";
import { kept } from "./store.js";
import { complain, fits } from "./trouble.js";

// Long enough that a double tap is one press, even when the first has been answered.
const REST_MS = 450;

function fieldValues(fields) {
  const values = {};
  for (const field of fields) {
    if (field.type === "checkbox") {
      values[field.name] ??= [];
      if (field.checked) values[field.name].push(JSON.parse(field.value));
    } else {
      values[field.name] = field.matches("select") ? JSON.parse(field.value) : field.value;
    }
  }
  return values;
}

function askDice(rollers) {
  const dialog = document.getElementById("real-dice");
  const rows = rollers.map((seat) => {
    const row = dialog.querySelector("template").content.cloneNode(true);
    row.querySelector("b").textContent = document.querySelector(`[data-act="${seat}"] b`).textContent;
    return row;
  });
  dialog.querySelector(".columns").replaceChildren(...rows);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const totals = () => [...dialog.querySelectorAll("input")].map((input) => input.valueAsNumber);
    dialog.onclose = () => resolve(dialog.returnValue === "send" ? totals() : null);
  });
}

async function press(control) {
  const { send: plain, move, include, rollers } = control.dataset;
  const source = plain ?? move;
  if (control.matches("button") && kept.outbox.some(({ note }) => note?.source === source)) return;
  const fields = include ? [...document.querySelectorAll(include)] : [];
  let command = { ...JSON.parse(source), ...fieldValues(fields) };
  if (move) {
    command = { do: "move", move: { by: acting, context: latest.context, ...command } };
    const seats = latest.real_dice && rollers ? rollers.replace("*", acting).split(" ") : null;
    if (seats && !(command.move.dice = await askDice(seats))) return;
  }
  complain(null);
  if (!fits(command)) return;
  const typed = fields.filter((field) => field.matches("[data-draft]"));
  send({ table: latest.table, ...command }, { source, typed: typed.map((f) => [f.id, f.value]) });
}

export function commandAccepted({ command, note }) {
  for (const [id, text] of note.typed) clearIfUnchanged(id, text);
  if (command.move?.keep) for (const box of document.getElementsByName("keep")) box.checked = false;
  if (command.move) document.querySelector(".actions details[open]")?.removeAttribute("open");
}

document.addEventListener("click", (event) => {
  const opener = event.target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();
  const button = event.target.closest("button[data-send], button[data-move]");
  if (!button || event.detail > 1 || button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  setTimeout(() => button.removeAttribute("aria-disabled"), REST_MS);
  press(button);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("select[data-send]")) press(target);
});

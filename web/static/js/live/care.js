// A kind word for whoever typed something that was held back, with the chance to reword it.
import { send } from "./connection.js";
import { latest } from "./seats.js";
import { reassure } from "./trouble.js";

const dialog = document.getElementById("care");
const form = document.getElementById("rewording");
const fields = form.querySelector("[data-label]");
const facilitating = document.getElementById("screen").classList.contains("facilitating");
let line;

export function showCare(care, { command }) {
  if (facilitating && command.do !== "talk") return reassure(care.text); // play shouldn't wait on it
  line = care.line;
  document.getElementById("care-text").textContent = care.text;
  document.getElementById("care-contact").textContent = care.contact ?? "";
  const boxes = Object.entries(care.words ?? {}).map(([name, value]) => {
    const box = Object.assign(document.createElement("textarea"), { name, value, dir: "auto", required: true });
    box.setAttribute("aria-label", fields.dataset.label);
    return box;
  });
  fields.replaceChildren(...boxes);
  form.hidden = !boxes.length;
  if (!dialog.open) dialog.showModal();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const words = Object.fromEntries(new FormData(form));
  send({ do: "reword", table: latest.table, line, words }, { closes: "care" });
});

dialog.addEventListener("close", () => dialog.open || fields.replaceChildren());

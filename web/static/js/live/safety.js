// Skip, Step out and Talk to someone, where they need more than a plain command.
import { send } from "./connection.js";
import { clearIfUnchanged } from "./drafts.js";
import { latest } from "./seats.js";
import { kept } from "./store.js";

const skipping = document.getElementById("skipping");
const talking = document.getElementById("talking");
// A request that is answered at once shouldn't flash a warning.
const SLOW_MS = 1500;
let seen = 0; // the last line on this screen when they chose to skip

const queued = (name) => kept.outbox.map(({ command }) => command).filter((command) => command.do === name);

// Stepping out covers the screen at once, even with no connection.
export function stageOf(frame) {
  const own = document.querySelector("[data-out=true]");
  const leaving = own && queued("stepout").pop()?.out && ["open", "play", "debrief"].includes(frame.stage);
  if (own) {
    document.getElementById("out-told").hidden = Boolean(leaving);
    document.getElementById("out-untold").hidden = !leaving;
  }
  return leaving ? "out" : frame.stage;
}

export function linesArrived(lines) {
  for (const list of document.querySelectorAll("dialog[open] [data-lines]")) {
    const offered = lines.filter(({ hidden }) => !hidden || list.dataset.lines === "talk");
    const hint = Object.assign(document.createElement("p"), { className: "hint" });
    hint.textContent = offered.length ? list.dataset.some : "";
    const buttons = offered.map(({ line, text }) => {
      const button = Object.assign(document.createElement("button"), { className: "line", dir: "auto" });
      Object.assign(button.dataset, { [list.dataset.lines]: "line", line });
      button.textContent = text;
      return button;
    });
    list.replaceChildren(hint, ...buttons);
  }
}

function askToTalk(line) {
  const who = document.getElementById("talker")?.value;
  const text = document.getElementById("talk-words").value;
  const command = { do: "talk", at: latest.table, text, line, participant: who ? +who : undefined };
  const source = JSON.stringify(command);
  if (!kept.outbox.some(({ note }) => note.source === source)) send(command, { source });
  setTimeout(showUnsent, SLOW_MS);
}

// Whatever they have gone on to write since it was sent stays where it is.
export function talkAccepted({ command }) {
  if (document.getElementById("talk-words").value === command.text) talking.close();
  clearIfUnchanged("talk-words", command.text);
}

export function showUnsent() {
  if (talking) document.getElementById("talk-unsent").hidden = !queued("talk").length;
}

export function watchSafety(redraw) {
  document.addEventListener("click", ({ target }) => {
    const { open, out, skip, talk, line } = target.closest("button")?.dataset ?? {};
    if (open === "skipping" || open === "talking") {
      seen = latest.line;
      if (latest.table && !queued("lines").length) send({ do: "lines", table: latest.table }, { quiet: true });
    }
    if (skip) send({ do: "skip", table: latest.table, what: skip, seen: line ? +line : seen }, {});
    if (talk !== undefined) askToTalk(line && +line);
    if (out && String(queued("stepout").pop()?.out) !== out) {
      send({ do: "stepout", table: latest.table, out: out === "true" }, {});
      redraw();
    }
  });
}

// On a shared screen, the next person must find nothing of the last one's.
for (const dialog of talking ? [skipping, talking] : []) {
  dialog.addEventListener("close", () => {
    for (const list of dialog.querySelectorAll("[data-lines]")) list.replaceChildren();
    for (const field of dialog.querySelectorAll("textarea:not([data-draft]), select")) field.value = "";
    for (const fold of dialog.querySelectorAll("details")) fold.open = Boolean(fold.querySelector("textarea")?.value);
  });
}

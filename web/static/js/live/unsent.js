// Says what this screen has that Aside doesn't, and lists it where its own box can't.
import { send } from "./connection.js";
import { discardDraft } from "./drafts.js";
import { drafts, isMark, keep, kept } from "./store.js";
import { reassure } from "./trouble.js";

const screen = document.getElementById("screen");
const panel = document.getElementById("unsent"); // a projector has none
// A mark that is answered at once shouldn't flash a warning.
const SLOW_MS = 1000;
// After this long, the server may have moved to an address that this page will never find.
const CUT_OFF_MS = 20_000;
let offlineTimer = null;
let cutOff = false;
let listed = [];
let lastTyped;

export function showOffline(offline) {
  if (offline === Boolean(offlineTimer)) return;
  clearTimeout(offlineTimer);
  offlineTimer = offline ? setTimeout(showCutOff, CUT_OFF_MS, true) : null;
  showCutOff(false);
}

function showCutOff(now) {
  cutOff = now;
  document.getElementById("offline").hidden = !offlineTimer || cutOff;
  document.getElementById("cut-off").hidden = !cutOff;
  screen.classList.toggle("cut-off", cutOff);
  listUnsent();
}

// Whoever typed them may have walked away, and nothing more will happen on this screen.
export function leftInSight() {
  return (listed.length > 0 || "talk-words" in drafts()) && (cutOff || screen.dataset.stage === "ended");
}

function outOfReach(field) {
  const { stage } = screen.dataset;
  return !field || stage === "ended" || field.closest(`[hidden], [data-in]:not([data-in~=${stage}])`);
}

// `why` is a refusal's sentence. With `discard`, Aside has stopped trying to send it.
function* stranded() {
  for (const [id, { label, text }] of Object.entries(drafts())) {
    if (id === "talk-words") continue; // it is private, and its own dialog is always there
    const onItsWay = kept.outbox.some(({ note }) => note.typed?.some(([field]) => field === id));
    if (cutOff) yield { id, label, text };
    else if (!onItsWay && outOfReach(document.getElementById(id))) {
      yield { id, label, text, why: panel.dataset.boxGone, discard: () => discardDraft(id) };
    }
  }
  for (const [id, { label, values, why }] of Object.entries(kept.answers)) {
    const text = values.join("\n");
    if (why && !document.getElementById(id)?.offsetParent) {
      yield { id, label, text, why, discard: () => delete kept.answers[id] };
    } else if (cutOff) yield { id, label, text };
  }
  for (const { command, note } of cutOff ? kept.outbox.filter(isMark) : []) {
    yield { id: command.id, ...note.mark };
  }
  for (const [id, refused] of Object.entries(kept.refused)) {
    yield { id, ...refused, discard: () => delete kept.refused[id] };
  }
}

function row({ label, text, why, discard, command, note }) {
  const item = panel.querySelector("template").content.firstElementChild.cloneNode(true);
  const part = (name) => item.querySelector(`[data-part=${name}]`);
  const offer = (name, wanted, action) => (wanted ? part(name).addEventListener("click", action) : part(name).remove());
  for (const [name, words] of Object.entries({ label, text, why })) part(name).textContent = words ?? "";
  offer("copy", !command, () => {
    getSelection().selectAllChildren(part("text"));
    // navigator.clipboard needs HTTPS, and a classroom's address is plain HTTP.
    if (document.execCommand("copy")) reassure(panel.dataset.copied);
  });
  offer("again", command, () => {
    discard();
    send(command, note);
  });
  offer("discard", discard, () => {
    discard();
    keep();
  });
  return item;
}

export function listUnsent() {
  if (!panel) return;
  const items = [...stranded()].filter(({ text }) => text.trim());
  const owed = kept.outbox.some(({ note }) => !note.quiet) || Object.keys(kept.answers).length > 0;
  screen.classList.toggle("has-unsent", owed || items.length > 0);

  const marks = kept.outbox.filter(isMark);
  const slow = offlineTimer || marks.some(({ note }) => Date.now() - note.at >= SLOW_MS);
  const waiting = document.getElementById("marks-waiting");
  waiting.hidden = !(marks.length && slow);
  if (!waiting.hidden) waiting.querySelector("b").textContent = marks.length;
  else if (marks.length) setTimeout(listUnsent, SLOW_MS);

  if (JSON.stringify(items) === JSON.stringify(listed)) return;
  const has = (list) => list.some(({ id, why }) => id === lastTyped && why);
  const interrupted = has(items) && !has(listed);
  listed = items;
  panel.hidden = document.getElementById("to-unsent").hidden = !items.length;
  panel.querySelector("summary b").textContent = items.length;
  panel.querySelector("ul").replaceChildren(...items.map(row));
  if (interrupted) panel.scrollIntoView({ block: "nearest" });
}

export function markRefused({ command, note }, why) {
  kept.refused[command.id] = { ...note.mark, why, command, note };
}

addEventListener("kept", listUnsent);
document.addEventListener("input", ({ target }) => (lastTyped = (target.closest("[data-answer]") ?? target).id));

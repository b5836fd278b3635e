// Debrief answers send themselves, and are kept in the tab until the server has them.
import { showCare } from "./care.js";
import { send } from "./connection.js";
import { keep, kept } from "./store.js";
import { fits } from "./trouble.js";

const AUTOSAVE_MS = 700;
// Tablemates see a table's answer as it saves, so it waits for the sentence to be finished.
const SHARED_AUTOSAVE_MS = 3000;
const timeouts = {};

const fieldsOf = (box) => [...box.querySelectorAll("input, textarea")];
const isPicked = (field) => field.type === "radio" || field.type === "checkbox";
const read = (box) => fieldsOf(box).filter((field) => field.checked || !isPicked(field)).map((field) => field.value);
const asServed = (box) => fieldsOf(box.latest ?? box).filter((field) => field.defaultChecked || !isPicked(field)).map((field) => field.defaultValue);

function write(box, values) {
  fieldsOf(box).forEach((field, index) => {
    if (isPicked(field)) field.checked = values.includes(field.value);
    else if (field.value !== values[index]) field.value = values[index];
  });
}

function mark(id, state) {
  const box = document.getElementById(id);
  if (box) box.dataset.state = state;
}

function schedule(id) {
  mark(id, "saving");
  clearTimeout(timeouts[id]);
  timeouts[id] = setTimeout(autosave, kept.answers[id].command.for_table ? SHARED_AUTOSAVE_MS : AUTOSAVE_MS, id);
}

// One save per box at a time, since each must name the revision that the last one made.
function autosave(id) {
  const draft = kept.answers[id];
  if (!draft || kept.outbox.some(({ note }) => note?.answer === id)) return;
  const { command, values, revision } = draft;
  const body = command.do === "hands" ? { counts: values.map((n) => Math.trunc(n)) } : { values, revision };
  if (fits(body)) send({ ...command, ...body }, { answer: id, values });
  else mark(id, "refused");
}

// The question above a box, for when its words have to be shown without it.
function labelOf(box) {
  const headings = [...(box.closest("section")?.querySelectorAll("h2") ?? [])];
  const above = headings.filter((each) => each.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_FOLLOWING);
  return [above.pop(), box.querySelector("legend, label")].filter(Boolean).map((each) => each.textContent).join(" · ");
}

function changed(box) {
  const { answer, revision } = box.dataset;
  kept.answers[box.id] ??= { command: JSON.parse(answer), revision: +revision, label: labelOf(box), began: asServed(box).join("\n") };
  Object.assign(kept.answers[box.id], { values: read(box), why: null });
  schedule(box.id);
  keep();
}

// A word about safety stays even if the answer is deleted, since an adult will still read it.
function sayKindly(box, care, sent) {
  const note = box?.querySelector(".care");
  if (care && !box?.offsetParent) showCare(care, sent); // the group has moved on to another step
  if (!note) return;
  box.classList.toggle("caught", Boolean(care));
  const text = [care?.text, care?.contact].filter(Boolean).join(" ");
  if (note.textContent === text || (!care && note.dataset.kind === "safety")) return;
  note.textContent = text;
  note.dataset.kind = care?.kind ?? "";
}

export function answerReplied(sent, reply) {
  const { answer: id, values } = sent.note;
  const draft = kept.answers[id];
  if (!draft) return;
  if (reply.care || !reply.error) sayKindly(document.getElementById(id), reply.care, sent);
  if (reply.revision) {
    draft.revision = reply.revision;
    document.getElementById(id)?.setAttribute("data-revision", reply.revision);
  }
  if (JSON.stringify(draft.values) !== JSON.stringify(values)) return schedule(id);
  mark(id, reply.error ? "refused" : "saved");
  draft.why = reply.error; // a refused answer stays in its box
  if (reply.code === "stale") giveWay(id);
  else if (!reply.error) delete kept.answers[id];
}

function added(text, began) {
  if (text.includes(began)) return text.replace(began, "").trim();
  const old = began.split(/\s+/);
  return text.split(/\s+/).filter((word) => !(old.includes(word) && old.splice(old.indexOf(word), 1))).join(" ");
}

// One that lost to another screen is kept beside its box. Of a table's, only what was typed here
// is kept, since the rest may be hidden, now or later.
function giveWay(id) {
  const { command, label, values, began, why } = kept.answers[id];
  const box = document.getElementById(id);
  let text = values.join("\n");
  delete kept.answers[id];
  if (command.for_table) {
    text = `${kept.refused[id]?.text ?? ""}\n${added(text, began)}`.trim();
    mark(id, "");
    if (box) adopt(box);
  }
  kept.refused[id] = { label, text, why };
}

function adopt(box) {
  const { latest = box } = box;
  write(box, asServed(box));
  box.className = latest.className;
  box.querySelector(".care")?.replaceWith(latest.querySelector(".care").cloneNode(true));
  Object.assign(box.dataset, latest.dataset);
}

// Shows what a tablemate or a second device has saved, unless this screen has words of its own.
export function catchUp(box, latest) {
  box.latest = latest;
  const draft = kept.answers[box.id];
  if (draft?.why && draft.command.for_table && +latest.dataset.revision > draft.revision) {
    giveWay(box.id);
    keep();
  }
  if (draft || box.dataset.state === "refused") return;
  if (+latest.dataset.revision > +box.dataset.revision || JSON.parse(box.dataset.answer).do === "hands") adopt(box);
}

export function resendAnswers() {
  for (const id of Object.keys(kept.answers)) schedule(id);
}

export function restoreAnswers() {
  for (const [id, { values }] of Object.entries(kept.answers)) {
    const box = document.getElementById(id);
    if (!box || box.dataset.state === "refused") continue;
    write(box, values);
    mark(id, "saving");
  }
}

document.addEventListener("input", ({ target }) => {
  const box = target.closest("[data-answer]");
  if (box) changed(box);
});

document.addEventListener("focusout", ({ target }) => {
  const box = target.closest?.("[data-answer]");
  if (box?.dataset.state === "saving") autosave(box.id);
});

document.addEventListener("click", ({ target }) => {
  const box = target.closest("[data-clear]")?.closest("[data-answer]");
  if (!box) return;
  write(box, []);
  changed(box);
});

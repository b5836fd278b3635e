import { answerReplied, resendAnswers, restoreAnswers } from "./answers.js";
import { showCare } from "./care.js";
import { connect } from "./connection.js";
import { commandAccepted } from "./controls.js";
import { restoreDrafts } from "./drafts.js";
import { askedWhich } from "./latecomer.js";
import { drawRegions, resetMenus, revealNews } from "./regions.js";
import { linesArrived, showUnsent, stageOf, talkAccepted, watchSafety } from "./safety.js";
import { secretArrived } from "./secret.js";
import { latest, showControls } from "./seats.js";
import { forget, inherit, isMark } from "./store.js";
import { setTimers } from "./timers.js";
import { complain, reassure } from "./trouble.js";
import { listUnsent, markRefused, showOffline } from "./unsent.js";
import "./whose.js";

const screen = document.getElementById("screen");
let admitted = false;

function show(frame) {
  if (!admitted && !["waiting", "gone"].includes(frame.stage)) {
    admitted = true;
    inherit();
    resendAnswers();
  }
  const stage = stageOf(frame);
  if (screen.dataset.stage !== stage) {
    screen.dataset.stage = stage;
    document.querySelector("dialog[open]:not(#whose, .stays)")?.close();
    complain(null);
    scrollTo(0, 0);
  }
  screen.dataset.layout = frame.layout ?? "table";
  showControls(frame);
  restoreDrafts();
  restoreAnswers();
  listUnsent();
}

const first = JSON.parse(document.getElementById("first-frame").textContent);
show(first);
setTimers(first.timers ?? {});
watchSafety(() => show(latest));
screen.inert = false; // until now, a press would have done nothing

connect({
  onFrame(frame, whole) {
    drawRegions(frame.regions ?? {}, whole);
    show(frame);
    setTimers(frame.timers ?? {});
    revealNews();
  },
  onReply(sent, reply) {
    if (askedWhich(sent, reply)) return;
    if (sent.note.answer) answerReplied(sent, reply);
    else if (reply.error) resetMenus();
    else if (reply.secret) secretArrived(sent.command, reply.secret);
    else if (reply.lines) linesArrived(reply.lines);
    else if (sent.command.do === "talk") talkAccepted(sent);
    else commandAccepted(sent);
    if (reply.error && isMark(sent)) markRefused(sent, reply.error);
    if (reply.notice) reassure(reply.notice);
    if (reply.care && !sent.note.answer) showCare(reply.care, sent);
    if ((reply.error && !sent.note.quiet) || sent.note.answer) complain(reply.error);
    if (sent.command.do === "stepout") show(latest);
    if (sent.command.do === "talk") showUnsent();
  },
  onHeldBack: complain,
  onOffline: showOffline,
});

for (const form of document.querySelectorAll("[data-forget]")) form.addEventListener("submit", forget);

// A tab that has been projected is private no longer, whatever was ticked in it before.
if (first.layout === "projector") sessionStorage.setItem(`private-${screen.dataset.session}`, false);

for (const box of document.querySelectorAll("[data-remembered]")) {
  box.checked = JSON.parse(sessionStorage.getItem(box.dataset.remembered)) ?? box.checked;
  box.addEventListener("change", () => sessionStorage.setItem(box.dataset.remembered, box.checked));
}

// A ticked box puts its id on the screen as a class. What it uncovers is hidden until then, in any browser.
const flip = (box) => screen.classList.toggle(box.id, box.checked);
document.querySelectorAll("[data-switch]").forEach(flip);
document.addEventListener("change", ({ target }) => target.matches("[data-switch]") && flip(target));

// Whatever else stays in view sits below the bar and its signals.
const top = document.querySelector(".top");
new ResizeObserver(() => document.documentElement.style.setProperty("--top", `${top.offsetHeight}px`)).observe(top);

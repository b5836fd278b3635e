import { answerReplied, restoreAnswers } from "./answers.js";
import { connect } from "./connection.js";
import { commandAccepted } from "./controls.js";
import { restoreDrafts } from "./drafts.js";
import { drawRegions, resetMenus, revealNews } from "./regions.js";
import { secretArrived } from "./secret.js";
import { showControls } from "./seats.js";
import { forget } from "./store.js";
import { setTimers } from "./timers.js";
import { complain } from "./trouble.js";
import "./whose.js";

const screen = document.getElementById("screen");

function show(frame) {
  if (screen.dataset.stage !== frame.stage) {
    screen.dataset.stage = frame.stage;
    document.querySelector("dialog[open]:not(#whose)")?.close();
    complain(null);
    scrollTo(0, 0);
  }
  screen.dataset.layout = frame.layout ?? "table";
  showControls(frame);
  setTimers(frame.timers ?? {});
  restoreDrafts();
  restoreAnswers();
}

show(JSON.parse(document.getElementById("first-frame").textContent));
screen.inert = false; // until now, a press would have done nothing

connect({
  onFrame(frame, whole) {
    drawRegions(frame.regions ?? {}, whole);
    show(frame);
    revealNews();
  },
  onReply(sent, reply) {
    if (sent.note.answer) answerReplied(sent.note, reply);
    else if (reply.error) resetMenus();
    else if (reply.secret) secretArrived(sent.command, reply.secret);
    else commandAccepted(sent);
    if (reply.error || sent.note.answer) complain(reply.error);
  },
  onHeldBack: complain,
  onOffline(offline) {
    document.getElementById("offline").hidden = !offline;
  },
});

for (const form of document.querySelectorAll("[data-forget]")) form.addEventListener("submit", forget);

for (const box of document.querySelectorAll("[data-remembered]")) {
  box.checked = JSON.parse(sessionStorage.getItem(box.dataset.remembered)) ?? box.checked;
  box.addEventListener("change", () => sessionStorage.setItem(box.dataset.remembered, box.checked));
}

// The sentence that says why something was refused, or that it was done.

const box = document.getElementById("trouble");
const screen = document.getElementById("screen");
// Past this the server would hang up instead of answering.
const LONGEST_COMMAND = 40000;

const REASSURANCE_MS = 4000;
let fading;

export function reassure(sentence) {
  complain(sentence);
  box.classList.add("calm");
  fading = setTimeout(complain, REASSURANCE_MS, null);
}

export function complain(sentence) {
  clearTimeout(fading);
  box.classList.remove("calm");
  // Anything outside an open dialog is behind it.
  (document.querySelector("dialog[open]") ?? screen).append(box);
  box.hidden = !sentence;
  box.querySelector("p").textContent = sentence ?? "";
}

export function fits(command) {
  const small = JSON.stringify(command).length <= LONGEST_COMMAND;
  if (!small) complain(screen.dataset.tooLong);
  return small;
}

box.querySelector("button").addEventListener("click", () => complain(null));

// The sentence that says why something was refused.

const box = document.getElementById("trouble");
const screen = document.getElementById("screen");
// Past this the server would hang up instead of answering.
const LONGEST_COMMAND = 40000;

export function complain(sentence) {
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

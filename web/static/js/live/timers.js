// Counts down from the server's "seconds left". The device's own time of day is never used.

let readings = {};
let readAt = 0;

export function setTimers(latest) {
  readings = latest;
  readAt = performance.now();
  draw();
}

function draw() {
  for (const element of document.querySelectorAll("[data-timer]")) {
    const reading = readings[element.dataset.timer];
    if (!reading) {
      element.textContent = "";
      continue;
    }
    const elapsed = reading.paused ? 0 : (performance.now() - readAt) / 1000;
    let seconds = Math.ceil(reading.seconds_left - elapsed);
    const { since } = element.dataset;
    if (element.dataset.timer !== "clock" && !since) seconds = Math.max(seconds, 0);
    const size = Math.abs(seconds);
    const digits = `${Math.floor(size / 60)}:${String(size % 60).padStart(2, "0")}`;
    const text = since ? since.replace("#", digits) : `${seconds < 0 ? "+" : ""}${digits}`;
    if (element.textContent !== text) element.textContent = text;
    element.classList.toggle("over", seconds <= 0);
    element.classList.toggle("held", reading.paused);
  }
}

setInterval(draw, 200);

// Every screen gets the same table. This shows the controls of the seat that it is playing.

let roles = [];
let acting = null;

export const actingSeat = () => acting;

export function showControls(playable = roles) {
  roles = playable;
  const seats = [...document.querySelectorAll("[data-act]")];
  const choices = seats.map((seat) => seat.dataset.act).filter((seat) => roles.includes(seat));
  if (!choices.includes(acting)) acting = choices[0] ?? null;
  for (const seat of seats) {
    seat.disabled = choices.length < 2 || !choices.includes(seat.dataset.act);
    seat.setAttribute("aria-pressed", seat.dataset.act === acting);
  }
  // The host's part has no button: whoever holds it always sees its controls.
  const showing = [acting, ...roles.filter((role) => role === "gm")];
  for (const control of document.querySelectorAll("[data-for]")) {
    control.hidden = !control.dataset.for.split(" ").some((seat) => showing.includes(seat));
  }
}

document.addEventListener("click", ({ target }) => {
  const seat = target.closest("[data-act]");
  if (!seat) return;
  acting = seat.dataset.act;
  showControls();
});

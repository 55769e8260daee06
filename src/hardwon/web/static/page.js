// Every page works without this. It shows times in the reader's zone, and gives the review queue its keys.
const TIME_FORMATS = {
  date: { dateStyle: "medium", timeStyle: "short" },
  time: { timeStyle: "medium", hourCycle: "h23" },
};

for (const time of document.querySelectorAll("time[data-show]")) {
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, TIME_FORMATS[time.dataset.show]);
}

const queue = document.getElementById("queue");
if (queue) {
  const cases = [...queue.querySelectorAll(".case")];
  const goTo = (position) => cases[Math.max(0, Math.min(position, cases.length - 1))].focus();

  // The keys work only while the focus is in the queue, so that a stray one elsewhere decides nothing.
  queue.addEventListener("keydown", (event) => {
    const current = event.target.closest(".case");
    if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { j: 1, k: -1 }[event.key];
    if (step) goTo(cases.indexOf(current) + step);
    // A key that is held down must not go on to decide the next case.
    else if (!event.repeat) current.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`)?.click();
  });
  goTo((Number.parseInt(queue.dataset.at, 10) || 1) - 1);
}

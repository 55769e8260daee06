// Every page works without this. It shows times in the reader's zone, labels tables for a phone, and adds the keys.
const TIME_FORMATS = {
  date: { dateStyle: "medium", timeStyle: "short" },
  time: { timeStyle: "medium", hourCycle: "h23" },
};

for (const time of document.querySelectorAll("time[data-show]")) {
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, TIME_FORMATS[time.dataset.show]);
}

// On a narrow screen, a table's rows are stacked, and each cell carries its column's name.
for (const table of document.querySelectorAll(":is(.scrolls, .markdown) table:has(thead)")) {
  const names = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.trim());
  for (const cell of table.querySelectorAll("tbody td")) cell.dataset.column = names[cell.cellIndex];
  table.classList.add("labelled");
}

const menu = document.querySelector(".places");
if (menu) {
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !menu.open) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
  for (const type of ["click", "focusin"]) {
    addEventListener(type, (event) => (menu.open &&= menu.contains(event.target)));
  }
}

// No server is sent a link's fragment, but a redirect keeps that of the form's address.
const signIn = document.getElementById("sign-in");
if (signIn) signIn.action += location.hash;

const queue = document.getElementById("queue");
if (queue) {
  const cases = [...queue.querySelectorAll(".case")];
  const goTo = (position) => cases[Math.max(0, Math.min(position, cases.length - 1))].focus();

  // The keys work only while the focus is in the queue, so that a stray one elsewhere decides nothing.
  queue.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const current = event.target.closest(".case");
    const step = { j: 1, k: -1 }[event.key];
    if (step) goTo(current ? cases.indexOf(current) + step : history.state?.position ?? 0);
    // A key that is held down must not go on to decide the next case.
    else if (!event.repeat) current?.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`)?.click();
  });
  queue.addEventListener("focusin", (event) => {
    const current = event.target.closest(".case");
    if (current) history.replaceState({ case: current.dataset.case, position: cases.indexOf(current) }, "");
  });

  // Back returns to the case that was left. If that has been decided, no other takes the key that was meant for it.
  if (history.state) (cases.find((each) => each.dataset.case === history.state.case) ?? queue).focus();
  else goTo((Number.parseInt(queue.dataset.at, 10) || 1) - 1);
}

// The reader's place: the focus, the scrolling and what is unfolded. It is known by the data-key
// of what it is in, since elements come and go as cards move.

const FOCUSABLE = "a, button, input, summary, [tabindex]";
const main = document.getElementById("main");

const keyed = (key) => (key ? main.querySelector(`[data-key="${CSS.escape(key)}"]`) : main);
const keyOf = (element) => element.closest("[data-key]")?.dataset.key;

function describeFocus() {
  const element = document.activeElement;
  if (element === main || !main.contains(element)) return null;
  const key = keyOf(element);
  const index = [...keyed(key).querySelectorAll(FOCUSABLE)].indexOf(element);
  return { key, index, href: element.getAttribute("href") };
}

function findFocus({ key, index, href }) {
  const near = [...(keyed(key)?.querySelectorAll(FOCUSABLE) ?? [])];
  if (!href) return near[index] ?? main;
  const candidates = [near[index], ...near, ...main.querySelectorAll("a")];
  return candidates.find((each) => each?.getAttribute("href") === href) ?? main;
}

/** Calls `redraw`, and keeps the focus on what it was on. */
export function keepingFocus(redraw) {
  const focus = describeFocus();
  const byKeyboard = document.activeElement?.matches(":focus-visible");
  redraw();
  const element = focus && findFocus(focus);
  if (element && element !== document.activeElement)
    element.focus({ preventScroll: !byKeyboard || element === main });
}

const folds = () => [...main.querySelectorAll("details[data-key]")];
const storageKey = () => `place ${location.pathname}${location.search}`;

function save() {
  const open = folds().map((fold) => [fold.dataset.key, fold.open]);
  const place = { top: scrollY, focus: describeFocus(), open };
  sessionStorage.setItem(storageKey(), JSON.stringify(place));
}

function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target || target === main) return;
  const fold = target.closest("details") ?? target.querySelector(":scope > details.whole");
  if (fold) fold.open = true;
  target.scrollIntoView({ block: target.matches(".line") ? "center" : "start" });
}

/** For after the first drawing. The browser's own attempt was made on an empty page. */
export function restorePlace() {
  addEventListener("pagehide", save);
  addEventListener("hashchange", revealTarget);
  const returns = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  const place = returns && JSON.parse(sessionStorage.getItem(storageKey()));
  if (!place) return revealTarget();
  const open = new Map(place.open);
  for (const fold of folds()) fold.open = open.get(fold.dataset.key) ?? fold.open;
  scrollTo(0, place.top);
  if (place.focus) findFocus(place.focus).focus({ preventScroll: true });
}

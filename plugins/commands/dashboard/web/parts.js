// What the pages share. Text reaches the document only as text nodes, never as markup.

const SVG_TAGS = new Set(["svg", "rect", "line", "text", "polyline", "circle", "title", "g"]);

/** An element, from "tag.class.class", optional attributes, and children. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) element.setAttribute("class", classes.join(" "));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of rest.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

/** Makes `shown` look like `wanted` in place, so that focus, selection and scrolling survive. */
export function morph(shown, wanted) {
  const children = [...wanted.childNodes];
  children.forEach((next, index) => {
    const current = shown.childNodes[index];
    if (!current) shown.append(next);
    else if (current.nodeName !== next.nodeName) current.replaceWith(next);
    else if (!current.isEqualNode(next)) morphNode(current, next);
  });
  while (shown.childNodes.length > children.length) shown.lastChild.remove();
}

function morphNode(current, next) {
  if (current.nodeType === Node.TEXT_NODE) {
    current.data = next.data;
    return;
  }
  // Whether a <details> is open is the reader's choice.
  const names = new Set([...current.getAttributeNames(), ...next.getAttributeNames()]);
  names.delete("open");
  for (const name of names) {
    const value = next.getAttribute(name);
    if (value === null) current.removeAttribute(name);
    else if (value !== current.getAttribute(name)) current.setAttribute(name, value);
  }
  morph(current, next);
}

const TONES = {
  good: "READY_FOR_MERGE ready_for_merge merged passed success completed proven holds",
  bad: "AC_NOT_MET failed failure timeout blocked error",
  warn: `NEEDS_VERIFICATION AC_MET_BUT_NOT_A_PLUS waiting_for_human_merge unproven stopped
         warning waiting stale lost`,
  live: "running in_progress",
};
const toneOf = new Map(
  Object.entries(TONES).flatMap(([name, words]) => words.split(/\s+/).map((word) => [word, name])),
);
const SIGNS = { good: "✓", bad: "✕", warn: "!", live: "●", idle: "○" };
const LABELS = new Map([
  ["READY_FOR_MERGE", "Ready for merge"],
  ["AC_MET_BUT_NOT_A_PLUS", "Met, with remarks"],
  ["NEEDS_VERIFICATION", "Needs verification"],
  ["AC_NOT_MET", "Criteria not met"],
]);

export const tone = (word) => toneOf.get(word) ?? "idle";
export const label = (word) => LABELS.get(word) ?? String(word).replaceAll("_", " ");
export const sign = (word) =>
  h(`span.sign.${tone(word)}`, { role: "img", "aria-label": label(word) }, SIGNS[tone(word)]);
export const badge = (word, text = label(word)) =>
  h(`span.badge.${tone(word)}`, { title: word }, text);

export function span(seconds) {
  const whole = Math.max(0, Math.floor(seconds ?? 0));
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m ${two(whole % 60)}s`;
  if (whole < 172800) return `${Math.floor(whole / 3600)}h ${two((whole % 3600) / 60)}m`;
  return `${Math.floor(whole / 86400)} days`;
}

export const secondsSince = (time) => (Date.now() - new Date(time)) / 1000;
export const ago = (time) =>
  secondsSince(time) < 60 ? "just now" : `${span(secondsSince(time)).replace(/ \d+s$/, "")} ago`;
export const percent = (rate) => (rate === undefined ? "unknown" : `${Math.round(rate)}%`);
export const money = (usd) =>
  usd === undefined ? "unknown" : usd > 0 && usd < 0.005 ? "<$0.01" : `$${usd.toFixed(2)}`;
export const cost = ({ costUsd, unpriced }) =>
  costUsd === undefined ? "cost unknown" : `${unpriced ? "≥ " : ""}${money(costUsd)}`;
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A horizontal bar, filled to `share` (0 to 1). */
export function bar(share, shade = "live") {
  const width = `${(100 * Math.min(1, Math.max(0, share || 0))).toFixed(1)}%`;
  return h(
    `svg.bar.${shade}`,
    { "aria-hidden": "true" },
    h("rect", { width, height: "100%", rx: 3 }),
  );
}

export const tile = (name, value, note, shade = "plain") =>
  h(`div.tile.${shade}`, h("dt", name), h("dd.figure", value), h("dd.note", note));

export const section = (title, count, ...content) =>
  h("section", h("h2", title, count !== null && h("span.count", count)), content);

export const issueLink = (number, title) =>
  h("a.issue", { href: `/issues/${Number(number)}` }, h("span.number", `#${number}`), " ", title);

/** Only a web address becomes a link. */
export function pullLink(number, url) {
  if (!number) return null;
  const text = `PR #${number}`;
  return /^https?:\/\//.test(url)
    ? h("a", { href: url, rel: "noreferrer" }, text)
    : h("span", text);
}

/** A next action, with each command in it set as code. */
export const advice = (text) =>
  h(
    "p.next",
    text
      .replace(/^./, (first) => first.toUpperCase())
      .split(/(sequant (?:state )?[a-z]+(?: \d+| --[a-z-]+)*)/)
      .map((part, index) => (index % 2 ? h("code", part) : part)),
  );

/** The verdict, and whatever weakens it. */
export const verdictBadges = (entry) => [
  entry.verdict ? badge(entry.verdict) : badge("no_verdict"),
  entry.stale && badge("stale", "stale evidence"),
  entry.verdictSource === "log" && badge("stale", "no evidence"),
];

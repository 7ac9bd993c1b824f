// The changed files, with what the checks showed of each new line.

import { badge, h, plural, section } from "/parts.js";

const OPEN_LINES = 400;
const OPEN_LETTERS = 30000;
const RANGES_SHOWN = 30;
const STATES = new Map([
  ["pinned", ["good", "✓", "a test fails if the line is broken"]],
  ["reached", ["warn", "~", "it ran, but no test was seen to mind a fault in it"]],
  ["unreached", ["bad", "✕", "no test ran it"]],
]);
const UNMARKED = "it has no probe of its own, like a comment, a test or a document";
const STATUSES = { A: "added", D: "deleted", R: "renamed", T: "type changed" };
const MODES = { 100755: "executable", 120000: "symbolic link", 160000: "submodule" };

/** Control characters, and those that turn text around, could make code read as what it is not. */
const visible = (text) =>
  text.replace(
    /(?!\t)[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (each) => `‹U+${each.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}›`,
  );

/** The rows of a patch: {kind, text, old?, line?}. Its headers are left out. */
function readPatch(lines) {
  const rows = [];
  let [old, line, inHunk] = [0, 0, false];
  for (const whole of lines) {
    const hunk = whole.match(/^@@ -(\d+)\S* \+(\d+)/);
    const text = whole.slice(1).replace(/\r$/, "");
    inHunk = Boolean(hunk) || (inHunk && !whole.startsWith("diff "));
    if (hunk) [old, line] = [Number(hunk[1]), Number(hunk[2])];
    if (!inHunk) continue;
    if (hunk || whole[0] === "\\") rows.push({ kind: "hunk", text: whole });
    else if (whole[0] === "+") rows.push({ kind: "added", text, line: line++ });
    else if (whole[0] === "-") rows.push({ kind: "removed", text, old: old++ });
    else rows.push({ kind: "same", text, old: old++, line: line++ });
  }
  return rows;
}

/** A Map from each path to its file, with `rows`, `states` by line, and the `id` of its element. */
export function readChanges({ files = [], diff = "", evidence }) {
  const lines = diff.split("\n");
  const changes = new Map();
  let at = 0;
  for (const file of files) {
    const patch = lines.slice(at, at + file.lines);
    at += file.lines;
    const binary = patch.some((line) => line.startsWith("Binary files "));
    const id = `file-${changes.size + 1}`;
    changes.set(file.path, { ...file, id, binary, rows: readPatch(patch), states: new Map() });
  }
  for (const { path, line, state } of evidence?.lines ?? [])
    if (STATES.has(state)) changes.get(path)?.states.set(line, state);
  for (const file of changes.values()) file.shown = new Set(file.rows.map((row) => row.line));
  return changes;
}

/** A place in the code, as a link if the diff shows it. */
export function placeLink(changes, path, line, last = line) {
  const file = changes.get(path);
  const lines = line ? `:${line}${last > line ? `-${last}` : ""}` : "";
  const text = h("code", visible(path), lines);
  if (!file) return text;
  return h("a", { href: `#${file.id}${line && file.shown.has(line) ? `-${line}` : ""}` }, text);
}

function mark(state, text = state) {
  const [shade, sign, meaning] = STATES.get(state);
  return h(
    `span.mark.${shade}`,
    { title: `${state}: ${meaning}` },
    h("b", { "aria-hidden": "true" }, sign),
    h("span", text),
  );
}

function drawRow(file, { kind, text, old, line }) {
  if (kind === "hunk") return h("div.line.hunk", h("code", visible(text)));
  const state = kind === "added" && file.states.get(line);
  return h(
    `div.line.${kind}${state ? `.${state}` : ""}`,
    line ? { id: `${file.id}-${line}` } : {},
    h("i", old),
    h("i", line),
    state ? mark(state) : h("span.mark"),
    h("i", { added: "+", removed: "−" }[kind]),
    h("code", visible(text)),
  );
}

const countOf = (files, state) =>
  files.flatMap((file) => [...file.states.values()]).filter((each) => each === state).length;

function notesOn({ status, oldMode, mode, binary }) {
  const changesMode = !["A", "D"].includes(status) && oldMode !== mode;
  const kind = changesMode ? `mode ${oldMode} → ${mode}` : MODES[mode];
  return [STATUSES[status], kind, binary && "binary"].filter(Boolean);
}

function drawFile(file) {
  const letters = file.rows.reduce((sum, row) => sum + row.text.length, 0);
  const isShort = file.rows.length < OPEN_LINES && letters < OPEN_LETTERS;
  const open = file.rows.length > 0 && isShort && file.status !== "D";
  const doubts = ["reached", "unreached"].filter((state) => countOf([file], state));
  const nothing = file.binary ? "A binary file has no lines to show." : "No line has changed.";
  return h(
    "details.card.diff",
    { id: file.id, "data-key": `file ${file.path}`, ...(open && { open: "" }) },
    h(
      "summary",
      h("b", file.oldPath && [visible(file.oldPath), " → "], visible(file.path)),
      notesOn(file).map((note) => badge(note === "deleted" ? "warning" : note, note)),
      file.added > 0 && h("span.good", `+${file.added}`),
      file.removed > 0 && h("span.bad", `−${file.removed}`),
      doubts.map((state) => mark(state, `${countOf([file], state)} ${state}`)),
    ),
    file.rows.map((row) => drawRow(file, row)),
    file.cut && h("p.aside", "The rest is too long to show here. Read it with git diff."),
    !file.cut && !file.rows.length && h("p.aside", nothing),
  );
}

/** The runs of lines that no check pins. Lines with no state, such as blank ones, do not end one. */
function rangesOf(file) {
  const ranges = [];
  for (const [line, state] of [...file.states].sort(([a], [b]) => a - b)) {
    const latest = ranges.at(-1);
    if (latest?.state === state && line - latest.last <= 3) latest.last = line;
    else ranges.push({ path: file.path, state, line, last: line });
  }
  return ranges.filter((range) => range.state !== "pinned");
}

function overview(changes, files) {
  if (!files.some((file) => file.states.size))
    return h("p.card.aside", "The checks made no map of these lines, so read them all.");
  const ranges = files.flatMap(rangesOf);
  const legend = [...STATES].map(([state, [, , meaning]]) =>
    h("li", mark(state, `${countOf(files, state)} ${state}`), h("small", meaning)),
  );
  const links = ranges
    .slice(0, RANGES_SHOWN)
    .map(({ path, state, line, last }) =>
      h("li", mark(state), placeLink(changes, path, line, last)),
    );
  const more = ranges.length - RANGES_SHOWN;
  return h(
    "div.card.overview",
    { "data-key": "overview" },
    h("ul.legend", legend, h("li", h("small", "no mark"), h("small", UNMARKED))),
    links.length > 0 && h("h3", "Lines to read"),
    links.length > 0 && h("ul.ranges", links, more > 0 && h("li", plural(more, "more range"))),
  );
}

export function changesSection(changes) {
  const files = [...changes.values()];
  return (
    files.length > 0 &&
    section("Changed files", files.length, overview(changes, files), files.map(drawFile))
  );
}

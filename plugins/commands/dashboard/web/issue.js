// One issue: its criteria with their evidence, the findings, screenshots and the diff.

import { runningCard, sortOut } from "/board.js";
import {
  advice,
  ago,
  badge,
  h,
  label,
  pullLink,
  section,
  sign,
  tone,
  verdictBadges,
} from "/parts.js";

const CEILINGS = ["AC_NOT_MET", "NEEDS_VERIFICATION", "AC_MET_BUT_NOT_A_PLUS", "READY_FOR_MERGE"];
const OPEN_DIFF_LINES = 400;

const fact = (name, value) => value && [h("dt", name), h("dd", value)];
const code = (text) => text && h("code", text);
const output = (text) =>
  text && h("details", h("summary", "Output"), h("pre", { tabindex: 0 }, text));

const criterion = (row) =>
  h(
    `article.card.edge.${tone(row.status)}`,
    h(
      "div.heading",
      h("h3", h("span.number", row.id), " ", row.text),
      h("p.meta", row.kind, badge(row.status)),
    ),
    h(
      "dl.facts",
      fact("Check", code(row.command)),
      fact("Without the change", row.before),
      fact("With the change", row.after),
      fact("Why", row.why),
    ),
    output(row.output),
  );

const finding = (row) =>
  h(
    `article.card.edge.${tone(row.ceiling)}`,
    h(
      "p.meta",
      badge(row.ceiling, row.ceiling === "READY_FOR_MERGE" ? "Remark" : label(row.ceiling)),
      h("span", row.gate),
      code(row.file && (row.line ? `${row.file}:${row.line}` : row.file)),
    ),
    h("p.prose", row.text),
    row.command && h("p", code(row.command)),
    output(row.output),
  );

function diffFile(text) {
  const lines = text.replace(/\n$/, "").split("\n");
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  const body = lines.slice(Math.max(1, firstHunk));
  const kinds = { "+": "added", "-": "removed", "@": "hunk" };
  const count = (mark) => body.filter((line) => line[0] === mark).length;
  return h(
    "details.card.diff",
    body.length < OPEN_DIFF_LINES ? { open: "" } : {},
    h(
      "summary",
      h("b", lines[0].replace(/^.* "?b\//, "")),
      h("span.good", ` +${count("+")}`),
      h("span.bad", ` −${count("-")}`),
    ),
    h(
      "pre",
      { tabindex: 0 },
      body.map((line) => h(`span.${kinds[line[0]] ?? "same"}`, `${line}\n`)),
    ),
  );
}

function screenshot(number, name) {
  const url = `/api/issues/${number}/screenshots/${name.split("/").map(encodeURIComponent).join("/")}`;
  return h(
    "figure.card",
    h("a", { href: url }, h("img", { src: url, alt: name })),
    h("figcaption", name),
  );
}

const phases = (entry) =>
  Object.entries(entry.phases ?? {}).map(([name, phase]) =>
    h("li", sign(phase.status), h("span", name, phase.error && h("p.problem", phase.error))),
  );

const listing = (title, items, wrapper = "div") =>
  items.length > 0 && section(title, items.length, h(wrapper, items));

/** All that changes only when the evidence does. */
export function evidenceSections(number, { evidence = {}, screenshots, diff, diffCut }) {
  const gravestFirst = (a, b) => CEILINGS.indexOf(a.ceiling) - CEILINGS.indexOf(b.ceiling);
  return [
    listing("Criteria", (evidence.criteria ?? []).map(criterion)),
    listing("Findings", (evidence.findings ?? []).toSorted(gravestFirst).map(finding)),
    listing(
      "Screenshots",
      screenshots.map((name) => screenshot(number, name)),
      "div.grid",
    ),
    listing(
      "Changed files",
      (diff ?? "")
        .split(/^diff --git /m)
        .slice(1)
        .map(diffFile),
    ),
    diffCut && h("p.card.empty", "The diff is cut after 1 MiB."),
    !evidence.commit && h("p.card.empty", "There is no evidence yet."),
  ];
}

export function issueSummary(model, number, { entry, evidence }) {
  const live = sortOut(model).running.find((issue) => issue.issue === number);
  if (!entry && !live)
    return [h("h1", `#${number}`), h("p.card.empty", "This issue is not tracked.")];
  if (!entry) return [h("h1", `#${number}`), runningCard(live, model.board.usual)];
  return [
    h("h1", h("span.number", `#${number}`), " ", entry.title),
    h(
      "p.meta",
      verdictBadges(entry),
      h("span", label(entry.status)),
      pullLink(entry.pr?.number, entry.pr?.url),
      code(entry.branch),
      evidence?.commit && h("span", "checked at ", code(evidence.commit.slice(0, 10))),
      entry.lastActivity && h("span", ago(entry.lastActivity)),
    ),
    live
      ? runningCard(live, model.board.usual)
      : h("div.card", advice(entry.nextAction), h("ul.checklist.inline", phases(entry))),
  ];
}

// The board: what is running, what needs someone, and what is ready.

import {
  advice,
  ago,
  badge,
  bar,
  cost,
  h,
  issueLink,
  label,
  money,
  plural,
  pullLink,
  secondsSince,
  section,
  sign,
  span,
  tile,
  tone,
  verdictBadges,
} from "/parts.js";

const CARDS_SHOWN = 60;
const CRITERIA_SHOWN = 6;
const DAY_SECONDS = 86400;

const isLive = (run) => !run.end && !run.lost;

/** Sorts every issue into one group. `latest` is its part in the newest run that has it. */
export function sortOut({ board, runs }) {
  const groups = { running: [], queued: [], needy: [], ready: [], closed: [] };
  const latest = new Map();
  const busy = new Set();
  for (const run of runs) {
    for (const issue of run.issues) {
      if (!latest.has(issue.issue) && issue.startedMs) latest.set(issue.issue, issue);
      if (isLive(run) && ["running", "queued"].includes(issue.outcome) && !busy.has(issue.issue)) {
        busy.add(issue.issue);
        groups[issue.outcome].push(issue);
      }
    }
  }
  const newestFirst = (a, b) => String(b.lastActivity).localeCompare(a.lastActivity);
  for (const entry of Object.values(board.issues).sort(newestFirst)) {
    if (busy.has(entry.number)) continue;
    const card = { ...entry, latest: latest.get(entry.number) };
    if (entry.isRunning) groups.running.push(heldElsewhere(entry));
    else if (["merged", "abandoned"].includes(entry.status)) groups.closed.push(card);
    else if (entry.status === "ready_for_merge" && !entry.stale) groups.ready.push(card);
    else groups.needy.push(card);
  }
  return groups;
}

/** An issue whose lock is held by something that keeps no journal, such as a skill. */
function heldElsewhere(entry) {
  const phases = Object.entries(entry.phases ?? {}).map(([phase, { status }]) => ({
    phase,
    status,
  }));
  return { issue: entry.number, title: entry.title, phases };
}

function step(row, issue, usual) {
  const running = row.status === "running";
  const seconds = running ? secondsSince(issue.phaseStartedMs) : row.seconds;
  const pace = usual?.[row.phase];
  const share = running
    ? Math.min(0.96, pace ? seconds / pace : 0.5)
    : Number(row.status !== "pending");
  return h(
    `li.${tone(row.status)}`,
    { "aria-label": `${row.phase}: ${label(row.status)}` },
    bar(share, running && pace && seconds > 1.5 * pace + 5 ? "warn" : tone(row.status)),
    h("b", row.phase),
    h(
      "small",
      seconds !== undefined && span(seconds),
      running && pace >= 1 && ` of ~${span(pace)}`,
    ),
  );
}

function doing(issue) {
  if (issue.wakeAtMs) {
    const left = span(-secondsSince(issue.wakeAtMs));
    return h("p.doing.warn", `Waiting, ${left} left: ${issue.waitReason ?? ""}`);
  }
  const silence = secondsSince(issue.heardMs);
  const action = issue.activity ?? (issue.phase ? `${issue.phase} is under way` : "working");
  return h("p.doing", action, silence > 300 && h("span.warn", ` (silent for ${span(silence)})`));
}

export function runningCard(issue, usual) {
  const criteria = issue.criteria ?? [];
  const more = criteria.length - CRITERIA_SHOWN;
  return h(
    "article.card.wide",
    { "data-issue": issue.issue },
    h(
      "div.heading",
      h("h3", issueLink(issue.issue, issue.title)),
      h(
        "p.meta",
        issue.iteration > 1 && badge("running", `round ${issue.iteration}`),
        pullLink(issue.pull, issue.url),
        issue.startedMs && h("span", span(secondsSince(issue.startedMs))),
        h("span", cost(issue)),
      ),
    ),
    h(
      "ol.steps",
      (issue.phases ?? []).map((row) => step(row, issue, usual)),
    ),
    doing(issue),
    h(
      "ul.checklist",
      criteria
        .slice(0, CRITERIA_SHOWN)
        .map((row) => h("li", sign(row.status ?? "not_checked"), h("span", row.text ?? row.id))),
      more > 0 && h("li", `and ${more} more`),
    ),
  );
}

function restingCard(entry) {
  const { latest } = entry;
  const error = latest?.error ?? entry.phases?.[entry.currentPhase]?.error;
  const shade = entry.stale ? "warn" : error ? "bad" : tone(entry.verdict);
  return h(
    `article.card.edge.${shade}`,
    { "data-issue": entry.number },
    h("h3", issueLink(entry.number, entry.title)),
    h(
      "p.meta",
      verdictBadges(entry),
      entry.status !== entry.verdict?.toLowerCase() && h("span", label(entry.status)),
      entry.proof && h("span", entry.proof),
    ),
    error ? h("p.problem", error) : entry.concern && h("p.concern", entry.concern),
    advice(entry.nextAction),
    h(
      "p.meta",
      pullLink(entry.pr?.number, entry.pr?.url),
      latest?.costUsd !== undefined && h("span", cost(latest)),
      entry.lastActivity && h("span", ago(entry.lastActivity)),
    ),
  );
}

const restingRow = (entry) =>
  h(
    "li",
    issueLink(entry.number, entry.title),
    h("span.meta", verdictBadges(entry), label(entry.status)),
  );

const queuedRow = (issue) =>
  h(
    "li",
    issueLink(issue.issue, issue.title),
    h("span.meta", issue.after?.length > 0 && `after #${issue.after.join(", #")}`),
  );

const rows = (title, items, draw) =>
  items.length > 0 && section(title, items.length, h("ul.card.rows", items.map(draw)));

function cards(title, entries) {
  const rest = entries.slice(CARDS_SHOWN);
  return (
    entries.length > 0 &&
    section(
      title,
      entries.length,
      h("div.grid", entries.slice(0, CARDS_SHOWN).map(restingCard)),
      rest.length > 0 && h("ul.card.rows", rest.map(restingRow)),
    )
  );
}

/** For each event of a run's feed: the word that colours it, and its sentence. */
const TELLINGS = {
  issue_start: () => ["running", "started"],
  phase_end: (e) => [e.status, `${e.phase} ${e.status === "success" ? "done" : e.status}`],
  criterion: (e) => [e.status, `${e.id} ${e.status}`],
  waiting: (e) => (e.wakeAtMs ? ["waiting", "is waiting"] : ["running", "goes on"]),
  pull: (e) => ["success", `PR #${e.number} ${e.created ? "opened" : "updated"}`],
  message: (e) => [e.level, e.text],
  issue_end: (e) => [
    e.outcome === "passed" ? e.verdict : e.outcome,
    e.verdict ? `${e.outcome}: ${label(e.verdict).toLowerCase()}` : e.outcome,
  ],
};

function feed(runs) {
  const events = runs.slice(0, 10).flatMap((run) => (run.feed ?? []).toReversed());
  events.sort((a, b) => new Date(b.time) - new Date(a.time));
  const items = events.slice(0, 12).map((event) => {
    const [word, text] = TELLINGS[event.event](event);
    const time = new Date(event.time).toLocaleTimeString([], {
      hourCycle: "h23",
      timeStyle: "short",
    });
    return h(
      "li",
      sign(word),
      h("span", event.issue > 0 && issueLink(event.issue), text),
      h("time", time),
    );
  });
  return items.length > 0 && section("Activity", null, h("ol.card.feed", items));
}

function runRow(run) {
  const passed = run.issues.filter((issue) => issue.outcome === "passed").length;
  const failed = run.issues.some((issue) => issue.outcome === "failed");
  const ending = run.end?.signal ? "stopped" : failed ? "failed" : "passed";
  const word = run.lost ? "lost" : run.end ? ending : "running";
  const note = { lost: ", killed", stopped: ", stopped" }[word] ?? "";
  return h(
    "li",
    sign(word),
    h("span", `${passed} of ${run.issues.length} passed${note}`, h("small", cost(run))),
    h("time", ago(run.startedMs)),
  );
}

function tiles(groups, runs) {
  const recent = runs.filter((run) => isLive(run) || secondsSince(run.startedMs) < DAY_SECONDS);
  const priced = recent.filter((run) => run.costUsd !== undefined);
  const total = priced.reduce((sum, run) => sum + run.costUsd, 0);
  const partial = recent.some((run) => run.unpriced);
  const spent = priced.length ? `${partial ? "≥ " : ""}${money(total)}` : "unknown";
  const shade = (group, name) => (group.length ? name : "plain");
  return h(
    "dl.tiles",
    tile(
      "Running",
      groups.running.length,
      `${groups.queued.length} queued`,
      shade(groups.running, "live"),
    ),
    tile("Need you", groups.needy.length, "failed or to look at", shade(groups.needy, "warn")),
    tile("Ready to merge", groups.ready.length, "reviewed", shade(groups.ready, "good")),
    tile("Spent", recent.length ? spent : "–", `${plural(recent.length, "run")} in 24 hours`),
  );
}

export function boardPage(model) {
  const { board, runs } = model;
  const groups = sortOut(model);
  const running = groups.running.map((issue) => runningCard(issue, board.usual));
  const idle = h("p.card.empty", "Nothing is running. Start with ", h("code", "sequant run ISSUE"));
  return [
    h("h1.unseen", "Board"),
    board.error && h("p.card.problem", { role: "alert" }, board.error),
    tiles(groups, runs),
    h(
      "div.columns",
      h(
        "div",
        section("Running", running.length || null, running.length ? running : idle),
        h("div.pair", cards("Needs you", groups.needy), cards("Ready to merge", groups.ready)),
        rows("Queued", groups.queued, queuedRow),
        rows("Closed", groups.closed, restingRow),
      ),
      h(
        "aside",
        feed(runs),
        runs.length > 0 && section("Runs", null, h("ol.card.feed", runs.slice(0, 8).map(runRow))),
      ),
    ),
  ];
}

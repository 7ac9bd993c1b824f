// Charts of what `sequant stats` reports.

import { bar, cost, h, label, money, percent, plural, section, span, tile, tone } from "/parts.js";

const WEEKS_SHOWN = 16;
const ROWS_SHOWN = 12;

/** A column for each week. `parts` gives its [value, shade] pieces, from the bottom. */
function weekly(title, weeks, parts, describe) {
  const total = (week) => parts(week).reduce((sum, [value]) => sum + value, 0);
  const top = Math.max(...weeks.map(total)) || 1;
  const slot = 100 / Math.max(weeks.length, 6);
  const columns = weeks.map((week, index) => {
    const middle = `${(index + 0.5) * slot}%`;
    let y = 140;
    const pieces = parts(week).map(([value, shade]) => {
      const height = (120 * value) / top;
      y -= height;
      return h(`rect.${shade}`, {
        x: `${(index + 0.15) * slot}%`,
        width: `${0.7 * slot}%`,
        y,
        height,
        rx: 2,
      });
    });
    const labelled = (weeks.length - 1 - index) % Math.ceil(weeks.length / 8) === 0;
    return h(
      "g",
      h("title", `Week of ${week.name}: ${describe(week)}`),
      pieces,
      labelled && h("text", { x: middle, y: y - 6 }, describe(week)),
      labelled && h("text", { x: middle, y: 158 }, week.name.slice(5)),
    );
  });
  const spoken = weeks.map((week) => `${week.name}: ${describe(week)}`).join(", ");
  return section(
    title,
    null,
    h("div.card", h("svg.chart", { role: "img", "aria-label": spoken }, columns)),
  );
}

/** A bar for each item. `draw` gives its [name, share, shade, figure]. */
function ranking(title, items, draw) {
  const rows = items.slice(0, ROWS_SHOWN).map((item) => {
    const [name, share, shade, figure] = draw(item);
    return h(
      "tr",
      h("th", { scope: "row" }, name),
      h("td.stretch", bar(share, shade)),
      h("td", figure),
    );
  });
  return rows.length > 0 && section(title, null, h("div.card", h("table", h("tbody", rows))));
}

function agentTable(agents) {
  const heads = [
    "Agent and model",
    "Issues",
    "Passed",
    "Ready",
    "Spent",
    "Per ready PR",
    "Overruled",
  ];
  const row = (agent) => {
    const figures = [agent.count, percent(agent.successRate), agent.ready, money(agent.costUsd)];
    figures.push(money(agent.costPerReadyUsd), percent(agent.overruledRate));
    return h(
      "tr",
      h("th", { scope: "row" }, agent.name),
      figures.map((figure) => h("td", figure)),
    );
  };
  const head = h(
    "thead",
    h(
      "tr",
      heads.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  const table = h(
    "div.card.scrolls",
    { tabindex: 0 },
    h("table", head, h("tbody", agents.map(row))),
  );
  return agents.length > 0 && section("By agent and model", null, table);
}

function tiles({ all, firstPass, runs }) {
  const spent = all.costUsd === undefined ? "no cost reported" : `${cost(all)} in all`;
  return h(
    "dl.tiles",
    tile(
      "Passed",
      percent(all.successRate),
      `${all.passed} of ${plural(all.count, "issue")}, in ${plural(runs, "run")}`,
    ),
    tile("Ready at first review", percent(firstPass.rate), `${firstPass.count} of ${firstPass.of}`),
    tile(
      "Host overruled the agent",
      percent(all.overruledRate),
      `${all.overruled} of ${all.reviewed}`,
    ),
    tile("Cost for each ready PR", money(all.costPerReadyUsd), spent),
  );
}

export function statsPage(stats) {
  const skipped = stats.skipped.map((why) => h("p.card.problem", `Skipped ${why}`));
  const title = h("h1.unseen", "Stats");
  if (!stats.runs) return [title, skipped, h("p.card.empty", "No run has ended yet.")];
  const weeks = stats.weeks.slice(-WEEKS_SHOWN);
  const slowest = Math.max(...stats.phases.map((phase) => phase.avgSeconds));
  const share = (shade) => (row) => [
    label(row.name),
    row.rate / 100,
    shade ?? tone(row.name),
    row.count,
  ];
  const success = (row) => [
    row.name,
    row.successRate / 100,
    "good",
    `${row.passed} of ${row.count}`,
  ];
  const outcomes = (week) => [
    [week.passed, "good"],
    [week.count - week.passed, "bad"],
  ];
  const duration = (row) => [row.name, row.avgSeconds / slowest, "live", span(row.avgSeconds)];
  return [
    title,
    skipped,
    tiles(stats),
    h(
      "div.grid.halves",
      weekly("Passed and failed, by week", weeks, outcomes, (week) => percent(week.successRate)),
      stats.all.priced > 0
        ? weekly(
            "Spent, by week",
            weeks,
            (week) => [[week.costUsd ?? 0, "live"]],
            (week) => money(week.costUsd),
          )
        : weekly(
            "Average time, by week",
            weeks,
            (week) => [[week.avgSeconds, "live"]],
            (week) => span(week.avgSeconds),
          ),
      ranking("Average time of each phase", stats.phases, duration),
      ranking("Verdicts of reviews", stats.verdicts, share()),
      ranking("Passed, by label", stats.labels, success),
      ranking("Passed, by kind of run", stats.modes, success),
      ranking("Causes of failure", stats.failures, share("bad")),
      ranking("Gates that lowered a verdict", stats.gates, share("warn")),
    ),
    agentTable(stats.agents),
  ];
}

// Listens to the server, and keeps the page that the address names up to date.

import { boardPage, sortOut } from "/board.js";
import { evidenceSections, issueSummary } from "/issue.js";
import { h, morph } from "/parts.js";
import { statsPage } from "/stats.js";

const RUNS_KEPT = 200;
const RECONNECT_MS = 2000;

const byId = (id) => document.getElementById(id);
const number = Number(location.pathname.match(/^\/issues\/(\d+)$/)?.[1]);
const source = number ? `/api/issues/${number}` : location.pathname === "/stats" && "/api/stats";
const model = { board: null, runs: [] };
// The first is drawn every second; the second only when what was fetched changes.
const [ticking, steady] = [h("div"), h("div")];
let events = null;
let fetched = null;
let fetches = 0;
let drawing = false;

function draw() {
  drawing = false;
  if (!model.board) return;
  const { running, needy } = sortOut(model);
  const news = [
    running.length && `${running.length} running`,
    needy.length && `${needy.length} for you`,
  ];
  document.title = [number && `#${number}`, ...news, model.board.project, "Sequant"]
    .filter(Boolean)
    .join(" · ");
  byId("project").textContent = model.board.project;
  if (!source) morph(ticking, h("div", boardPage(model)));
  else if (number && fetched) morph(ticking, h("div", issueSummary(model, number, fetched)));
}

function drawSoon() {
  if (!drawing) setTimeout(draw, 30);
  drawing = true;
}

async function refetch() {
  const mine = ++fetches;
  const reply = await fetch(source).then(
    (response) => response.json(),
    () => null,
  );
  if (!reply || mine !== fetches) return;
  fetched = reply;
  morph(steady, h("div", number ? evidenceSections(number, reply) : statsPage(reply)));
  drawSoon();
}

function showConnection(text, shade) {
  byId("connection").textContent = text;
  byId("connection").className = `connection ${shade}`;
}

// A browser has six connections for one site, so of the hidden tabs only the board keeps its own.
function listen() {
  events?.close();
  if (source && document.hidden) return;
  events = new EventSource("/events");
  events.addEventListener("open", () => {
    model.runs = [];
    showConnection("Live", "good");
  });
  events.addEventListener("error", () => {
    events.close();
    showConnection("Offline", "bad");
    setTimeout(listen, RECONNECT_MS);
  });
  events.addEventListener("issues", ({ data }) => {
    model.board = JSON.parse(data);
    if (source) refetch();
    drawSoon();
  });
  events.addEventListener("run", ({ data }) => {
    const run = JSON.parse(data);
    const runs = [run, ...model.runs.filter((other) => other.run !== run.run)];
    model.runs = runs.sort((a, b) => b.startedMs - a.startedMs).slice(0, RUNS_KEPT);
    drawSoon();
  });
}

function offerThemes() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  byId("theme").addEventListener("click", () => {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const wanted = (root.dataset.theme || preferred) === "dark" ? "light" : "dark";
    root.dataset.theme = wanted === preferred ? "" : wanted;
    localStorage.setItem("theme", root.dataset.theme);
  });
}

byId("main").replaceChildren(ticking, steady);
document.querySelector(`nav a[href="${source === "/api/stats" ? "/stats" : "/"}"]`).ariaCurrent =
  number ? null : "page";
offerThemes();
listen();
if (source) document.addEventListener("visibilitychange", listen);
setInterval(() => document.hidden || drawSoon(), 1000);

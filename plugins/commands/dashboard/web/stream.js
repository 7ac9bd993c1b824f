// A worker that listens to the server for all tabs. A browser has six connections for one site, so
// with a stream for each tab the seventh request would wait for ever.

const RECONNECT_MS = 2000;
const RUNS_KEPT = 40;
const DAY_MS = 86400000;

const tabs = new Set();
let news = {};
let telling = false;

function tell(more) {
  news = { ...news, ...more };
  if (telling) return;
  telling = true;
  setTimeout(() => {
    telling = false;
    for (const tab of tabs) tab.postMessage(news);
  }, 30);
}

function withRun(runs, run) {
  const matters = (each) => (!each.end && !each.lost) || Date.now() - each.startedMs < DAY_MS;
  return [run, ...runs.filter((other) => other.run !== run.run)]
    .sort((a, b) => b.startedMs - a.startedMs)
    .filter((each, index) => index < RUNS_KEPT || matters(each));
}

// The server sends the runs first, so a page has all there is once it has the issues.
function listen() {
  const events = new EventSource("/events");
  let runs = [];
  let complete = false;
  events.addEventListener("run", ({ data }) => {
    runs = withRun(runs, JSON.parse(data));
    if (complete) tell({ runs });
  });
  events.addEventListener("issues", ({ data }) => {
    complete = true;
    tell({ online: true, board: JSON.parse(data), runs, edition: (news.edition ?? 0) + 1 });
  });
  events.addEventListener("error", () => {
    events.close();
    tell({ online: false });
    setTimeout(listen, RECONNECT_MS);
  });
}

function serve(tab) {
  tab.onmessage = ({ data }) => {
    if (data === "leave") tabs.delete(tab);
    else tabs.add(tab);
    tell({});
  };
}

if ("onconnect" in self) self.onconnect = ({ ports }) => serve(ports[0]);
else serve(self);
listen();

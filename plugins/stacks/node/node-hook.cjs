// Loaded into every Node process of a test command. If that process is a test runner, asks it for a
// report. The tests themselves get an environment without any of this.
const fs = require("fs");
const path = require("path");

const option = `--require "${__filename}"`;
const shim = path.join(__dirname, "node") + path.delimiter;
const reportFile = (runner) => path.join(__dirname, "reports", `${process.pid}.${runner}`);
const has = (pattern) => process.argv.slice(2).some((word) => pattern.test(word));

function leave() {
  const options = (process.env.NODE_OPTIONS || "").split(option).join("").trim();
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
  process.env.PATH = (process.env.PATH || "").split(shim).join("");
}

function addArguments(...words) {
  const end = process.argv.indexOf("--");
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...words);
}

function neverBail() {
  const at = process.argv.findIndex((word) => /^--bail(=|$)/.test(word));
  if (at > 0) process.argv.splice(at, /^\d+$/.test(process.argv[at + 1]) ? 2 : 1);
  addArguments("--bail=0");
}

function jest() {
  leave();
  if (has(/^--(json|outputFile|listTests|showConfig|version)/)) return;
  // Jest reads them at once, and may then run tests that read them too in this very process.
  const given = process.argv.slice();
  setImmediate(() => process.argv.splice(0, Infinity, ...given));
  neverBail();
  addArguments("--json", `--outputFile=${reportFile("jest")}`);
}

function vitest() {
  leave();
  if (has(/^(--outputFile(=|$)|--reporter=json|json$|--version|bench$|list$)/)) return;
  neverBail();
  if (!has(/^--reporter/)) addArguments("--reporter=default");
  addArguments("--reporter=json", `--outputFile.json=${reportFile("vitest")}`);
}

function listenToMocha(runner) {
  const out = fs.openSync(reportFile("mocha"), "a");
  const write = fs.writeSync; // before a test replaces it
  const note = (status) => (test, error) => {
    const name = (test.titlePath ? test.titlePath() : [test.fullTitle()]).join(" > ");
    const file = test.file || (test.parent ? test.parent.file : undefined);
    const row = { name, status, file, broken: test.type === "hook" };
    if (error) row.message = String(error.stack ?? error.message);
    write(out, `${JSON.stringify(row)}\n`);
  };
  return runner.on("pass", note("passed")).on("fail", note("failed")).on("pending", note("skipped"));
}

function mocha(program) {
  const Mocha = require(program.replace(/(bin|lib)\/(cli\/)?[^/]*$/, ""));
  const run = Mocha.prototype.run;
  Mocha.Suite.prototype.bail = function (...given) {
    return given.length ? this : false;
  };
  Mocha.prototype.run = function (...given) {
    Mocha.prototype.run = run;
    leave();
    return listenToMocha(run.apply(this, given));
  };
}

function ava() {
  leave();
  if (!has(/^(--tap|-t|--watch|debug|reset-cache)$/)) addArguments("--tap");
}

const runners = [
  [/\/(jest|jest-cli)\/bin\/jest\.js$/, jest],
  [/\/react-scripts\/scripts\/test\.js$/, jest],
  [/\/vitest\/vitest\.mjs$/, vitest],
  [/\/mocha\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.js)$/, mocha],
  [/\/ava\/(entrypoints\/)?cli\.m?js$/, ava],
];

try {
  const program = fs.realpathSync(process.argv[1]);
  const runner = runners.find(([pattern]) => pattern.test(program));
  if (runner) runner[1](program);
  // A package manager, perhaps, whose scripts should find the stand-in for node again.
  else if (!process.env.PATH.includes(shim)) process.env.PATH = shim + process.env.PATH;
} catch (_) {
  // No script, or a runner that has changed: the command runs as it would have, with no report.
}

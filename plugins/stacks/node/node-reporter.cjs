// A reporter for node:test that writes one line of JSON for each test, and prints nothing.
const fs = require("node:fs");
const path = require("node:path");

function statusOf(type, data) {
  if (data.skip || data.todo) return "skipped";
  return type === "test:pass" ? "passed" : "failed";
}

function messageOf(data) {
  const reason = [data.skip, data.todo].find((said) => typeof said === "string");
  const error = data.details?.error;
  const cause = error?.cause ?? error;
  return reason ?? (cause && String(cause.stack ?? cause.message ?? cause));
}

function rowOf(type, data, groups) {
  const error = data.details?.error;
  const row = { status: statusOf(type, data), file: data.file, message: messageOf(data) };
  const file = path.resolve(data.name);
  if (data.nesting === 0 && (file === data.file || (!data.file && fs.existsSync(file)))) {
    // It stands for a whole file, and says nothing of any test unless it failed.
    // Why is in the output.
    return row.status === "failed" ? { status: "failed", file, name: file, broken: true } : null;
  }
  const isGroup = data.details?.type === "suite";
  if (isGroup && (row.status === "passed" || error?.failureType === "subtestsFailed")) return null;
  return { ...row, name: [...groups.slice(0, data.nesting), data.name].join(" > ") };
}

module.exports = async function* report(events) {
  const out = fs.openSync(path.join(__dirname, "reports", `${process.pid}.node`), "a");
  const groups = [];
  for await (const { type, data } of events) {
    if (type === "test:start") groups[data.nesting] = data.name;
    const row = (type === "test:pass" || type === "test:fail") && rowOf(type, data, groups);
    if (row) fs.writeSync(out, `${JSON.stringify(row)}\n`);
  }
  yield "";
};

// openapi-check.cjs NODE_MODULES DESCRIPTION < exchanges.json
// Prints a JSON list of what the description has against the exchanges.
const fs = require('fs');
const [modules, file] = process.argv.slice(2);
const Ajv = require(`${modules}/ajv`);
const addFormats = require(`${modules}/ajv-formats`);
const spec = JSON.parse(fs.readFileSync(file, 'utf8'));

// JSON Schema has no `nullable`.
(function spellOutNull(node) {
  if (!node || typeof node !== 'object') return;
  if (node.nullable === true) {
    const { nullable, ...rest } = node;
    for (const key in node) delete node[key];
    node.anyOf = [{ type: 'null' }, rest];
  }
  Object.values(node).forEach(spellOutNull);
})(spec);

const ajv = addFormats(new Ajv({ strict: false, logger: false, validateSchema: false }));
ajv.addSchema({ components: { schemas: spec.components.schemas } }, 'gh');
const follow = (node) =>
  node?.$ref ? follow(node.$ref.split('/').slice(1).reduce((at, key) => at[key], spec)) : node;
const compiled = new Map();

function variants(schema) {
  schema = follow(schema) ?? {};
  return [schema, ...(schema.anyOf ?? schema.oneOf ?? schema.allOf ?? []).flatMap(variants)];
}

// A schema accepts keys that it does not name, so a misspelt one would pass.
function unknownKeys(value, schemas, where) {
  if (!value || typeof value !== 'object') return [];
  const all = schemas.flatMap(variants);
  if (Array.isArray(value))
    return value.flatMap((item) => unknownKeys(item, all.map((s) => s.items), `${where}[]`));
  return Object.keys(value).flatMap((key) => {
    const named = all.map((s) => s.properties?.[key]).filter(Boolean);
    return named.length ? unknownKeys(value[key], named, `${where}.${key}`) : [`unknown ${where}.${key}`];
  });
}

function checkBody(value, holder, where) {
  const schema = follow(holder)?.content?.['application/json']?.schema;
  if (!schema) return value === null ? [] : [`${where} should have no body`];
  if (!compiled.has(schema))
    compiled.set(schema, ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"gh#/'))));
  const check = compiled.get(schema);
  if (!check(value)) return [ajv.errorsText(check.errors, { dataVar: where })];
  return unknownKeys(value, [schema], where);
}

function checkQuery(query, operation) {
  const known = (operation.parameters ?? []).map(follow).filter((p) => p.in === 'query');
  return Object.entries(query).flatMap(([name, value]) => {
    const parameter = known.find((p) => p.name === name);
    if (!parameter) return [`unknown parameter ${name}`];
    return parameter.schema.enum?.includes(value) === false ? [`bad ${name}=${value}`] : [];
  });
}

function check({ method, path, query, request, status, reply }) {
  const parts = path.split('/');
  const fits = (template) =>
    template.length === parts.length && template.every((t, i) => t[0] === '{' || t === parts[i]);
  const [template] = Object.keys(spec.paths)
    .filter((t) => fits(t.split('/')) && spec.paths[t][method.toLowerCase()])
    .sort((a, b) => a.split('{').length - b.split('{').length);
  if (!template) return ['no such operation'];
  const operation = spec.paths[template][method.toLowerCase()];
  const response = operation.responses[status];
  return [
    ...checkQuery(query, operation),
    ...checkBody(request, operation.requestBody, 'request'),
    ...(response ? checkBody(reply, response, 'reply') : [`status ${status} is not described`]),
  ];
}

const exchanges = JSON.parse(fs.readFileSync(0, 'utf8'));
const found = exchanges.flatMap((e) => check(e).map((text) => `${e.method} ${e.path}: ${text}`));
console.log(JSON.stringify([...new Set(found)]));

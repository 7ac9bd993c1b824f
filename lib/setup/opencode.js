// Sequant's shim for opencode: it offers the skills as commands, adds the MCP server, and puts each
// tool call to `sequant hook` in the form that Claude Code's hooks get.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const program = process.env.SEQUANT_PROGRAM || 'sequant';
const TOOLS = { bash: 'Bash', read: 'Read', grep: 'Grep', edit: 'Edit', write: 'Write' };

function commandsIn(folder) {
  const commands = {};
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const file = join(folder, name, 'SKILL.md');
    const skill = existsSync(file) && /^description: ([^\n]*)$.*?^---$(.*)/ms.exec(readFileSync(file, 'utf8'));
    if (skill) commands[name] = { description: skill[1].trim(), template: skill[2].trim() };
  }
  return commands;
}

function callsOf(tool, args) {
  if (tool in TOOLS) {
    return [[TOOLS[tool], { command: args.command, file_path: args.filePath, path: args.path }]];
  }
  const patched = (args.patchText ?? '').matchAll(/^\*\*\* (?:\w+ File|Move to): (.+)$/gm);
  return [...patched].map((match) => ['Edit', { file_path: match[1] }]);
}

function guard(cwd, [tool_name, tool_input]) {
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', cwd, tool_name, tool_input });
  const { status, stdout, stderr } = spawnSync(program, ['hook'], { input, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr || `HOOK_BLOCKED: ${program} is not on PATH`);
  // The hook wants a person's answer, and a plugin has no way to ask for it.
  if (stdout) throw new Error('HOOK_BLOCKED: ask the user to run this command themselves');
}

export const Sequant = async ({ directory, worktree }) => ({
  config: async (config) => {
    if (process.env.SEQUANT_ORCHESTRATOR) return;
    config.command = { ...commandsIn(join(worktree, '.agents/skills')), ...config.command };
    config.mcp = { sequant: { type: 'local', command: [program, 'serve'] }, ...config.mcp };
  },
  'tool.execute.before': async ({ tool }, { args }) => {
    if (process.env.CLAUDE_HOOKS_DISABLED === 'true') return;
    for (const call of callsOf(tool, args)) guard(args.workdir ?? directory, call);
  },
});

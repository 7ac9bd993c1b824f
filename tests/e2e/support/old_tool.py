"""The TypeScript Sequant's interface: each command, flag, variable, setting and marker.

All of it works here, but for what INERT, REMOVED and UNUSED name.
"""

SHAPING = "--max-iterations= --timeout= --no-mcp --models= --efforts= --escalate-effort"
# A flag that takes a value ends in "=". Letters come before their long names.
COMMANDS = {
    "run": f"""{SHAPING} --phases= --sequential --concurrency= --batch= --chain --no-chain
        --stacked --strict-preflight --base= -d/--dry-run -v/--verbose -s/--quiet
        -Q/--quality-loop -q/--quality-loop --testgen --security-review --ready-gate --resume
        -f/--force --signal-other --agent= --auto-wait= --log-json --no-log --log-path=
        --smart-tests --no-smart-tests --no-retry --no-rebase --no-pr --no-relay --no-tui
        --reflect --qa-gate --experimental-tui --full-qa --model-ladder=
        --no-color""",
    "ready": f"{SHAPING} --policy= --budget= --json -v/--verbose",
    "merge": """--check --scan --review --all --post --watch --interval= --timeout= --json
        -v/--verbose""",
    "resume": "-d/--dry-run",
    "status": "--issues --json --offline --rebuild --cleanup --dry-run --max-age= --all",
    "state": "--json -v/--verbose -f/--force -d/--dry-run --max-age= --all",
    "locks": "--json -f/--force --command= --skip-pid-check --signal-other --issue= --session-id=",
    "worktree": "--json --issue=",
    "logs": "-p/--path= -n/--last= -i/--issue= --failed --json --rotate -d/--dry-run -v/--verbose",
    "stats": "-p/--path= --csv --json --detailed --label= --since=",
    "init": """-s/--stack= -y/--yes -f/--force -i/--interactive
        --no-agents-md --mcp --upgrade-skills --agent=""",
    "update": "-d/--dry-run -f/--force -y/--yes",
    "sync": "-d/--dry-run -f/--force -q/--quiet --only= --no-agents-md",
    "doctor": "--skip-issue-check -q/--quiet",
    "dashboard": "-p/--port= --no-open -v/--verbose",
    "serve": "--transport= --port=",
    "prompt": "--type= --wait= --json",
    "watch": "--json",
    "abort": "--force --grace= --json",
    "conventions": "--detect --reset --format=",
}

# With the default of each; None where it has none.
SETTINGS = {
    "version": "1.0",
    **dict.fromkeys(
        """run.logJson run.autoDetectPhases run.smartTests run.mcp run.retry run.relay
        run.rotation.enabled scopeAssessment.enabled scopeAssessment.skipIfSimple
        qa.markdownOnlyCiRelaxed""".split(),
        True,
    ),
    **dict.fromkeys(
        """run.sequential run.qualityLoop run.effortEscalation agents.parallel
        agents.isolateParallel run.autoMerge run.fullQa""".split(),
        False,
    ),
    **dict.fromkeys(
        """run.defaultBase run.agent run.pmRun run.devUrl run.mcpAllowlist run.aider.model
        run.aider.extraArgs run.phases run.modelLadder""".split()
    ),
    "run.aider.editFormat": "diff",
    "run.prIssueLink": "fixes",
    "run.logPath": ".sequant/logs",
    "run.timeout": 1800,
    "run.concurrency": 3,
    "run.maxIterations": 3,
    "run.autoWaitMinutes": 0,
    "run.staleBranchThreshold": 5,
    "run.resolvedIssueTTL": 7,
    "run.rotation.maxSizeMB": 10,
    "run.rotation.maxFiles": 100,
    "agents.model": "haiku",
    "scopeAssessment.trivialThresholds.maxACItems": 3,
    "scopeAssessment.trivialThresholds.maxDirectories": 1,
    **{
        f"scopeAssessment.thresholds.{name}.{colour}": limit
        for name, limits in {
            "featureCount": (2, 3),
            "acItems": (6, 9),
            "fileEstimate": (8, 13),
            "directorySpread": (3, 5),
        }.items()
        for colour, limit in zip(("yellow", "red"), limits, strict=True)
    },
    "qa.smallDiffThreshold": 100,
    "qa.markdownOnlySafeCiPatterns": ["build (*)", "Plugin Structure Validation"],
    "ready.policy": "ac",
}

VARIABLES_READ = """SEQUANT_QUALITY_LOOP SEQUANT_TESTGEN SEQUANT_SECURITY_REVIEW SEQUANT_SMART_TESTS
    SEQUANT_MAX_ITERATIONS SEQUANT_AUTO_WAIT_MINUTES PHASE_TIMEOUT PHASES SEQUANT_LOCKS_DIR
    SEQUANT_SKILL_LOCK_TTL_MS SEQUANT_MAX_LOCK_AGE_MS SEQUANT_ORCHESTRATOR SEQUANT_MINIMAL NO_COLOR
    FORCE_COLOR ANTHROPIC_MODEL CLAUDE_HOOKS_DISABLED""".split()
VARIABLES_SET = """SEQUANT_ORCHESTRATOR SEQUANT_PHASE CLAUDE_HOOKS_SMART_TESTS SEQUANT_WORKTREE
    SEQUANT_ISSUE SEQUANT_LAST_VERDICT SEQUANT_FAILED_ACS SEQUANT_FULL_QA SEQUANT_ISSUE_TYPE
    SEQUANT_RELAY""".split()
MARKERS = """SEQUANT_PHASE SEQUANT_SPEC SEQUANT_MUTATION SEQUANT_QA_GAPS SEQUANT_RUN_ID
    SEQUANT_PROGRESS sequant:agents-md""".split()

# Accepted with a notice.
INERT = {
    "run": ["--qa-gate", "--experimental-tui"],
    "settings": {
        "version": "2.0",
        "run.staleBranchThreshold": 9,
        "run.pmRun": "pnpm run",
        "agents.parallel": True,
        "agents.isolateParallel": True,
        "agents.model": "opus",
    },
}
# The changelog names them.
REMOVED = """assess-render --isolate-parallel --skip-setup --no-symlinks SEQUANT_TEMPLATES_DIR
    SEQUANT_DEBUG_RENDERER SEQUANT_DEBUG_RENDERER_FILE CLAUDE_HOOKS_SECURITY
    CLAUDE_HOOKS_FILE_LOCKING CLAUDE_HOOKS_COVERAGE CLAUDE_HOOKS_WEBHOOK_URL""".split()
# Passed only between that tool's own skills and hook scripts.
UNUSED = """SEQUANT_ISOLATE_PARALLEL SEQUANT_RELAY_FRAME SEQUANT_SPEC_TIER assess:action
    assess:phases assess:quality-loop solve:phases sequant:local-override""".split()

#include <sequant/kit/job.h>

SQ_LAYOUT(sq_job_agent, {SQ_FIELD(sq_job_agent, "name", name)},
          {SQ_FIELD(sq_job_agent, "shell", shell), .traits = SQ_FIELD_ALWAYS},
          {SQ_FIELD(sq_job_agent, "schema", schema), .traits = SQ_FIELD_ALWAYS},
          {SQ_FIELD(sq_job_agent, "mcp", mcp), .traits = SQ_FIELD_ALWAYS});

SQ_LAYOUT(sq_peer, {SQ_FIELD(sq_peer, "issue", issue)}, {SQ_FIELD(sq_peer, "title", title)},
          {SQ_FIELD(sq_peer, "after", after)}, {SQ_FIELD(sq_peer, "pull", pull)},
          {SQ_FIELD(sq_peer, "branch", branch)}, {SQ_FIELD(sq_peer, "base", base)},
          {SQ_FIELD(sq_peer, "head", head)},
          {SQ_ARRAY_FIELD(sq_peer, "criteria", criteria, sq_criterion), .traits = SQ_FIELD_ALWAYS});

SQ_LAYOUT(
    sq_phase_job, {SQ_FIELD(sq_phase_job, "phase", phase)},
    {SQ_FIELD(sq_phase_job, "iteration", iteration)},
    {SQ_STRUCT_FIELD(sq_phase_job, "issue", issue, sq_issue)},
    {SQ_ARRAY_FIELD(sq_phase_job, "criteria", criteria, sq_criterion), .traits = SQ_FIELD_ALWAYS},
    {SQ_FIELD(sq_phase_job, "nonGoals", non_goals), .traits = SQ_FIELD_ALWAYS},
    {SQ_FIELD(sq_phase_job, "checkout", checkout)}, {SQ_FIELD(sq_phase_job, "gitDir", git_dir)},
    {SQ_FIELD(sq_phase_job, "worktree", worktree)}, {SQ_FIELD(sq_phase_job, "branch", branch)},
    {SQ_FIELD(sq_phase_job, "baseBranch", base_branch)}, {SQ_FIELD(sq_phase_job, "base", base)},
    {SQ_FIELD(sq_phase_job, "head", head)},
    {SQ_FIELD(sq_phase_job, "commands", commands), .traits = SQ_FIELD_OBJECT},
    {SQ_FIELD(sq_phase_job, "provisioned", provisioned), .traits = SQ_FIELD_ALWAYS},
    {SQ_FIELD(sq_phase_job, "artifacts", artifacts)}, {SQ_FIELD(sq_phase_job, "cache", cache)},
    {SQ_FIELD(sq_phase_job, "fresh", fresh), .traits = SQ_FIELD_ALWAYS},
    {SQ_FIELD(sq_phase_job, "written", written)}, {SQ_FIELD(sq_phase_job, "tenant", tenant)},
    {SQ_FIELD(sq_phase_job, "baseTrusted", base_trusted), .traits = SQ_FIELD_ALWAYS},
    {SQ_FIELD(sq_phase_job, "sandbox", sandbox)},
    {SQ_FIELD(sq_phase_job, "phases", phases), .traits = SQ_FIELD_ALWAYS},
    {SQ_STRUCT_FIELD(sq_phase_job, "agent", agent, sq_job_agent)},
    {SQ_FIELD(sq_phase_job, "notes", notes), .traits = SQ_FIELD_OBJECT},
    {SQ_FIELD(sq_phase_job, "details", details), .traits = SQ_FIELD_OBJECT},
    {SQ_ARRAY_FIELD(sq_phase_job, "findings", findings, sq_finding), .traits = SQ_FIELD_ALWAYS},
    {SQ_WORD_FIELD(sq_phase_job, "verdict", verdict, sq_verdict_names),
     .traits = SQ_FIELD_ANY_WORD},
    {SQ_STRUCT_FIELD(sq_phase_job, "previous", previous, sq_report)},
    {SQ_ARRAY_FIELD(sq_phase_job, "repair", repair, sq_finding)},
    {SQ_ARRAY_FIELD(sq_phase_job, "peers", peers, sq_peer)});

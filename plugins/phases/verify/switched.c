/* The switched tree: head, with a probe at each site that the branch changes. */
#include "proof.h"

enum { REBUILDS = 3 };

/* A file with no probe gets an empty line where the poisoned tree has poison, so a check that only
 * compares bytes fails here too. */
static const char *switched_text(proof *p, const changed *file, const probe *selected)
{
    edit *e = edit_of(p, file);
    if (!e || e->is_generated) {
        bool marked = !e && is_unread_source(file) && file->after &&
                      !sq_source_is_generated(p->pool, file->before);
        return marked ? with_first_line(p, file->after, "") : NULL;
    }
    const char *text =
        sq_probes_write(file->new_syntax, e->sites, selected ? selected->site : NULL);
    return with_old_pieces_quoted(p, e, text);
}

const char *tree_switched(proof *p, const probe *selected)
{
    if (p->switched && !selected)
        return p->switched;
    sq_tree_entry *entries = sq_alloc(p->pool, (p->file_count + 1) * sizeof *entries);
    size_t count = 0;
    EACH_FILE (file, p) {
        const char *text = switched_text(p, file, selected);
        if (text)
            entries[count++] =
                (sq_tree_entry){.path = file->path, .mode = file->git->after.mode, .text = text};
    }
    const char *tree = tree_edit(p, p->head, entries, count);
    return selected ? tree : (p->switched = tree);
}

/* Moves on to their next form the probes on the lines that a failure names. */
static bool lower_probes(proof *p, const char *output)
{
    bool any = false;
    SQ_EACH (named, places_named(p, output)) {
        SQ_EACH (e, p->edits) {
            if (!sq_eq(e->file->path, named->path))
                continue;
            SQ_EACH (site, e->sites) {
                if (named->line < site->written_line || named->line > site->written_last_line)
                    continue;
                site->form++;
                site->written_line = site->written_last_line = 0; /* once for each build */
                any = true;
            }
        }
    }
    if (any)
        p->switched = NULL;
    return any;
}

/* Probes may spoil a figure of coverage or a rule of style, so where the tests are known it is they
 * that count. */
bool is_calm(const sq_check_result *result, const sq_check_result *on_head)
{
    size_t passed = sq_test_results_count(result->tests, SQ_TEST_PASSED);
    size_t wanted = sq_test_results_count(on_head->tests, SQ_TEST_PASSED);
    if (sq_test_results_count(result->tests, SQ_TEST_FAILED) >
        sq_test_results_count(on_head->tests, SQ_TEST_FAILED))
        return false;
    return result->passed ? passed || !wanted : passed && passed >= wanted && !result->timed_out;
}

static const char *build_failure(proof *p, const char *tree)
{
    const char *command = sq_json_str(p->commands, "build", NULL);
    if (sq_blank(command) || !run_build(p, p->head, 0)->passed)
        return NULL;
    const sq_check_result *build = run_command(p, &(sq_check_run){.tree = tree,
                                                                  .command = command,
                                                                  .label = "build on switched",
                                                                  .output_limit = LONG_OUTPUT});
    return build->passed ? NULL : build->output;
}

sq_check_result *run_calm(proof *p, const claim *c)
{
    const char *label = sq_fmt(p->pool, "%s on switched", c->id);
    for (;;) {
        const char *tree = tree_for_check(p, c, tree_switched(p, NULL));
        bool may_lower = !p->settled && p->rebuilds < REBUILDS;
        const char *failure = may_lower ? build_failure(p, tree) : NULL;
        if (failure && lower_probes(p, failure)) {
            p->rebuilds++;
            continue;
        }
        sq_check_result *result =
            share_of(p, c, run_probed(p, tree, c->command, label, NO_FAULT, NULL));
        if (is_calm(result, c->on_head))
            return result;
        if (may_lower && !c->narrowed && lower_probes(p, result_text(p, result))) {
            p->rebuilds++;
            continue;
        }
        if (p->uncapped)
            return result;
        /* A sanitizer asks for far more memory than it uses. */
        p->uncapped = true;
        result = share_of(p, c, run_probed(p, tree, c->command, label, NO_FAULT, NULL));
        p->uncapped = is_calm(result, c->on_head);
        return result;
    }
}

sq_check_result *run_fault(proof *p, const claim *c, const probe *fault)
{
    bool is_constant = sq_site_fault(fault->site) == SQ_FAULT_CONSTANT;
    const char *tree = tree_for_check(p, c, tree_switched(p, is_constant ? fault : NULL));
    const char *label = sq_fmt(p->pool, "%s with a fault at %s", c->id, place_of(p, fault));
    return share_of(p, c, run_probed(p, tree, c->command, label, fault->site->id, c->calm));
}

bool fault_happened(const probe *fault, const sq_check_result *result)
{
    return sq_site_fault(fault->site) == SQ_FAULT_CONSTANT || was_reached(result, fault->site->id);
}

/* A check that fails for what an earlier run left behind would seem to notice every fault. */
bool is_still_calm(proof *p, const claim *c, const probe *after)
{
    const char *tree = tree_for_check(p, c, tree_switched(p, NULL));
    const char *label = sq_fmt(p->pool, "%s on switched, again", c->id);
    int none = NO_FAULT_AGAIN + (after ? after->site->id % (FIRST_PROBE / 2) : 0);
    return is_calm(share_of(p, c, run_probed(p, tree, c->command, label, none, c->calm)), c->calm);
}

const char *place_of(const proof *p, const probe *fault)
{
    return sq_fmt(p->pool, "%s:%d", fault->edit->file->path, fault->site->line);
}

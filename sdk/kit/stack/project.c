#include <string.h>

#include <sequant/kit/call.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/stack.h>

const char *sq_project_path(const sq_project *project, const char *name)
{
    return sq_fmt(project->pool, "%s%s%s", project->folder, *project->folder && *name ? "/" : "",
                  name);
}

/* The index of the first file that does not sort before `path`. */
static size_t place_of(const sq_project *project, const char *path)
{
    size_t low = 0, high = project->file_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(project->files[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const char *path_at(const sq_project *project, size_t index)
{
    return index < project->file_count ? project->files[index].path : NULL;
}

bool sq_project_has(const sq_project *project, const char *name)
{
    const char *path = sq_project_path(project, name);
    const char *found = path_at(project, place_of(project, path));
    return sq_ends(name, "/") ? sq_starts(found, path) : sq_eq(found, path);
}

static const char *prefix_of(const sq_project *project)
{
    return *project->folder ? sq_fmt(project->pool, "%s/", project->folder) : "";
}

const char *sq_project_find(const sq_project *project, const char *patterns)
{
    const char *prefix = prefix_of(project);
    for (size_t i = place_of(project, prefix); sq_starts(path_at(project, i), prefix); i++) {
        const char *name = project->files[i].path + strlen(prefix);
        if (sq_path_matches_any(patterns, name) && !sq_path_is_vendored(name))
            return name;
    }
    return NULL;
}

static const char *text_at(const sq_project *project, const char *path)
{
    size_t place = place_of(project, path);
    return sq_eq(path_at(project, place), path) ? sq_or(project->files[place].text, "") : "";
}

const char *sq_project_text(const sq_project *project, const char *name)
{
    return text_at(project, sq_project_path(project, name));
}

bool sq_project_mentions(const sq_project *project, const char *patterns, const char *words)
{
    const char *prefix = prefix_of(project);
    for (size_t i = place_of(project, prefix); sq_starts(path_at(project, i), prefix); i++) {
        const sq_project_file *file = &project->files[i];
        if (file->text && sq_path_matches_any(patterns, file->path + strlen(prefix)) &&
            strstr(file->text, words))
            return true;
    }
    return false;
}

bool sq_project_ignores(const sq_project *project, const char *name)
{
    sq_pool *pool = project->pool;
    const char *own = sq_project_text(project, ".gitignore");
    sq_list lines =
        sq_split(pool, sq_fmt(pool, "%s\n%s", own, text_at(project, ".gitignore")), "\n");
    return sq_among(name, lines.items) || sq_among(sq_fmt(pool, "%s/", name), lines.items) ||
           sq_among(sq_fmt(pool, "/%s", name), sq_split(pool, own, "\n").items);
}

/* Names are spelled BUILD_TESTS, BuildTests and build-tests. */
static const char *run_together(sq_pool *pool, const char *name)
{
    return sq_join(pool, sq_split(pool, sq_lower(pool, name), "_-.").items, "");
}

bool sq_option_adds_tests(sq_pool *pool, const char *option, const char *owner)
{
    sq_list words = sq_split(pool, sq_lower(pool, option), "_-");
    for (const char *const *no = SQ_STRINGS("no", "not", "dont", "skip", "disable"); *no; no++)
        if (sq_among(*no, words.items))
            return false;
    const char *name = run_together(pool, option), *own = run_together(pool, owner);
    if (*own && !sq_contains("tests", own))
        name = sq_replace(pool, name, own, "");
    for (const char *const *noun =
             SQ_STRINGS("unittests", "unittest", "unittesting", "tests", "test", "testing");
         *noun; noun++) {
        if (!sq_ends(name, *noun))
            continue;
        const char *lead = sq_dup_n(pool, name, strlen(name) - strlen(*noun));
        return !*lead || sq_ends(lead, "build") || sq_ends(lead, "enable") || sq_ends(lead, "with");
    }
    return false;
}

const sq_stack *const *sq_stacks_list(const sq_host *host, sq_error *err)
{
    const sq_stacks *stacks = sq_extension(host, SQ_STACKS, err);
    return stacks ? stacks->list(host, err) : NULL;
}

/* Reading what detection needs of a commit, in two calls of git. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/text.h>

#include "lib/checks/stacks/detect.h"
#include "sdk/kit/files/parts.h"

enum { TEXTS_LIMIT = 1000, SAMPLES_LIMIT = 20, TEXT_LIMIT = 1 << 20, DEPTH_LIMIT = 4 };

static const char settings_files[] = ".gitignore .flake8 mypy.ini pytest.ini .yarnrc.yml";
static const char samples[] = "test_*.py *_test.py test.py tests.py";
static const char not_projects[] =
    ".?*/ example*/ sample*/ demo*/ template*/ bench*/ fuzz/ doc/ docs/ website/ test/ tests/ "
    "__tests__/ e2e/ fixtures/ testdata/ deps/ external/ contrib/ playground/";

bool sq_survey_skips(const char *path)
{
    int depth = 0;
    for (const char *c = path; *c; c++)
        depth += *c == '/';
    return depth > DEPTH_LIMIT || sq_path_matches_any(not_projects, path) ||
           sq_path_is_vendored(path);
}

/* Most paths are told apart by their end alone, which matters in a large repository. */
static bool is_wanted(const char *path, int *samples_left)
{
    const char *name = sq_path_name(path);
    if (sq_ends(name, ".py") && !sq_eq(name, "setup.py"))
        return *samples_left && sq_path_matches_any(samples, name) && (*samples_left)--;
    return (sq_path_is_manifest(name) || sq_path_matches_any(settings_files, name) ||
            (sq_ends(name, ".txt") && strstr(path, "requirements/"))) &&
           !sq_path_is_vendored(path);
}

static const char *text_of(sq_pool *pool, const sq_blob *blob)
{
    const char *text =
        blob->len > TEXT_LIMIT ? "" : sq_text_decode(pool, blob->data, blob->len, NULL);
    return text ? text : sq_utf8_repair(pool, blob->data, blob->len);
}

int sq_survey_read(sq_survey *out, sq_pool *pool, const char *repo_folder, const char *commit,
                   sq_error *err)
{
    *out = (sq_survey){pool, sq_list_new(pool), sq_json_new_obj(pool)};
    sq_list entries, wanted = sq_list_new(pool);
    if (sq_git_records(&entries, pool, repo_folder,
                       SQ_STRINGS("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit),
                       err) < 0)
        return -1;
    sq_list ids = sq_list_new(pool);
    int samples_left = SAMPLES_LIMIT;
    for (size_t i = 0; i < entries.len; i++) { /* "MODE blob ID", a tab, the path */
        const char *entry = entries.items[i], *tab = strchr(entry, '\t');
        if (!tab)
            continue;
        sq_list_add(&out->paths, tab + 1);
        if (sq_starts(entry, "100") && wanted.len < TEXTS_LIMIT &&
            is_wanted(tab + 1, &samples_left)) {
            const char *id = entry + strlen("100644 blob ");
            sq_list_add(&ids, sq_dup_n(pool, id, (size_t)(tab - id)));
            sq_list_add(&wanted, tab + 1);
        }
    }
    sq_list_sort(&out->paths);
    const sq_blob *blobs = sq_git_blobs(pool, repo_folder, &ids, err);
    for (size_t i = 0; blobs && i < wanted.len; i++)
        if (blobs[i].data)
            sq_json_set(out->texts, wanted.items[i],
                        sq_json_new_str(pool, text_of(pool, &blobs[i])));
    return blobs ? 0 : -1;
}

static const char *path_of(const sq_project *project, const char *name)
{
    return sq_fmt(project->pool, "%s%s%s", project->folder, *project->folder && *name ? "/" : "",
                  name);
}

/* The index of the first path that does not sort before `path`. */
static size_t place_of(const sq_list *paths, const char *path)
{
    size_t low = 0, high = paths->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(paths->items[middle], path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool sq_project_has(const sq_project *project, const char *name)
{
    const sq_list *paths = &project->survey->paths;
    const char *path = path_of(project, name), *found = paths->items[place_of(paths, path)];
    return sq_ends(name, "/") ? sq_starts(found, path) : sq_eq(found, path);
}

static const char *prefix_of(const sq_project *project)
{
    return *project->folder ? sq_fmt(project->pool, "%s/", project->folder) : "";
}

const char *sq_project_find(const sq_project *project, const char *patterns)
{
    const sq_list *paths = &project->survey->paths;
    const char *prefix = prefix_of(project);
    for (size_t i = place_of(paths, prefix); sq_starts(paths->items[i], prefix); i++) {
        const char *name = paths->items[i] + strlen(prefix);
        if (sq_path_matches_any(patterns, name) && !sq_path_is_vendored(name))
            return name;
    }
    return NULL;
}

const char *sq_project_text(const sq_project *project, const char *name)
{
    return sq_json_str(project->survey->texts, path_of(project, name), "");
}

bool sq_project_mentions(const sq_project *project, const char *patterns, const char *words)
{
    sq_list paths = sq_json_keys(project->pool, project->survey->texts);
    const char *prefix = prefix_of(project);
    for (size_t i = 0; i < paths.len; i++)
        if (sq_starts(paths.items[i], prefix) &&
            sq_path_matches_any(patterns, paths.items[i] + strlen(prefix)) &&
            strstr(sq_json_str(project->survey->texts, paths.items[i], ""), words))
            return true;
    return false;
}

bool sq_project_ignores(const sq_project *project, const char *name)
{
    sq_pool *pool = project->pool;
    const char *text = sq_fmt(pool, "%s\n%s", sq_project_text(project, ".gitignore"),
                              sq_json_str(project->survey->texts, ".gitignore", ""));
    sq_list lines = sq_split(pool, text, "\n");
    return sq_among(name, lines.items) || sq_among(sq_fmt(pool, "%s/", name), lines.items) ||
           sq_among(sq_fmt(pool, "/%s", name),
                    sq_split(pool, sq_project_text(project, ".gitignore"), "\n").items);
}

void sq_project_search(const sq_project *project, const char *variable, const char *folder)
{
    sq_json_push_str(sq_json_need_arr(sq_json_need_obj(project->commands, "env"), variable),
                     path_of(project, folder));
}

void sq_project_keep(const sq_project *project, const char *pattern)
{
    sq_json *keep = sq_json_need_arr(project->commands, "keep");
    if (!sq_among(pattern, sq_json_strings(project->pool, keep).items))
        sq_json_push_str(keep, pattern);
}

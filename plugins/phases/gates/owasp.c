/* Injection, eval and TLS without checks. A value that is visibly pasted into a command is a
 * finding. One that merely reaches a risky call may be safe, so that is a question. */
#include <string.h>

#include "gate.h"

enum { LOOK_BACK = 15, SQL_WINDOW = 6, EXPRESSION_MAX = 4000 };

#define SHELL "A value is pasted into a shell command (command injection). Pass it as an argument."
#define SQL "A value is pasted into SQL (SQL injection). Pass it as a parameter."
#define HTML "A value goes into HTML without being escaped (cross-site scripting)."
#define EVAL "Text is run as code (eval injection)."
#define TLS "TLS certificate checks are turned off."
#define NOT_A_METHOD "(^|[^.[:alnum:]_$>:])"

enum needs {
    ALWAYS,   /* the pattern is enough */
    VARIABLE, /* what follows it is anything but a literal */
    BUILT,    /* what follows it is text built from values; another variable is a question */
};

static const struct rule {
    const char *languages, *pattern;
    enum needs needs;
    const char *what;
    const char *call_has; /* optional: must match the rest of the call */
    const char *file_has; /* optional: must match the file */
} rules[] = {
    {SCRIPTS, "(" NOT_A_METHOD "|\\b(cp|child_?[pP]rocess|shell)\\.|\\)\\.)exec(Sync|Async)?\\(",
     BUILT, SHELL, .file_has = "child_process|shelljs"},
    {SCRIPTS, "\\.execSync\\(|\\bexec(Promise|P)\\(", BUILT, SHELL, .file_has = "child_process"},
    {SCRIPTS, "\\b(spawn|execFile)(Sync)?\\(", BUILT, SHELL, .call_has = "shell:\\s*true"},
    {"python ", "\\b(os\\.(system|popen)|get(status)?output|create_subprocess_shell)\\(", BUILT,
     .what = SHELL},
    {"python ", "\\b(run|call|check_call|check_output|Popen)\\(", BUILT, SHELL,
     .call_has = "shell\\s*=\\s*True"},
    {NULL,
     "[\"'](/bin/"
     ")?(ba|z)?sh[\"'](,\\s*\\[?|\\)\\s*\\.args?\\(&?\\[?)\\s*[\"']-c[\"'](,|\\)\\s*\\.arg\\()",
     BUILT, .what = SHELL},
    {"rust ", "\\.arg\\(\"-c\"\\)\\s*\\.arg\\(", BUILT, SHELL,
     .file_has = "new\\(\"(/bin/)?(ba)?sh\""},
    {"java kotlin ", "getRuntime\\(\\)\\.exec\\(", BUILT, .what = SHELL},
    {"c php ruby perl ", NOT_A_METHOD "(system|popen|shell_exec|passthru)\\(", BUILT,
     .what = SHELL},

    {SCRIPTS, "\\.(\\$(query|execute)RawUnsafe|(where|having|orderBy)Raw)\\(", BUILT, .what = SQL},

    {SCRIPTS, "\\.(inner|outer)HTML\\s*\\+?=|\\bdocument\\.write(ln)?\\(", VARIABLE, .what = HTML},
    {SCRIPTS, "\\.insertAdjacentHTML\\([^,]*,|\\b__html:", VARIABLE, .what = HTML},
    {SCRIPTS, "\\bres(ponse)?\\.(send|write|end)\\(", BUILT, HTML, .call_has = "</?[a-z][^<>]*>"},
    {"python ", "\\b(mark_safe|Markup|render_template_string)\\(", BUILT, .what = HTML},
    {"python ", "\\b(HttpResponse|HTMLResponse|make_response)\\(", BUILT, HTML,
     .call_has = "</?[a-z][^<>]*>"},
    {"go ", "\\btemplate\\.HTML\\(", BUILT, .what = HTML},
    {"php ", "\\b(echo|print)\\b[^;(]*\\$_(GET|POST|REQUEST|COOKIE)", ALWAYS, .what = HTML},

    {SCRIPTS, "(" NOT_A_METHOD "|\\b(window|globalThis)\\.)eval\\(", VARIABLE, .what = EVAL},
    {SCRIPTS, "\\bnew\\s+Function\\((\\s*['\"]\\w*['\"]\\s*,)*", VARIABLE, .what = EVAL},
    {SCRIPTS, "\\bvm\\.runIn\\w*Context\\(", BUILT, .what = EVAL},
    {"python ", NOT_A_METHOD "(eval|exec)\\(", VARIABLE, .what = EVAL},
    {"php ruby ", NOT_A_METHOD "eval\\(", VARIABLE, .what = EVAL},
    {"shell ", "\\beval\\s+\"?[^(]*\\$\\{?[1-9@*]", ALWAYS, .what = EVAL},

    {SCRIPTS, "\\b(rejectUnauthorized|strictSSL)\\s*[:=]\\s*false", ALWAYS, .what = TLS},
    {NULL,
     "NODE_TLS_REJECT_UNAUTHORIZED\\s*=\\s*['\"]?0|\\[['\"]NODE_TLS_REJECT_UNAUTHORIZED['\"]\\]\\s*"
     "=\\s*['\"]?0",
     ALWAYS, .what = TLS},
    {"python ", "\\b(verify|verify_ssl|ssl)\\s*=\\s*False", ALWAYS, TLS,
     .file_has = "\\b(requests|httpx|aiohttp|urllib3?|boto3)\\b"},
    {"python ",
     "_create_unverified_context|[^=!]=\\s*(ssl\\.)?CERT_NONE|\\bcheck_hostname\\s*=\\s*False",
     ALWAYS, .what = TLS},
    {"go ", "\\bInsecureSkipVerify\\s*[:=]\\s*true", ALWAYS, .what = TLS},
    {"rust ", "\\bdanger_accept_invalid_(certs|hostnames)\\(true", ALWAYS, .what = TLS},
    {"java kotlin ",
     "NoopHostnameVerifier[.(]|\\.ALLOW_ALL_HOSTNAME_VERIFIER|InsecureTrustManagerFactory\\.|"
     "HostnameVerifier\\(.*->\\s*true",
     ALWAYS, .what = TLS},
    {"c php ruby ",
     "CURLOPT_SSL_VERIFY(PEER|HOST)\\s*(,|=>)\\s*(0|false)|(,|[^=!]=)\\s*(OpenSSL::SSL::|SSL_)"
     "VERIFY_NONE",
     ALWAYS, .what = TLS},
    {"shell ", "\\bcurl\\b[^|;]*\\s(-[fsSLO]*k[fsSLO]*|--insecure)\\b|--no-check-certificate",
     ALWAYS, .what = TLS},
};

static const char made_safe[] =
    "(?i)(escape|sanitiz|purify|quote|encode|shellwords|\\besc)\\w*[.(]";

enum shape { LITERAL, PASTED, OTHER };

static bool names_a_variable(struct gate *gate, const char *code)
{
    /* Not counted: a string's prefix, the formatting call itself, numbers and CONSTANTS. */
    match word;
    for (; gate_find(gate, &word, "([A-Za-z_$][[:alnum:]_$]*)", code); code += word.end)
        if (!strchr("\"'", code[word.end] ? code[word.end] : ' ') &&
            !gate_matches(gate, "^([A-Z0-9_$]+|fmt|Sprintf|String|format|new|__dirname)$",
                          word.group))
            return true;
    return false;
}

/* Holes that are part of the string in these languages, and so blanked with it. */
static bool has_holes(struct gate *gate, const source *file, const char *plain)
{
    if (source_is(file, "python "))
        return gate_matches(gate, "\\b[rR]?[fF][rR]?[\"'].*\\{[A-Z0-9_]*[a-z]", plain);
    if (source_is(file, "rust "))
        return gate_matches(gate, "format!.*\\{[a-z]", plain);
    if (source_is(file, "ruby "))
        return sq_contains(plain, "#{");
    return source_is(file, "php perl kotlin ") && gate_matches(gate, "\"[^\"]*\\$[{a-z]", plain);
}

static enum shape shape_at(struct gate *gate, const source *file, size_t from)
{
    size_t length = source_expression_end(file, from) - from;
    length = length < EXPRESSION_MAX ? length : EXPRESSION_MAX;
    const char *code = sq_dup_n(gate->pool, file->code.all + from, length);
    const char *plain = sq_dup_n(gate->pool, file->plain.all + from, length);
    if (gate_matches(gate, made_safe, plain))
        return LITERAL;
    if (has_holes(gate, file, plain))
        return PASTED;
    if (!names_a_variable(gate, code))
        return LITERAL;
    return gate_matches(
               gate,
               "^\\s*`|[\"'`]\\s*[+%]|\\+\\s*[\"'`]|[\"']\\s*\\.\\s*\\$|\\bformat!?\\(|Sprintf\\(",
               code)
               ? PASTED
               : OTHER;
}

/* For a plain variable, the shape of what was last assigned to it. */
static enum shape shape_through(struct gate *gate, const source *file, size_t from, int line)
{
    enum shape shape = shape_at(gate, file, from);
    const char *rest = file->code.lines[line] + (from - file->starts[line]);
    match name, assigned;
    if (shape != OTHER || !gate_find(gate, &name, "^\\s*&?(\\$?\\w+)\\s*[,;)]", rest))
        return shape;
    for (int before = line - 1; before > 0 && before >= line - LOOK_BACK; before--) {
        const char *code = file->code.lines[before];
        if (gate_find(gate, &assigned, "(\\$?\\w+)\\s*[:+]?=\\s", code) &&
            sq_eq(assigned.group, name.group))
            return shape_at(gate, file, file->starts[before] + assigned.end);
        if (source_is(file, "c ") && has_word(code, name.group) &&
            gate_matches(gate, "sn?printf\\(.*%s", file->plain.lines[before]))
            return PASTED;
    }
    return OTHER;
}

static bool is_definition(struct gate *gate, const source *file, int line)
{
    return gate_matches(
        gate,
        "^\\s*((async|public|private|static|export) )*(def|function) (eval|exec)\\b|"
        "^\\s*(async )?(eval|exec)\\([^()]*\\)[^;()]*\\{\\s*$",
        file->code.lines[line]);
}

static bool apply(struct gate *gate, const struct rule *rule, const source *file, int line)
{
    match found;
    if (!source_is(file, rule->languages) ||
        !gate_find(gate, &found, rule->pattern, file->plain.lines[line]) ||
        source_in_string(file, file->starts[line] + found.start) ||
        (rule->needs != ALWAYS && source_in_string(file, file->starts[line] + found.end - 1)) ||
        (rule->file_has && !gate_matches(gate, rule->file_has, file->plain.all)) ||
        is_definition(gate, file, line))
        return false;
    size_t from = file->starts[line] + found.end;
    if (file->code.all[from] == '=') /* a comparison */
        return false;
    if (rule->call_has && !gate_matches(gate, rule->call_has,
                                        sq_dup_n(gate->pool, file->plain.all + from,
                                                 source_closing(file, from - 1) - from)))
        return false;
    enum shape shape = rule->needs == ALWAYS ? PASTED : shape_through(gate, file, from, line);
    if (shape == PASTED || (shape == OTHER && rule->needs == VARIABLE))
        gate_suspect(gate, true, file, line, rule->what);
    else if (shape == OTHER)
        gate_question(gate, file->path, line, "Can text from outside reach this call? If so: %s",
                      rule->what);
    return shape != LITERAL;
}

/* The text from the last few lines that hold SQL, through `line`. */
static const char *window(struct gate *gate, const source *file, int line)
{
    int first = line > SQL_WINDOW ? line - SQL_WINDOW : 1;
    while (first < line &&
           !gate_matches(gate, "(?i)\\b(select|insert|update|delete)\\b", file->plain.lines[first]))
        first++;
    sq_buf text = sq_buf_new(gate->pool);
    for (int i = first > 1 ? first - 1 : 1; i <= line; i++)
        sq_buf_fmt(&text, "%s ", file->plain.lines[i]);
    return text.data;
}

/* Whether `hole`, which stands where SQL expects a value, is filled by the language. */
static bool is_filled(struct gate *gate, const source *file, const char *hole, const char *around)
{
    if (gate_matches(
            gate,
            "(?i)^[^,]{0,12}(placeholder|marks|param|bind|escape|quote|int\\(|number\\(|['\"]\\?)",
            hole) ||
        gate_matches(gate, "^(\\$?\\{|[\"'`] *\\+ *)[A-Z0-9_]{2,}\\b", hole))
        return false;
    if (sq_starts(hole, "${") && source_is(file, SCRIPTS)) /* a tag such as sql`…` binds them */
        return !gate_matches(gate, "(?i)(sql|raw|query|db|tx|>)`", around);
    if (hole[0] == '%')
        return gate_matches(gate, "[\"']\\s*%\\s*[[:alpha:](]|[sS]n?printf\\(|String\\.format\\(",
                            around);
    if (hole[0] == '{') /* psycopg's SQL() quotes what it is formatted with */
        return gate_matches(gate, "\\b[fF][\"']|\\$\"|\\bformat!?\\(", around) &&
               !gate_matches(gate, "\\bSQL\\(\\s*[\"']", around);
    if (hole[0] == '$' || hole[0] == '#')
        return source_is(file, hole[0] == '#' ? "ruby " : "php perl kotlin shell ");
    return true;
}

#define HOLE "(\\$\\{|#\\{|\\$[a-z]|\\{[[:alnum:]_.]*[][}!]|%[sv]|[\"'`] *[+.] *[a-z_$])"

/* The text from a filled hole on, if `position` finds one in a statement on this line. */
static const char *hole_in_sql(struct gate *gate, const source *file, int line,
                               const char *position)
{
    /* In one case throughout, unlike "Select a size from the list". */
    static const char statement[] =
        "[\"'`(]\\s*(select\\s.*\\sfrom\\s|insert\\s+(or\\s+\\w+\\s+)?into\\s|update\\s.*\\sset\\s|"
        "delete\\s+from\\s|SELECT\\s|INSERT\\s|UPDATE\\s.*\\sSET\\s|DELETE\\s+FROM\\s|(WHERE|AND)"
        "\\s+[[:alnum:]_.]+\\s*[=<>L]|DROP TABLE\\s)";
    const char *text = file->plain.lines[line];
    match found;
    for (size_t at = 0; gate_find(gate, &found, position, text + at); at += found.start + 1) {
        if (!source_in_string(file, file->starts[line] + at + found.start))
            continue;
        const char *around = window(gate, file, line);
        const char *hole = text + at + found.end - strlen(found.group);
        /* After a comma there may as well be a column's name. */
        bool counts =
            text[at + found.start] != ',' || gate_matches(gate, "(?i)values *\\(", around);
        if (counts && gate_matches(gate, statement, around) &&
            is_filled(gate, file, hole,
                      sq_fmt(gate->pool, "%s%s", around, file->plain.lines[line + 1])))
            return hole;
    }
    return NULL;
}

/* Names and lists cannot be parameters, so honest code pastes them, from a set that it knows. */
static bool judge_sql(struct gate *gate, const source *file, int line)
{
    static const char value[] =
        "(?i)(([=<>,]|\\blike|\\bvalues *\\() *(\\\\?['\"]%?)?|\\bin *\\( *\\\\?')" HOLE;
    static const char name_or_list[] =
        "(?i)\\b((from|into|join|table|by|limit|offset) +|in *\\( *)" HOLE;
    if (hole_in_sql(gate, file, line, value)) {
        gate_suspect(gate, true, file, line, SQL);
        return true;
    }
    const char *hole = hole_in_sql(gate, file, line, name_or_list);
    if (!hole)
        return false;
    gate_suspect(gate,
                 gate_matches(gate, "^[^,]{0,8}\\breq(uest)?\\.|^[^,?]*\\.join\\([^?$]*$", hole),
                 file, line,
                 "A name or a list is pasted into SQL (SQL injection), and must not "
                 "come from outside.");
    return true;
}

static void look_at_line(struct gate *gate, const source *file, int line)
{
    if (judge_sql(gate, file, line))
        return;
    for (size_t i = 0; i < SQ_COUNT(rules); i++)
        if (apply(gate, &rules[i], file, line))
            return;
    const char *plain = file->plain.lines[line];
    if (gate_matches(gate, "[\"'`].*<[a-z][^<>]*>[^<>]*(\\$\\{|\\{[a-z]|[\"'] *\\+ *[a-z]).*</",
                     plain) &&
        !gate_matches(gate, made_safe, plain) && !sq_contains(file->code.lines[line], "</"))
        gate_suspect(gate, gate_matches(gate, "\\breq(uest)?\\.", plain), file, line, HTML);
}

static void look(struct gate *gate, const source *file)
{
    for (int line = 1; line <= file->line_count; line++)
        if (file->is_new[line] && !source_in_test(file, line) && !sq_blank(file->plain.lines[line]))
            look_at_line(gate, file, line);
}

int gate_owasp(struct gate *gate)
{
    return gate_each_source(gate, NULL, WANTS_PRODUCT, look);
}

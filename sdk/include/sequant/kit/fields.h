/* Structs from JSON and back. A table names each key once, and the compiler finds its type:
 *
 *     typedef struct note {
 *         const char *text;
 *         int line;
 *         sq_json *unknown;
 *     } note;
 *
 *     SQ_LAYOUT(note,
 *               {SQ_FIELD(note, "text", text), .traits = SQ_FIELD_ALWAYS},
 *               {SQ_FIELD(note, "line", line)});
 *
 *     note *read = SQ_FROM_JSON(pool, note, object);
 *     sq_json *written = SQ_TO_JSON(pool, note, read);
 *
 * A key that is missing or null leaves its member zero, and a zero member is not written. Keys
 * that the table lacks, and values of the wrong type, wait in `unknown` and are written back, so
 * a file keeps what another version put there. */
#ifndef SEQUANT_KIT_FIELDS_H
#define SEQUANT_KIT_FIELDS_H

#include <sequant/kit/array.h>
#include <sequant/kit/json.h>

typedef struct sq_numbers {
    int *items;
    size_t len;
} sq_numbers;

typedef enum sq_field_type {
    SQ_FIELD_TEXT = 1, /* const char * */
    SQ_FIELD_INT,      /* int */
    SQ_FIELD_LONG,     /* int64_t */
    SQ_FIELD_NUMBER,   /* double */
    SQ_FIELD_BOOL,     /* bool */
    SQ_FIELD_TEXTS,    /* const char *const *, which ends with NULL */
    SQ_FIELD_INTS,     /* sq_numbers */
    SQ_FIELD_JSON,     /* sq_json *, for a value whose shape is someone else's business */
    SQ_FIELD_WORD,     /* an enum, written as one of `words` */
    SQ_FIELD_STRUCT,   /* a pointer to a struct of `layout` */
    SQ_FIELD_ARRAY,    /* an SQ_ARRAY of such structs */
    SQ_FIELD_MAP,      /* the same, written as an object whose keys are their first fields */
} sq_field_type;

enum sq_field_trait {
    SQ_FIELD_ALWAYS = 1 << 0,   /* a zero member is written too: as "", 0, false, [] or {} */
    SQ_FIELD_OBJECT = 1 << 1,   /* JSON that must be an object */
    SQ_FIELD_ANY_WORD = 1 << 2, /* a word that is not listed counts as the first, and is no fault */
};

typedef struct sq_field {
    const char *key;
    sq_field_type type;
    size_t offset;
    unsigned traits; /* enum sq_field_trait */
    /* The word for each value from 0, and then NULL. The value whose word is "" is not written. */
    const char *const *words;
    const struct sq_layout *layout;
    size_t present; /* see SQ_PRESENT */
} sq_field;

typedef struct sq_layout {
    size_t size, unknown_offset;
    const sq_field *fields; /* the last has no key */
} sq_layout;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
// clang-format off
#define SQ_FIELD(owner, name, member)                                                              \
    .key = (name), .offset = offsetof(owner, member),                                              \
    .type = _Generic(((owner *)0)->member,                                                         \
        const char *: SQ_FIELD_TEXT, int: SQ_FIELD_INT, int64_t: SQ_FIELD_LONG,                    \
        double: SQ_FIELD_NUMBER, bool: SQ_FIELD_BOOL, const char *const *: SQ_FIELD_TEXTS,         \
        sq_numbers: SQ_FIELD_INTS, sq_json *: SQ_FIELD_JSON)
#define SQ_WORD_FIELD(owner, name, member, names)                                                  \
    .key = (name), .offset = offsetof(owner, member), .type = SQ_FIELD_WORD, .words = (names)
#define SQ_STRUCT_FIELD(owner, name, member, item)                                                 \
    .key = (name), .offset = offsetof(owner, member), .layout = &item##_layout,                    \
    .type = _Generic(((owner *)0)->member, item *: SQ_FIELD_STRUCT)
#define SQ_ARRAY_FIELD(owner, name, member, item)                                                  \
    .key = (name), .offset = offsetof(owner, member), .layout = &item##_layout,                    \
    .type = _Generic(((owner *)0)->member.items, item **: SQ_FIELD_ARRAY)
#define SQ_MAP_FIELD(owner, name, member, item)                                                    \
    .key = (name), .offset = offsetof(owner, member), .layout = &item##_layout,                    \
    .type = _Generic(((owner *)0)->member.items, item **: SQ_FIELD_MAP)
/* Where zero is a value like any other: the bool `flag` says whether the key is there. */
#define SQ_PRESENT(owner, flag) .present = offsetof(owner, flag) + 1

/* Defines TYPE_layout from its fields. Write `static` before it to keep it to one file. */
#define SQ_LAYOUT(type, ...)                                                                       \
    const sq_layout type##_layout = {                                                              \
        sizeof(type), offsetof(type, unknown), (const sq_field[]){__VA_ARGS__, {.key = NULL}}}

#define SQ_FROM_JSON(pool, type, object)                                                           \
    ((type *)sq_struct_from_json((pool), &type##_layout, (object), NULL))
#define SQ_TO_JSON(pool, type, value)                                                              \
    sq_struct_to_json((pool), &type##_layout, (const type *){(value)})
/* A deep copy, which lives as long as `pool`. */
#define SQ_COPY(pool, type, value) SQ_FROM_JSON(pool, type, SQ_TO_JSON(pool, type, value))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

/* What was amiss in a document, as phrases that name the place, such as "findings[2].line". */
typedef struct sq_faults {
    sq_list wrong_types, unknown_keys;
} sq_faults;

sq_faults sq_faults_new(sq_pool *pool);

/* Texts are copied into `pool`, and JSON members are shared. What is not an object gives a zeroed
 * struct. `faults` may be NULL. */
SQ_NEVER_NULL void *sq_struct_from_json(sq_pool *pool, const sq_layout *layout, sq_json *object,
                                        sq_faults *faults);
/* NULL if `value` is. */
sq_json *sq_struct_to_json(sq_pool *pool, const sq_layout *layout, const void *value);

/* The same for an SQ_ARRAY of such structs, which `array` points to. */
void sq_array_from_json(sq_pool *pool, const sq_layout *layout, sq_json *items, void *array);
SQ_NEVER_NULL sq_json *sq_array_to_json(sq_pool *pool, const sq_layout *layout, const void *array);

void sq_numbers_add(sq_pool *pool, sq_numbers *numbers, int number);

#endif

#include "predict/launch/files.h"

#include "predict/launch/values.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define MAX_JSON_BYTES ((size_t)16 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

lw_status lw_json_object_read(const char *path, json_t **object, lw_error *error) {
    lw_buffer text = {0};
    lw_status status = lw_read_whole(path, MAX_JSON_BYTES, &text, error);
    const char *start = text.size > 0 ? text.data : "";
    size_t mark = text.size >= 3 && memcmp(start, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    json_error_t fault = {.line = 1};
    *object = status == LW_OK
                  ? json_loadb(start + mark, text.size - mark, JSON_REJECT_DUPLICATES, &fault)
                  : NULL;
    lw_buffer_free(&text);
    if (status == LW_OK && !json_is_object(*object)) {
        lw_set_input_error(error, path, "line", fault.line > 0 ? (uint64_t)fault.line : 1, "%s",
                           *object == NULL ? fault.text : "expected a JSON object");
        return LW_ERROR_INPUT;
    }
    return status;
}

/* NOLINTNEXTLINE(misc-no-recursion): Jansson bounds a value's depth. */
static void prefix_paths(json_t *value, const char *folder, int folder_size) {
    const char *key = NULL;
    size_t index = 0;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        prefix_paths(member, folder, folder_size);
    }
    json_array_foreach(value, index, member) {
        prefix_paths(member, folder, folder_size);
    }
    const char *text = json_string_value(value);
    if (lw_names_array(text) && *text != '/') {
        lw_buffer path = {0};
        lw_buffer_print(&path, "%.*s%s", folder_size, folder, text);
        (void)json_string_setn_nocheck(value, path.data, path.size);
        lw_buffer_free(&path);
    }
}

lw_status lw_anchor_paths(json_t *description, lw_error *error) {
    char folder[PATH_MAX + 1];
    if (getcwd(folder, PATH_MAX) == NULL) {
        return LW_FAIL(error, LW_ERROR_IO, "cannot find the working directory");
    }
    size_t size = strlen(folder);
    folder[size] = '/';
    prefix_paths(description, folder, (int)size + 1);
    return LW_OK;
}

lw_status lw_launch_file_read(const char *path, json_t **description, lw_error *error) {
    static const struct {
        const char *key;
        json_type type;
        const char *kind;
    } KINDS[] = {{"kernel", JSON_STRING, "a string"},
                 {"args", JSON_ARRAY, "a list"},
                 {"buffers", JSON_OBJECT, "an object"},
                 {"constants", JSON_OBJECT, "an object"}};
    LW_TRY(lw_json_object_read(path, description, error));
    lw_binding binding = {.error = error};
    (void)snprintf(binding.what, sizeof binding.what, "%s", path);
    LW_TRY(
        lw_check_keys(&binding, *description, " kernel grid block shared args buffers constants "));
    for (size_t index = 0; index < sizeof KINDS / sizeof *KINDS; index++) {
        const json_t *value = json_object_get(*description, KINDS[index].key);
        if (value != NULL && json_typeof(value) != KINDS[index].type) {
            return LW_FAIL_BINDING(&binding, "\"%s\" must be %s", KINDS[index].key,
                                   KINDS[index].kind);
        }
    }
    const char *slash = strrchr(path, '/');
    prefix_paths(*description, path, slash != NULL ? (int)(slash - path) + 1 : 0);
    return LW_OK;
}

static lw_status set_figure(lw_card *card, const char *key, const json_t *value,
                            const lw_binding *binding) {
#define WHOLE(field)                                                                               \
    { #field, &card->field, NULL }
#define REAL(field)                                                                                \
    { #field, NULL, &card->field }
    const struct {
        const char *key;
        uint32_t *whole;
        double *real;
    } figures[] = {LW_CARD_FIGURES(WHOLE, REAL)};
    double number = json_number_value(value);
    for (size_t index = 0; index < sizeof figures / sizeof *figures; index++) {
        if (strcmp(key, figures[index].key) != 0) {
            continue;
        }
        if (number <= 0 || number > UINT32_MAX ||
            (figures[index].whole != NULL && !json_is_integer(value))) {
            return LW_FAIL_BINDING(binding, "\"%s\" must be a %snumber above 0 and below 2^32", key,
                                   figures[index].whole != NULL ? "whole " : "");
        }
        if (figures[index].whole != NULL) {
            *figures[index].whole = (uint32_t)number;
        } else {
            *figures[index].real = number;
        }
        return LW_OK;
    }
    return LW_FAIL_BINDING(binding, "a card has no \"%.60s\"; docs/cards.md lists the keys", key);
}

static lw_status read_card(const char *path, lw_card *card, lw_error *error) {
    json_t *description = NULL;
    lw_binding binding = {.error = error};
    (void)snprintf(binding.what, sizeof binding.what, "%s", path);
    (void)snprintf(card->name, sizeof card->name, "%s", path);
    lw_status status = lw_json_object_read(path, &description, error);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(description, key, value) {
        if (strcmp(key, "name") == 0 && json_is_string(value)) {
            (void)snprintf(card->name, sizeof card->name, "%s", json_string_value(value));
        } else if (status == LW_OK) {
            status = set_figure(card, key, value, &binding);
        }
    }
    json_decref(description);
    return status;
}

lw_status lw_card_choose(const char *name, lw_card *card, lw_error *error) {
    char known[300] = "";
    *card = *lw_known_card(0);
    if (name == NULL || strpbrk(name, "./") != NULL) {
        return name != NULL ? read_card(name, card, error) : LW_OK;
    }
    for (size_t index = 0; lw_known_card(index) != NULL; index++) {
        *card = *lw_known_card(index);
        for (const char *at = card->name; *at != '\0' && *name != '\0'; at++) {
            if (strncasecmp(at, name, strlen(name)) == 0) {
                return LW_OK;
            }
        }
        (void)snprintf(known + strlen(known), sizeof known - strlen(known), "'%.60s', ",
                       card->name);
    }
    return LW_FAIL(error, LW_ERROR_ARGUMENT,
                   "--card takes a part of %sor a .json file, not '%.60s'", known, name);
}

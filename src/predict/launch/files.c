#include "predict/launch/files.h"

#include "formats/json_file.h"
#include "predict/launch/values.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

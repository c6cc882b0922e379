/* A prediction as one HTML file: the source, and beside it each line's worst request. */
#include "cli/kernel_job.h"
#include "cli/terminal.h"
#include "predict/launch/names.h"

#include <stdlib.h>
#include <string.h>

/* Lines of the source that are shown before and after a finding's. */
#define CONTEXT_LINES 4U
#define LONGEST_SHOWN 400

static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<style>\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff}\n"
    "body{max-width:1400px;margin:24px auto;padding:0 16px}\n"
    "h1,h2,p,pre{overflow-wrap:anywhere}h1{font-size:20px}h2{font-size:14px}h2,p{margin:0 0 6px}\n"
    "td,th{padding:1px 20px 1px 0;text-align:right}th{text-align:left;font-weight:400}\n"
    "section{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(480px,100%),1fr))}\n"
    "section{gap:20px;border-top:1px solid #ccd3dc;padding:16px 0}\n"
    "pre{margin:0;padding:8px 0;background:#f4f6f9;font-size:12.5px;white-space:pre-wrap}\n"
    "pre>*{display:block;padding:0 8px 0 18ch;text-indent:-17ch}\n"
    "pre i{color:#66707e;font-style:normal;user-select:none}mark{background:#ffe9a8}\n"
    ".finding{border-left:4px solid #2b7a4b;padding-left:12px;margin-bottom:14px}\n"
    ".wasteful{border-color:#c2410c}.doubtful{border-color:#66707e}\n"
    ".caption{color:#515b68;font-size:13px}\n"
    "svg{width:100%;max-width:660px;font-size:9px;text-anchor:middle}svg line{stroke:#8793a3}\n"
    ".lane{fill:#dbe4f0}.idle{fill:#fff;stroke:#ccd3dc}\n"
    ".used{fill:#2f6fb5}.spare{fill:#f6c9ae}.clash{fill:#c2410c}\n"
    "</style>\n";

static void put_text(FILE *file, const char *text) {
    char *printable = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&printable, &size);
    if (stream != NULL) {
        print_escaped(stream, text != NULL ? text : "");
        (void)fclose(stream);
    }
    for (size_t index = 0; index < size; index++) {
        fprintf(file, strchr("<>&\"'", printable[index]) != NULL ? "&#%d;" : "%c",
                printable[index]);
    }
    free(printable);
}

static void put_paragraph(FILE *file, const char *opening, const char *text, const char *closing) {
    if (text != NULL) {
        fprintf(file, "<p>%s", opening);
        put_text(file, text);
        fprintf(file, "%s</p>\n", closing);
    }
}

typedef struct listing {
    const char *path;
    lw_buffer text;
    lw_buffer starts; /* of its lines */
} listing;

/* PTX can name any path, and a page is made to be passed on. So only a file that looks like a kernel's source is shown. */
static bool is_source(const char *path) {
    const char *ending = strrchr(path, '.');
    char spaced[16];
    (void)snprintf(spaced, sizeof spaced, "%.12s ", ending != NULL ? ending : "?");
    return strstr(".cu .cuh .c .cc .cpp .cxx .h .hh .hpp .inl .py .jl .rs .f90 .cuf ", spaced) !=
           NULL;
}

static void open_listing(listing *source, const kernel_job *job, const char *path) {
    const lw_ptx_module *module = &job->source.module;
    if (source->path != NULL && strcmp(source->path, path) == 0) {
        return;
    }
    source->path = path;
    source->text.size = source->starts.size = 0;
    lw_buffer beside = {0};
    const char *slash = strrchr(job->request.path, '/');
    lw_buffer_print(&beside, "%.*s%s", slash != NULL ? (int)(slash - job->request.path) + 1 : 0,
                    job->request.path, path);
    if (path == module->path) {
        lw_buffer_append(&source->text, module->text.data, module->text.size);
    } else if (is_source(path) &&
               lw_read_whole(path, LW_PTX_MAX_BYTES, &source->text, NULL) != LW_OK &&
               !beside.failed) {
        (void)lw_read_whole(beside.data, LW_PTX_MAX_BYTES, &source->text, NULL);
    }
    lw_buffer_free(&beside);
    char *text = lw_buffer_append(&source->text, "", 1) ? source->text.data : NULL;
    for (size_t at = 0; text != NULL && at + 1 < source->text.size; at++) {
        if (at == 0 || text[at - 1] == '\0') {
            lw_buffer_append(&source->starts, &at, sizeof at);
        }
        text[at] = (char)(text[at] == '\n'                       ? '\0'
                          : text[at] == '\t' || text[at] == '\r' ? ' '
                                                                 : text[at]);
    }
}

static void put_source(FILE *file, const listing *source, lw_location place) {
    fputs("<div><h2>", file);
    put_text(file, place.path);
    fprintf(file, ":%u</h2>\n<pre>", place.line);
    uint32_t count = LW_COUNT(source->starts, size_t);
    uint32_t line = place.line > CONTEXT_LINES ? place.line - CONTEXT_LINES : 1;
    fputs(place.line > count ? "<span>The source is not at hand.</span>" : "", file);
    for (; place.line <= count && line <= count && line <= place.line + CONTEXT_LINES; line++) {
        char shown[LONGEST_SHOWN];
        (void)snprintf(shown, sizeof shown, "%s",
                       (const char *)source->text.data +
                           LW_ITEMS(source->starts, size_t)[line - 1]);
        const char *tag = line == place.line ? "mark" : "span";
        fprintf(file, "<%s><i>%4u </i>", tag, line);
        put_text(file, shown);
        fprintf(file, "</%s>", tag);
    }
    fputs("</pre></div>\n", file);
}

static void put_finding(FILE *file, const lw_finding *line) {
    lw_buffer text = {0};
    describe_line(line, &text);
    fprintf(file, "<div class=\"finding%s\">\n",
            lw_excess(line) > 1   ? " wasteful"
            : line->doubt != NULL ? " doubtful"
                                  : "");
    put_paragraph(file, "", text.data, "");
    lw_buffer_free(&text);
    put_paragraph(file, "<code>", line->form, "</code>");
    put_paragraph(file, "<b>Depends on</b> ", line->doubt, "");
    put_paragraph(file, "<b>Fix:</b> ", line->fix, "");
    if (line->tally->example_rank > 0) {
        draw_request(file, line);
    }
    fputs("</div>\n", file);
}

static void put_summary(FILE *file, const kernel_job *job) {
    const lw_prediction *prediction = &job->prediction;
    const lw_launch *launch = &job->launch;
    fputs("<title>", file);
    put_text(file, lw_plain_name(job->source.kernel->name).text);
    fputs(" - lanewise predict</title>\n<h1>", file);
    put_text(file, lw_full_name(job->source.kernel->name).text);
    fprintf(file, "</h1>\n<p>Grid %u,%u,%u and block %u,%u,%u, on ", launch->grid[0],
            launch->grid[1], launch->grid[2], launch->block[0], launch->block[1], launch->block[2]);
    put_text(file, job->card.name);
    fputs("</p>\n<section><table>\n", file);
    for (lw_total total = 0; total < LW_TOTALS; total++) {
        fprintf(file, "<tr><th>%s%s</th><td>%s</td></tr>\n", LW_TOTAL_NAMES[total].label,
                total >= LW_L2_READ_SECTORS ? ", estimated for cold caches" : "",
                figure_of_range(prediction->totals[total]).text);
    }
    fputs("</table><div>\n", file);
    for (uint32_t index = 0; index < LW_COUNT(prediction->notes, lw_note); index++) {
        const lw_note *note = &LW_ITEMS(prediction->notes, lw_note)[index];
        lw_buffer text = {0};
        if (note->place.path != NULL) {
            lw_buffer_print(&text, "%s:%u: ", note->place.path, note->place.line);
        }
        lw_buffer_print(&text, "%s", note->text);
        put_paragraph(file, note->is_warning ? "<b>Warning:</b> " : "<b>Note:</b> ", text.data, "");
        lw_buffer_free(&text);
    }
    fputs("</div></section>\n", file);
}

lw_status write_prediction_page(FILE *file, const void *context, lw_error *error) {
    const kernel_job *job = context;
    const lw_finding *lines = LW_ITEMS(job->prediction.lines, lw_finding);
    uint32_t count = LW_COUNT(job->prediction.lines, lw_finding);
    listing source = {0};
    (void)error;
    fputs(HEAD, file);
    put_summary(file, job);
    for (uint32_t index = 0; index < count;) {
        lw_location place = lines[index].place;
        open_listing(&source, job, place.path);
        fputs("<section>", file);
        put_source(file, &source, place);
        fputs("<div>\n", file);
        for (; index < count && lines[index].place.line == place.line &&
               strcmp(lines[index].place.path, place.path) == 0;
             index++) {
            put_finding(file, &lines[index]);
        }
        fputs("</div></section>\n", file);
    }
    fputs("</html>\n", file);
    lw_buffer_free(&source.text);
    lw_buffer_free(&source.starts);
    return LW_OK;
}

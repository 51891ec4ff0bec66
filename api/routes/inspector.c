/* The inspector's files, which are embedded from api/inspector. */
#include "api/routes/routes.h"
#include "base/embedded.h"

#include <microhttpd.h>

#define FOLDER "api/inspector/"

/* Trusted Types with no policy make the browser refuse any string that a script hands it as markup. */
#define POLICY                                                                                               \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "          \
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "                                          \
    "require-trusted-types-for 'script'; trusted-types 'none'"

static const char *content_type_of(const char *path)
{
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(types); i++)
        if (strcmp(extension, types[i][0]) == 0) return types[i][1];
    return "application/octet-stream";
}

static bool serve(struct request *request, const char *name)
{
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        if (!text_starts_with(file->path, FOLDER) || strcmp(file->path + strlen(FOLDER), name) != 0) continue;
        request->content_type = content_type_of(name);
        buffer_add(&request->reply, file->text, file->length);
        return true;
    }
    return request_fail(request, ERROR_NOT_FOUND, "the inspector has no file \"%.100s\"; its page is at /",
                        name);
}

bool get_inspector(struct request *request)
{
    return serve(request, "index.html");
}

bool get_inspector_file(struct request *request)
{
    if (request->folder)
        return serve(request, phrase_printf("%.100s/%.100s", request->folder, request->id).text);
    /* Its relative links would lead nowhere from here. */
    if (strcmp(request->id, "index.html") == 0)
        return request_fail(request, ERROR_NOT_FOUND, "the inspector's page is at /");
    return serve(request, request->id);
}

bool inspector_add_headers(struct MHD_Response *response)
{
    return MHD_add_response_header(response, "Content-Security-Policy", POLICY) &&
           MHD_add_response_header(response, "Referrer-Policy", "no-referrer");
}

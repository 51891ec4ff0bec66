#include "tests/fuzz/promise.h"

#include "api/http/problem.h"
#include "api/json/parse.h"
#include "base/text.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Noreturn void promise_broken(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "Broken promise: %s\n", message);
    abort();
}

static bool is_object(struct decoder *decoder, json_t *json, void *item)
{
    (void)decoder;
    (void)item;
    return json_is_object(json);
}

void promise_json(struct buffer *text)
{
    struct error error = {0};
    PROMISE(parse_json(&(struct decoder){.error = &error}, text->bytes, text->length, is_object, NULL),
            "a reply is no JSON object: %s", error.detail);
}

bool promise_refusal(const struct error *error)
{
    unsigned status = problems[error->code].status;
    PROMISE(status >= 400 && status < 500, "a refusal has the status %u: %s", status, error->detail);
    PROMISE(*error->detail, "a refusal has no message");
    PROMISE(!*error->pointer || *error->pointer == '/', "\"%s\" is no JSON Pointer", error->pointer);

    struct buffer reply = {0};
    problem_encode(&reply, error);
    promise_json(&reply);
    buffer_free(&reply);
    return false;
}

void promise_id(const char *id)
{
    const char *fault = text_id_fault(id);
    PROMISE(!fault, "an id was let through that %s", fault);
}

void promise_same(struct buffer *actual, struct buffer *expected, const char *what)
{
    const char *got = buffer_text(actual);
    const char *wanted = buffer_text(expected);
    if (actual->length == expected->length && memcmp(got, wanted, actual->length) == 0) return;

    size_t at = 0;
    while (at < actual->length && at < expected->length && got[at] == wanted[at]) at++;
    size_t start = at < 60 ? 0 : at - 60;
    promise_broken("%s, at byte %zu:\n     got %.120s\nexpected %.120s", what, at, got + start,
                   wanted + start);
}

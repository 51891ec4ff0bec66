/* What must hold whatever the input. A broken promise aborts, which makes libFuzzer keep the input. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

_Noreturn void promise_broken(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define PROMISE(condition, ...) ((condition) ? (void)0 : promise_broken(__VA_ARGS__))

/* One value, in valid UTF-8, with no key twice. */
void promise_json(struct buffer *text);

/* The error blames the caller, says why, and makes a valid reply. Returns false, for `return`. */
bool promise_refusal(const struct error *error);

void promise_id(const char *id);
void promise_same(struct buffer *actual, struct buffer *expected, const char *what);

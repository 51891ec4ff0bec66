#include "api/json/foreign_body.h"

#include "base/memory.h"

#include <stdbool.h>
#include <string.h>

/* As much of a body as is looked at. */
enum { HEAD_BYTES = 64 };

struct signature {
    const char *start, *meaning;
};

static const struct signature compressions[] = {
    {"\x1F\x8B", "gzip"}, {"\x78\x01", "zlib"},         {"\x78\x5E", "zlib"},        {"\x78\x9C", "zlib"},
    {"\x78\xDA", "zlib"}, {"\x28\xB5\x2F\xFD", "zstd"}, {"\x04\x22\x4D\x18", "LZ4"}, {"\xFD\x37zXZ", "xz"},
    {"BZh", "bzip2"},     {"PK\x03\x04", "zip"},
};

#define PERCENT_ENCODED                                                                                      \
    "the body is percent-encoded, as Unity's UnityWebRequest.Post does to a string; send the JSON as raw "   \
    "bytes"
#define NOT_ENCODED "the body is a table's name and not its contents; encode it as JSON, with "

static const struct signature texts[] = {
    {"NPCM", "the body is binary moves, which go to the route moves"},
    {"%7B", PERCENT_ENCODED},
    {"%7b", PERCENT_ENCODED},
    {"--", "the body is a multipart form; send the JSON alone, as curl does with --data-binary @FILE"},
    {"```", "the body is in a Markdown code fence; send only what is inside it"},
    {"<", "the body is XML or HTML; send JSON"},
    {"@{", "the body is a PowerShell table; encode it as JSON, with ConvertTo-Json -Depth 10"},
    {"@", "the body is a file's name and not its contents; curl reads the file with --data-binary @FILE"},
    {"'{",
     "the body is in single quotes, which cmd.exe does not take for quotes; put the JSON in a file, and "
     "send that with --data-binary @FILE"},
    {"b'", "the body is how Python prints bytes; send the bytes themselves, without str()"},
    {"[object ", NOT_ENCODED "JSON.stringify"},
    {"System.Collections.", NOT_ENCODED "ConvertTo-Json -Depth 10 in PowerShell"},
    {"table: ", NOT_ENCODED "your engine's JSON library"},
};

static const char *look_up(const struct signature *signatures, size_t count, const char *bytes, size_t length)
{
    for (size_t i = 0; i < count; i++) {
        size_t size = strlen(signatures[i].start);
        if (length >= size && memcmp(bytes, signatures[i].start, size) == 0) return signatures[i].meaning;
    }
    return NULL;
}

const char *foreign_body_compression(const char *bytes, size_t length)
{
    return look_up(compressions, COUNT_OF(compressions), bytes, length);
}

/* JSON starts with ASCII, so a wide encoding shows by where its zeroes fall, with or without a mark. */
static const char *wide_encoding(const char *head, size_t length)
{
    static const char *const utf_16 =
        "the body is UTF-16, as Windows PowerShell writes files; send UTF-8, as "
        "Out-File does with -Encoding utf8";
    if (length < 2) return NULL;
    bool is_marked = memcmp(head, "\xFF\xFE", 2) == 0 || memcmp(head, "\xFE\xFF", 2) == 0;
    bool is_big_32 = !head[0] && !head[1] && head[3];
    bool is_little_32 = (is_marked || (head[0] && !head[1])) && !head[2] && !head[3];
    if (length >= 4 && (is_big_32 || is_little_32)) return "the body is UTF-32; send UTF-8";
    if (is_marked) return utf_16;
    return length >= 4 && !head[0] != !head[1] && !head[0] == !head[2] && !head[1] == !head[3] ? utf_16
                                                                                               : NULL;
}

static bool is_binary(const char *head, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)head[i];
        if (byte < ' ' ? byte != '\t' && byte != '\n' && byte != '\r' : i == 0 && byte >= 0x80 && byte < 0xC2)
            return true;
    }
    return false;
}

static bool is_form(const char *head)
{
    size_t name = strspn(head, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_%[].");
    return name > 0 && head[name] == '=';
}

const char *foreign_body_advice(const char *bytes, size_t length)
{
    char head[HEAD_BYTES + 1] = {0};
    if (length > HEAD_BYTES) length = HEAD_BYTES;
    memcpy(head, bytes, length);

    const char *advice = look_up(texts, COUNT_OF(texts), head, length);
    if (!advice) advice = wide_encoding(head, length);
    if (advice) return advice;

    char first = head[strspn(head, " \t\r\n")];
    if (first == '{' || first == '[') return NULL;
    if (is_binary(head, length))
        return "the body is not text; if it is compressed, or MessagePack or the like, send plain JSON "
               "instead";
    return is_form(head) ? "the body is form-encoded; send JSON, as in {\"name\": value}" : NULL;
}

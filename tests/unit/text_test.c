/* Judging and comparing users' text. */
#include "tests/unit/suites.h"

#include "base/text.h"

#include <string.h>

static const char *letters(size_t count)
{
    static char text[200];
    memset(text, 'x', count);
    text[count] = '\0';
    return text;
}

START_TEST(ids_are_short_printable_utf8)
{
    static const char *const good[] = {"a b/c",        "\xC2\xA0",         "\xE0\xA0\x80",
                                       "\xED\x9F\xBF", "\xF0\x90\x80\x80", "\xF4\x8F\xBF\xBF"};
    static const char *const broken[] = {"\x80",
                                         "\xC1\xBF",
                                         "\xC3",
                                         "\xE0\x9F\xBF",
                                         "\xE2\x82",
                                         "\xED\xA0\x80",
                                         "\xF0\x8F\xBF\xBF",
                                         "\xF4\x90\x80\x80",
                                         "\xF5\x80\x80\x80"};
    static const char *const controls[] = {"a\n", "\x1F", "\x7F", "\xC2\x9F"};
    ROW_EACH (id, good) ck_assert_ptr_null(text_id_fault(*id));
    ROW_EACH (id, broken) ck_assert_pstr_eq(text_id_fault(*id), "is not UTF-8");
    ROW_EACH (id, controls) ck_assert_pstr_eq(text_id_fault(*id), "has a control character");
    ck_assert_pstr_eq(text_id_fault(""), "is empty");
    ck_assert_ptr_null(text_id_fault(letters(128)));
    ck_assert_pstr_eq(text_id_fault(letters(129)), "is longer than 128 bytes");
}

START_TEST(names_are_plain)
{
    static const char *const bad[] = {"", ".a", "a b", "a/b", "\xC3\xA9"};
    ROW_EACH (name, bad) ck_assert_msg(!text_is_name(*name), "\"%s\" passed", *name);
    ck_assert(text_is_name("Az09_-."));
    ck_assert(text_is_name(letters(64)));
    ck_assert(!text_is_name(letters(65)));
}

START_TEST(unprintable_bytes_become_question_marks)
{
    char text[] = "a\n\xC3\xA9\xC2\x85\xE2\x82";
    text_make_printable(text);
    ck_assert_str_eq(text, "a?\xC3\xA9????");
}

START_TEST(loose_comparison_ignores_case_and_underscores)
{
    static const char *const words[] = {"look_at", "greet", "fight", NULL};
    ck_assert_int_eq(text_find_loosely(words, "LookAt"), 0);
    ck_assert_int_eq(text_find_loosely(words, "_FIGHT_"), 2);
    ck_assert_int_eq(text_find_loosely(words, "look"), -1);
    ck_assert_uint_eq(text_distance("max_health", "MaxHealth"), 0);
    ck_assert_uint_eq(text_distance("guard", "gaurd"), 1);
    ck_assert_uint_eq(text_distance("kitten", "sitting"), 3);
    ck_assert_uint_eq(text_distance("", "abc"), 3);
    ck_assert_uint_gt(text_distance(letters(199), "y"), 30);
}

START_TEST(choices_are_listed_within_their_room)
{
    static const char *const words[] = {"a", "b", "c", NULL};
    ck_assert_str_eq(text_list_choices(words).text, "a, b or c");
    ck_assert_str_eq(text_list_choices(words + 2).text, "c");
    char longest[sizeof(struct phrase)] = "";
    memset(longest, 'x', sizeof longest - 1);
    ck_assert_str_eq(text_list_choices((const char *[]){longest, "b", "c", NULL}).text, longest);
}

START_TEST(wholes_are_digits_alone)
{
    static const char *const bad[] = {"", "-1", "+1", " 1", "1x", "1.0", "18446744073709551616"};
    uint64_t whole;
    ROW_EACH (text, bad) ck_assert_msg(!text_to_whole(*text, &whole), "\"%s\" passed", *text);
    ck_assert(text_to_whole("007", &whole) && whole == 7);
    ck_assert(text_to_whole("18446744073709551615", &whole) && whole == UINT64_MAX);
}

START_TEST(sizes_take_a_unit)
{
    static const char *const bad[] = {"", "G", "-1G", "1.5G", "4X", "4Gi", "4GBs", "16777216T"};
    static const struct {
        const char *text, *printed;
        uint64_t bytes;
    } good[] = {
        {"0", "0 bytes", 0},
        {"1023", "1023 bytes", 1023},
        {"1536k", "1.5 MiB", 1536 << 10},
        {"512MB", "512 MiB", 512 << 20},
        {"4 GiB", "4 GiB", UINT64_C(4) << 30},
        {"2048T", "2048 TiB", UINT64_C(2048) << 40},
    };
    uint64_t bytes;
    ROW_EACH (text, bad) ck_assert_msg(!text_to_size(*text, &bytes), "\"%s\" passed", *text);
    ROW_EACH (row, good) {
        ck_assert_msg(text_to_size(row->text, &bytes) && bytes == row->bytes, "\"%s\" is misread", row->text);
        struct phrase printed = text_of_size(bytes);
        ck_assert_str_eq(printed.text, row->printed);
    }
}

Suite *text_suite(void)
{
    return SUITE_OF("text", ids_are_short_printable_utf8, names_are_plain,
                    unprintable_bytes_become_question_marks, loose_comparison_ignores_case_and_underscores,
                    choices_are_listed_within_their_room, wholes_are_digits_alone, sizes_take_a_unit);
}

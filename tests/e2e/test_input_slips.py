"""What engines, shells and editors really do to a body is refused with the place, the cause and the way out,
in the same words on every route, and changes nothing."""

import codecs
import copy
import gzip
import json
import re
import zlib
from urllib.parse import quote

import pytest

from bodies import JSON_ROUTES, ROUTES, SOCKET, UPDATE, Stage, encode
from harness import TokenDaemon

UPDATES = "POST /v1/worlds/{world}/updates"
TEXT = '{"step": 1}'


def zstd(data):
    """A frame of one stored block (RFC 8878), for under 256 bytes."""
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(data)]) + (len(data) << 3 | 1).to_bytes(3, "little") + data


COMPRESSIONS = {
    "gzip": ("gzip", "gzip", gzip.compress),
    "zstd": ("zstd", "zstd", zstd),
    **{f"zlib {level}": ("zlib", "deflate", lambda data, level=level: zlib.compress(data, level))
       for level in [1, 3, 6, 9]},
}

# The body, and words that its refusal must have.
FOREIGN = {
    **{encoding + " with a mark" * len(mark): ((mark + TEXT).encode(encoding), [encoding[:6], "send UTF-8"])
       for encoding in ["UTF-16-LE", "UTF-16-BE", "UTF-32-LE", "UTF-32-BE"] for mark in ["", "\ufeff"]},
    "MessagePack": (b"\x81\xa4step\x01", ["not text", "plain JSON"]),
    "bare deflate": (zlib.compress(encode(UPDATE))[2:-4], ["not text", "compressed"]),
    "form": (b"step=1&scan=true", ["form-encoded", "send JSON"]),
    "form with JSON in it": (b"data=" + quote(TEXT).encode(), ["form-encoded"]),
    "Unity's Post": (quote(TEXT).lower().encode(), ["percent-encoded", "raw bytes"]),
    "multipart": (b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n{}\r\n--x--', ["multipart"]),
    "XML": (b"<update><step>1</step></update>", ["XML", "send JSON"]),
    "Markdown": (b"```json\n{}\n```", ["code fence"]),
    "file name": (b"@update.json", ["file's name", "--data-binary"]),
    "cmd.exe and single quotes": (b"'{step:", ["cmd.exe", "--data-binary"]),
    "Python's bytes": (str(TEXT.encode()).encode(), ["Python", "str()"]),
    "JavaScript object": (b"[object Object]", ["JSON.stringify"]),
    "PowerShell table": (b"System.Collections.Hashtable", ["ConvertTo-Json"]),
    "PowerShell object": (b"@{step=1}", ["ConvertTo-Json"]),
    "Lua table's address": (b"table: 0x55d0c0a4", ["JSON library"]),
}

# The column that the refusal must name is the one before the ^, which is not sent.
MALFORMED = {
    **{word: (f'{{"step": {word}}}'.replace(read, read + "^", 1), ["no nan or infinity", "check the number"])
       for word, read in [("nan", "nan"), ("NaN", "NaN"), ("inf", "inf"), ("Infinity", "Infinity"),
                          ("-inf", "-"), ("-nan(ind)", "-"), ("1.#INF", "1."), ("∞", "∞"),
                          ("1e99999", "1e99999")]},
    **{word: (f'{{"scan": {word}^}}', ["true, false and null"])
       for word in ["True", "FALSE", "None", "nil", "undefined"]},
    **{f"number {text}": (f'{{"step": {text}}}', ["write a number as in"])
       for text in [".^5", "5.^", "+^1", "0^1", "0x^10", "1.5f^", "1_^000"]},
    "comma ends an object": ('{"step": 1,}^', ["no comma after the last"]),
    "comma ends a list": ('{"scan": ["a", ]^}', ["no comma after the last"]),
    "single quotes": ("{'^step': 1}", ["double quotes", "json.dumps"]),
    "single quotes in a value": ('{"key": \'^a\'}', ["double quotes, not single"]),
    "curly quotes": ("{“^step”: 1}", ["curly quotes"]),
    "quotes stripped": ("{step^: 1}", ["key needs double quotes", "cmd.exe"]),
    "a bare key like inf": ("{inf^: 1}", ["key needs double quotes"]),
    "a bare number for a key": ('{"7": 1,8^: 2}', ["key needs double quotes"]),
    "a bare word": ('{"key": nancy^}', ["string needs double quotes"]),
    "quotes escaped": ('{\\^"step\\": 1}', ["escaped once too often"]),
    "Lua table": ("{step^ = 1}", ["key = value"]),
    "line comment": ('{"step": 1 /^/ a second\n}', ["no comments"]),
    "block comment": ('/^* tick */ {"step": 1}', ["no comments"]),
    "shell comment": ('{"step": 1} #^ tick', ["no comments"]),
    "decimal comma": ('{"step": 0,5^}', ["decimal comma", "locale"]),
    "decimal comma in a list": ('{"wind": [1,0^5, 0, 0]}', ["decimal comma"]),
    "typographic minus": ('{"step": −^1}', ["minus"]),
    "no-break space": ('{"step":\u00a0^1}', ["invisible"]),
    "two byte-order marks": ('\ufeff\ufeff^{}', ["byte-order mark"]),
    "tuple": ('{"wind": (^1, 2, 3)}', ["[x, y, z]"]),
    "constructor": ('{"wind": Vector^3(1, 2, 3)}', ["[x, y, z]"]),
    "semicolon": ('{"step": 1;^ "scan": true}', ["semicolons"]),
    "empty variable": ('{"step": ,^ "scan": true}', ["value is missing"]),
    "no comma": ('{"step": 1 "scan"^: true}', ["missing comma"]),
    "no comma in a list": ('{"wind": [1 2^ 3]}', ["missing comma"]),
    "no colon": ('{"step" 1^}', ["colon"]),
    "cut short": ('{"key": "Åke"^', ["stops short", "Content-Length in bytes"]),
    "cut short in a string": ('{"key": "Åk^', ["stops short"]),
    "two bodies": ('{"step": 1}{^"step": 2}', ["one object in each request"]),
    "a key twice": ('{"step": 1, "step"^: 2}', ["duplicate", "once"]),
    "Windows path": ('{"key": "C:\\g^ames"}', ["backslash"]),
    "tab in a string": ('{"key": "a^\tb"}', ["escape"]),
    "half a character": ('{"key": "\\ud83d"^}', ["surrogate"]),
    "64 bits unsigned": ('{"key": 18446744073709551615^}', ["send it as a string"]),
    "Latin-1": ('{"key": "Zo^\udceb"}', ["Latin-1", "encode it as UTF-8"]),
    "trailing NUL": ('{"key": "Åke"}\0^', ["NUL byte", "without"]),
    "whole buffer": ('{}\0^\0\0\0\0\0', ["NUL byte"]),
    "NUL after a number": ('{"step": 1\0^}', ["NUL byte"]),
    "NUL after a word": ('{"scan": true\0^}', ["NUL byte"]),
    "escaped NUL": ('{"key": "a\\u0000"^}', ["before its NUL"]),
}

# Where to put a value in an update that is otherwise good, the value, and words that its refusal must have.
MISTYPED = {
    "Godot's vector": ("/actors/0/position", "(1, 2, 3)", ["Godot", "[v.x, v.y, v.z]"]),
    "Godot's array of vectors": ("/moves/positions", "[(1, 2, 3), (4, 5, 6)]", ["Godot"]),
    "Unreal's vector": ("/spaces/0/wind", "X=1.000 Y=2.000 Z=3.000", ["Unreal", "[V.X, V.Y, V.Z]"]),
    "PowerShell's list too deep": ("/actors/0/position", "1 2 3", ["numbers themselves", "-Depth"]),
    "PowerShell's table too deep": ("/spaces/0/boxes/0", "System.Collections.Hashtable", ["-Depth"]),
    "PowerShell's list of one": ("/actors", {"id": "guard"}, ["single item in [ ]"]),
    "one id for a list": ("/remove", "8", ["single item in [ ]"]),
    "Lua's list with a gap": ("/remove", {"1": "a", "3": "b"}, ["gaps"]),
    "encoded twice": ("/settings", '{"seed": 1}', ["encode the whole body once"]),
    "number in quotes": ("/actors/0/fight", "90", ["number", "leave out the quotes"]),
    "coordinate in quotes": ("/actors/0/position/1", "-2.5e1", ["leave out the quotes"]),
    "decimal comma in quotes": ("/step", "0,5", ["leave out the quotes", "decimal point"]),
    "decimal commas in a vector": ("/actors/0/position", [1, 5, 2, 25, 0], ["decimal comma"]),
    "decimal commas in moves": ("/moves/positions", [1, 5, 2, 3, 0, 250, 5, 0], ["decimal comma"]),
    "nan in quotes": ("/actors/0/fight", "NaN", ["no nan or infinity"]),
    "null for nan": ("/actors/0/position/2", None, ["null for nan"]),
    "flag in quotes": ("/actors/0/weapon_drawn", "true", ["leave out the quotes"]),
    "Python's flag in quotes": ("/actors/0/weapon_drawn", "True", ["lower case"]),
    "number for a flag": ("/actors/0/weapon_drawn", 1, ["true or false"]),
    "fraction for an id": ("/remove/0", 1.5, ["whole number", "1.5"]),
    "an id that a real can't hold": ("/remove/0", float(2**53 + 1), ["send it as a string"]),
}


@pytest.fixture(scope="module")
def shared_stage(tmp_path_factory):
    daemon = TokenDaemon(tmp_path_factory.mktemp("npcd")).start()
    daemon.enrol("friend")
    stage = Stage(daemon)
    yield stage, stage.snapshot()
    daemon.stop()


@pytest.fixture
def stage(shared_stage):
    """No test here may change anything."""
    stage, before = shared_stage
    yield stage
    assert stage.snapshot() == before


def refused_everywhere(stage, payload, saying, headers=None):
    """Returns the detail, which every route must give alike."""
    details = {stage.send(name, payload, headers).refused("malformed_json", "", saying)["detail"]
               for name in JSON_ROUTES}
    assert len(details) == 1, details
    return details.pop()


def refused_update(stage, update, *expected):
    by_post, by_socket = [stage.send(name, encode(update)).refused(*expected) for name in [UPDATES, SOCKET]]
    assert by_post == by_socket
    return by_post["detail"]


def places(value, pointer=""):
    """Yields the pointer and the value of everything in a body."""
    yield pointer, value
    if isinstance(value, (dict, list)):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(item, f"{pointer}/{step}")


def with_value(body, pointer, value):
    body = copy.deepcopy(body)
    parent, _, step = pointer.rpartition("/")
    container = dict(places(body))[parent]
    container[int(step) if isinstance(container, list) else step] = value
    return body


@pytest.mark.parametrize("is_declared", [False, True], ids=["undeclared", "with Content-Encoding"])
@pytest.mark.parametrize("name", COMPRESSIONS)
def test_a_compressed_body(stage, name, is_declared):
    format_name, encoding, compress = COMPRESSIONS[name]
    headers = {"Content-Encoding": encoding if is_declared else None}
    saying = [f"compressed ({format_name})", "no Content-Encoding"]
    refused_everywhere(stage, compress(TEXT.encode()), saying, headers)
    moves = "POST /v1/worlds/{world}/moves"
    stage.send(moves, compress(ROUTES[moves].body), headers).refused("malformed_moves", "", saying)


@pytest.mark.parametrize("name", FOREIGN)
def test_a_body_that_is_something_else(stage, name):
    refused_everywhere(stage, *FOREIGN[name])


@pytest.mark.parametrize("name", MALFORMED)
def test_a_slip_in_the_json(stage, name):
    text, saying = MALFORMED[name]
    column = text.removeprefix("\ufeff").index("^")
    detail = refused_everywhere(stage, text.replace("^", "").encode(errors="surrogateescape"), saying)
    assert detail.startswith(f"line 1, column {column}: ")


@pytest.mark.parametrize("slip, column", [(b"True", 6), (b"\0", 3)], ids=["word", "NUL"])
def test_lines_are_counted_as_an_editor_does(stage, slip, column):
    payload = codecs.BOM_UTF8 + b'{\r\n"scan":\r\n  ' + slip + b"}"
    refused_everywhere(stage, payload, f"line 3, column {column}: ")


@pytest.mark.parametrize("name", JSON_ROUTES)
def test_a_body_that_is_encoded_twice(stage, name):
    stage.send(name, encode(json.dumps(ROUTES[name].body))).refused("invalid_value", "", ["object", "string"])


@pytest.mark.parametrize("name", MISTYPED)
def test_a_value_of_the_wrong_type(stage, name):
    pointer, value, saying = MISTYPED[name]
    refused_update(stage, with_value(UPDATE, pointer, value), "invalid_value", pointer, saying)


@pytest.mark.parametrize("pointer, value", [("/actors/0/fight", "(high)"), ("/actors/0/weapon_drawn", "1"),
                                            ("/actors/0/fight", "true"), ("/step", "1,2,3")])
def test_no_advice_is_given_that_would_not_help(stage, pointer, value):
    assert refused_update(stage, with_value(UPDATE, pointer, value), "invalid_value").endswith(f'"{value}"')


@pytest.mark.parametrize("pointer, saying", [
    ("/scanInterval", 'inside "settings"'),
    ("/position", 'entry of "actors"'),
    ("/id", '{"actors": ['),
    ("/settings/clock", "PATCH the world"),
])
def test_a_field_in_the_wrong_place(stage, pointer, saying):
    refused_update(stage, with_value(UPDATE, pointer, 1), "unknown_field", pointer, saying)


def test_a_setting_among_the_fields_of_a_world(stage):
    stage.world.patch("", {"seed": 1}).refused("unknown_field", "/seed", 'inside "settings"')


def test_godots_vectors_in_moves(stage):
    update = with_value(UPDATE, "/moves/positions", ["(1, 2, 3)", "(4, 5, 6)"])
    refused_update(stage, update, "invalid_value", "/moves/positions/0", "Godot")


def test_a_vector_with_its_other_properties(stage):
    update = with_value(UPDATE, "/actors/0/position", {"x": 3, "y": 4, "z": 0, "magnitude": 5})
    refused_update(stage, update, "unknown_field", "/actors/0/position/magnitude", "only x, y and z")


@pytest.mark.parametrize("name", JSON_ROUTES)
def test_each_key_misspelt_in_turn_gets_its_own_name(stage, name):
    body = ROUTES[name].body
    keys = [(pointer, key) for pointer, value in places(body) if type(value) is dict for key in value]
    assert keys
    for pointer, key in keys:
        misspelt = key[0] + key
        stage.send(name, encode(with_value(body, f"{pointer}/{misspelt}", 1))).refused(
            "unknown_field", f"{pointer}/{misspelt}", f'did you mean "{key}"')


@pytest.mark.parametrize("name", JSON_ROUTES)
def test_each_value_spoilt_in_turn_is_pointed_at(stage, name):
    body = ROUTES[name].body
    for pointer, value in list(places(body))[1:]:
        spoilt = 0.5 if isinstance(value, (dict, list)) and pointer != "/actor" else {"w": 1}
        if isinstance(value, (int, float)) and not isinstance(value, bool) and pointer != "/limit":
            spoilt = str(value)
        reply = stage.send(name, encode(with_value(body, pointer, spoilt)))
        reply.refused("invalid_value", pointer, "must be")


@pytest.mark.parametrize("pointer, value, code", [
    ("/actors/1/kind", "player", "invalid_value"),
    ("/actors/1", {"id": "new", "kind": "npc"}, "invalid_value"),
    ("/reports", [{"type": "truce", "actor": "guard"}] * 10001, "limit_exceeded"),
], ids=["another kind", "no position", "too many reports"])
def test_an_update_that_the_world_refuses_leaves_not_even_its_key(stage, pointer, value, code):
    refused_update(stage, with_value(UPDATE, pointer, value), code)
    own = Stage(stage.api.daemon)
    own.send(UPDATES, encode(with_value(UPDATE, pointer, value))).refused(code)
    assert "duplicate" not in own.send(UPDATES, encode(UPDATE)).expect(200)


@pytest.mark.parametrize("text", ["\x1b[2J", "\x9b2J", "\x7f", "\r\n"], ids=ascii)
def test_a_refusal_quotes_no_control_character_to_a_terminal(stage, text):
    for payload in [encode({text: 1}), encode({"step": text}), f'{{"step": {text}}}'.encode()]:
        reply = stage.send(UPDATES, payload)
        assert reply.status >= 400 and not re.search("[\0-\x1f\x7f-\x9f]", reply.body.decode().rstrip("\n"))
    assert stage.send(UPDATES, encode({text: 1})).json["pointer"] == "/" + text

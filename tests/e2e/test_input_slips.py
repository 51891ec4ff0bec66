"""What engines, shells and editors really do to a body is refused with the place and the cause, in the same
words on every route, and changes nothing."""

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
    "gzip": ("gzip", gzip.compress),
    "zstd": ("zstd", zstd),
    **{f"zlib {level}": ("deflate", lambda data, level=level: zlib.compress(data, level))
       for level in [1, 3, 6, 9]},
}

NUL = "JSON in UTF-8 may not contain a NUL byte"
NO_KEY = "string or '}' expected near "

# The body, and words that its refusal must have.
FOREIGN = {
    **{encoding + " with a mark" * len(mark): ((mark + TEXT).encode(encoding), NUL)
       for encoding in ["UTF-16-LE", "UTF-16-BE", "UTF-32-LE", "UTF-32-BE"] for mark in ["", "\ufeff"]},
    "MessagePack": (b"\x81\xa4step\x01", "unable to decode byte 0x81"),
    "bare deflate": (zlib.compress(TEXT.encode(), level=0)[2:-4], NUL),
    "form": (b"step=1&scan=true", "near 'step'"),
    "form with JSON in it": (b"data=" + quote(TEXT).encode(), "near 'data'"),
    "Unity's Post": (quote(TEXT).lower().encode(), "near '%'"),
    "multipart": (b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n{}\r\n--x--', "near '-'"),
    "XML": (b"<update><step>1</step></update>", "near '<'"),
    "Markdown": (b"```json\n{}\n```", "near '`'"),
    "file name": (b"@update.json", "near '@'"),
    "cmd.exe and single quotes": (b"'{step:", "near '''"),
    "Python's bytes": (str(TEXT.encode()).encode(), "near 'b'"),
    "JavaScript object": (b"[object Object]", "near 'object'"),
    "PowerShell table": (b"System.Collections.Hashtable", "near 'System'"),
    "PowerShell object": (b"@{step=1}", "near '@'"),
    "Lua table's address": (b"table: 0x55d0c0a4", "near 'table'"),
}

# The column that the refusal must name is the one before the ^, which is not sent.
MALFORMED = {
    **{word: (f'{{"step": {word}}}'.replace(read, read + "^", 1), f"near '{read}'")
       for word, read in [("nan", "nan"), ("NaN", "NaN"), ("inf", "inf"), ("Infinity", "Infinity"),
                          ("-inf", "-"), ("-nan(ind)", "-"), ("1.#INF", "1."), ("∞", "∞"),
                          ("1e99999", "1e99999")]},
    **{word: (f'{{"scan": {word}^}}', f"invalid token near '{word}'")
       for word in ["True", "FALSE", "None", "nil", "undefined"]},
    **{f"number {text}": (f'{{"step": {text}}}', f"near '{read}'")
       for text, read in [(".^5", "."), ("5.^", "5."), ("+^1", "+"), ("0^1", "0"), ("0x^10", "x"),
                          ("1.5f^", "f"), ("1_^000", "_")]},
    "comma ends an object": ('{"step": 1,}^', NO_KEY + "'}'"),
    "comma ends a list": ('{"scan": ["a", ]^}', "unexpected token near ']'"),
    "single quotes": ("{'^step': 1}", NO_KEY + "'''"),
    "single quotes in a value": ('{"key": \'^a\'}', "invalid token near '''"),
    "curly quotes": ("{“^step”: 1}", NO_KEY + "'“'"),
    "quotes stripped": ("{step^: 1}", NO_KEY + "'step'"),
    "a bare key like inf": ("{inf^: 1}", NO_KEY + "'inf'"),
    "a bare number for a key": ('{"7": 1,8^: 2}', NO_KEY + "'8'"),
    "a bare word": ('{"key": nancy^}', "invalid token near 'nancy'"),
    "quotes escaped": ('{\\^"step\\": 1}', NO_KEY + "'\\'"),
    "Lua table": ("{step^ = 1}", NO_KEY + "'step'"),
    "line comment": ('{"step": 1 /^/ a second\n}', "'}' expected near '/'"),
    "block comment": ('/^* tick */ {"step": 1}', "invalid token near '/'"),
    "shell comment": ('{"step": 1} #^ tick', "end of file expected near '#'"),
    "decimal comma": ('{"step": 0,5^}', NO_KEY + "'5'"),
    "decimal comma in a list": ('{"wind": [1,0^5, 0, 0]}', "invalid token near '0'"),
    "typographic minus": ('{"step": −^1}', "invalid token near '−'"),
    "no-break space": ('{"step":\u00a0^1}', "invalid token near '\u00a0'"),
    "two byte-order marks": ('\ufeff\ufeff^{}', "invalid token near '\ufeff'"),
    "tuple": ('{"wind": (^1, 2, 3)}', "invalid token near '('"),
    "constructor": ('{"wind": Vector^3(1, 2, 3)}', "invalid token near 'Vector'"),
    "semicolon": ('{"step": 1;^ "scan": true}', "'}' expected near ';'"),
    "empty variable": ('{"step": ,^ "scan": true}', "unexpected token near ','"),
    "no comma": ('{"step": 1 "scan"^: true}', "'}' expected near '\"scan\"'"),
    "no comma in a list": ('{"wind": [1 2^ 3]}', "']' expected near '2'"),
    "no colon": ('{"step" 1^}', "':' expected"),
    "cut short": ('{"key": "Åke"^', "near end of file"),
    "cut short in a string": ('{"key": "Åk^', "premature end of input"),
    "two bodies": ('{"step": 1}{^"step": 2}', "end of file expected"),
    "a key twice": ('{"step": 1, "step"^: 2}', "duplicate object key"),
    "Windows path": ('{"key": "C:\\g^ames"}', "invalid escape"),
    "tab in a string": ('{"key": "a^\tb"}', "control character 0x9"),
    "half a character": ('{"key": "\\ud83d"^}', "invalid Unicode"),
    "64 bits unsigned": ('{"key": 18446744073709551615^}', "too big integer"),
    "Latin-1": ('{"key": "Zo^\udceb"}', "unable to decode byte 0xeb"),
    "trailing NUL": ('{"key": "Åke"}\0^', NUL),
    "whole buffer": ('{}\0^\0\0\0\0\0', NUL),
    "NUL after a number": ('{"step": 1\0^}', NUL),
    "NUL after a word": ('{"scan": true\0^}', NUL),
    "escaped NUL": ('{"key": "a\\u0000"^}', "may not contain \\u0000"),
    "a control character": ('{"step": \x1b^[2J}', "invalid token near '?'"),
    "an escape that splits a character": ('{"key": "\\é^"}', "invalid escape near '\"\\?'"),
}

VECTOR = "three numbers, as in [x, y, z]"

# Where to put a value in an update that is otherwise good, the value, and words that its refusal must have.
MISTYPED = {
    **{name: (pointer, text, f'must be {wanted}, not the string "{text}"')
       for name, pointer, text, wanted in [
        ("Godot's vector", "/actors/0/position", "(1, 2, 3)", VECTOR),
        ("Godot's array of vectors", "/moves/positions", "[(1, 2, 3), (4, 5, 6)]", "a list"),
        ("Unreal's vector", "/spaces/0/wind", "X=1.000 Y=2.000 Z=3.000", VECTOR),
        ("PowerShell's list too deep", "/actors/0/position", "1 2 3", VECTOR),
        ("PowerShell's table too deep", "/spaces/0/boxes/0", "System.Collections.Hashtable", "an object"),
        ("one id for a list", "/remove", "8", "a list"),
        ("encoded twice", "/settings", '{"seed": 1}', "an object"),
        ("number in quotes", "/actors/0/fight", "90", "a number"),
        ("coordinate in quotes", "/actors/0/position/1", "-2.5e1", "a number"),
        ("decimal comma in quotes", "/step", "0,5", "a number"),
        ("nan in quotes", "/actors/0/fight", "NaN", "a number"),
        ("flag in quotes", "/actors/0/weapon_drawn", "true", "true or false"),
        ("Python's flag in quotes", "/actors/0/weapon_drawn", "True", "true or false"),
    ]},
    "PowerShell's list of one": ("/actors", {"id": "guard"}, "a list, not an object"),
    "Lua's list with a gap": ("/remove", {"1": "a", "3": "b"}, "a list, not an object"),
    "decimal commas in a vector": ("/actors/0/position", [1, 5, 2, 25, 0], VECTOR + ", not 5"),
    "decimal commas in moves": ("/moves/positions", [1, 5, 2, 3, 0, 250, 5, 0], "6 (or 2 vectors), not 8"),
    "null for nan": ("/actors/0/position/2", None, "a number, not null"),
    "flag for a number": ("/step", True, "a number, not true"),
    "list for a number": ("/step", [1], "a number, not a list"),
    "number for a flag": ("/actors/0/weapon_drawn", 1, "true or false, not the number 1"),
    "fraction for an id": ("/remove/0", 1.5, "a whole number, not the number 1.5"),
    "an id that a real can't hold": ("/remove/0", float(2**53 + 1), "send it as a string"),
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
    [detail] = details
    assert re.match(r"line \d+, column \d+: ", detail)
    return detail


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
    encoding, compress = COMPRESSIONS[name]
    headers = {"Content-Encoding": encoding if is_declared else None}
    refused_everywhere(stage, compress(TEXT.encode()), NUL, headers)
    moves = "POST /v1/worlds/{world}/moves"
    stage.send(moves, compress(ROUTES[moves].body), headers).refused("malformed_moves", "", "NPCM")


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
def test_a_refusal_ends_with_the_string_that_was_sent(stage, pointer, value):
    assert refused_update(stage, with_value(UPDATE, pointer, value), "invalid_value").endswith(f'"{value}"')


@pytest.mark.parametrize("pointer", ["/scanInterval", "/position", "/id", "/settings/clock"])
def test_a_field_in_the_wrong_place(stage, pointer):
    saying = f'has no field "{pointer.rpartition("/")[2]}"'
    refused_update(stage, with_value(UPDATE, pointer, 1), "unknown_field", pointer, saying)


def test_a_setting_among_the_fields_of_a_world(stage):
    stage.world.patch("", {"seed": 1}).refused("unknown_field", "/seed", 'a world has no field "seed"')


def test_godots_vectors_in_moves(stage):
    update = with_value(UPDATE, "/moves/positions", ["(1, 2, 3)", "(4, 5, 6)"])
    refused_update(stage, update, "invalid_value", "/moves/positions/0", VECTOR)


def test_a_vector_with_its_other_properties(stage):
    update = with_value(UPDATE, "/actors/0/position", {"x": 3, "y": 4, "z": 0, "magnitude": 5})
    refused_update(stage, update, "unknown_field", "/actors/0/position/magnitude", "takes x, y or z")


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

"""api/openapi.json as a judge of replies.

The published schemas leave objects open, since clients must pass over keys that they don't know. Here every
object is closed, so that a key the description doesn't list fails a test.
"""

import functools
import json
import re
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
DOCUMENT = json.loads((ROOT / "api" / "openapi.json").read_text(encoding="utf-8"))
METHODS = ("get", "put", "post", "patch", "delete")

STATUS_OF_CODE = {
    "malformed_json": 400, "malformed_moves": 400, "bad_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "world_not_found": 404, "actor_not_found": 404, "not_found": 404,
    "method_not_allowed": 405,
    "request_timeout": 408,
    "world_not_empty": 409, "clock_not_manual": 409, "key_reused": 409, "not_authority": 409,
    "client_owns_worlds": 409, "world_exists": 409, "template_in_use": 409, "level_in_use": 409,
    "cursor_expired": 410, "not_recorded": 410,
    "too_large": 413,
    "invalid_value": 422, "unknown_field": 422, "limit_exceeded": 422,
    "too_many_requests": 429,
    "storage_unavailable": 503, "world_held": 503,
}

# What an operation's `default` response stands for. It has to list any other status itself.
COMMON_STATUSES = {400, 401, 403, 405, 408, 413, 429, 503}
HEADER_OF_STATUS = {401: "WWW-Authenticate", 405: "Allow", 429: "Retry-After", 503: "Retry-After"}
SCHEMA_OF_MESSAGE = {"reply": "SocketReply", "error": "SocketError", "state": "StateMessage",
                     "synced": "SyncedMessage", "out_of_range": "OutOfRangeMessage"}


def follow(node):
    """The node with its `$ref`, if any, replaced by what that points to."""
    if "$ref" not in node:
        return node
    target = DOCUMENT
    for step in node["$ref"].split("/")[1:]:
        target = target[step]
    return {**follow(target), **{key: value for key, value in node.items() if key != "$ref"}}


def flatten(node):
    """A schema with its `allOf` parts merged into it."""
    node = dict(follow(node))
    for part in map(flatten, node.pop("allOf", [])):
        node = {**part, **node,
                "properties": {**part["properties"], **node.get("properties", {})},
                "required": part.get("required", []) + node.get("required", [])}
    return node


def strict(node):
    """A schema that stands alone, and whose objects take no unlisted keys."""
    node = flatten(node)
    if "properties" in node:
        node["properties"] = {name: strict(value) for name, value in node["properties"].items()}
        node.setdefault("additionalProperties", False)
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            node[key] = strict(node[key])
    if "discriminator" in node:
        # Unlike oneOf, this reports the fault in the branch that was meant.
        tag, branches = node["discriminator"]["propertyName"], node["discriminator"]["mapping"]
        return {"type": "object", "required": [tag], "properties": {tag: {"enum": list(branches)}},
                "allOf": [{"if": {"properties": {tag: {"const": value}}}, "then": strict({"$ref": ref})}
                          for value, ref in branches.items()]}
    if "oneOf" in node:
        node["oneOf"] = [strict(branch) for branch in node["oneOf"]]
    return node


def schema(name):
    return strict({"$ref": f"#/components/schemas/{name}"})


def defaults(name):
    return {key: field["default"] for key, field in schema(name)["properties"].items() if "default" in field}


@functools.cache
def _validator(schema_text):
    return jsonschema.Draft202012Validator(strict(json.loads(schema_text)))


def _validate(value, node):
    error = jsonschema.exceptions.best_match(_validator(json.dumps(node)).iter_errors(value))
    assert error is None, f"openapi.json disagrees at {error.json_path}: {error.message}\nin {value!r:.2000}"


def check(value, name):
    """Asserts that the value fits the schema of that name."""
    _validate(value, {"$ref": f"#/components/schemas/{name}"})


def check_problem(problem):
    check(problem, "Problem")
    assert problem["status"] == STATUS_OF_CODE[problem["code"]], problem


def parse(text):
    """Stricter than json.loads(), which takes NaN and a key that comes twice."""
    def unique(pairs):
        assert len(dict(pairs)) == len(pairs), f"a key comes twice in {text!r:.2000}"
        return dict(pairs)

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON, in {text!r:.2000}")

    return json.loads(text, object_pairs_hook=unique, parse_constant=refuse)


def check_message(message):
    """For anything that a subscriber gets."""
    check(message, SCHEMA_OF_MESSAGE.get(message["type"], "Event"))


def parse_socket_message(text):
    assert isinstance(text, str), "the daemon sends only text"
    message = parse(text)
    check_message(message)
    if message["type"] == "error":
        assert message["status"] == STATUS_OF_CODE[message["code"]], message
    return message


def operations():
    """Yields the method, path template and description of each operation."""
    for template, item in DOCUMENT["paths"].items():
        for method in METHODS:
            if method in item:
                yield method.upper(), template, item[method]


def _find_response(method, path, status):
    for known_method, template, operation in operations():
        if known_method == method and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path):
            responses = operation["responses"]
            assert str(status) in responses or status in COMMON_STATUSES, \
                f"openapi.json has no {status} for {method} {template}"
            return follow(responses.get(str(status), responses["default"]))
    assert status in COMMON_STATUSES | {404}, f"openapi.json has no {method} {path}, yet it gave {status}"
    return DOCUMENT["components"]["responses"]["Problem"]


def check_reply(method, path, status, headers, body):
    """Asserts that the reply is one that the operation describes, and returns its JSON, if it has any.

    `body` is None where it has not been read: for HEAD, and for a stream.
    """
    try:
        content = _find_response("GET" if method == "HEAD" else method, path, status).get("content")
    except AssertionError as error:
        raise AssertionError(f"{error}: {body!r:.2000}") from None
    if status in HEADER_OF_STATUS:
        assert headers[HEADER_OF_STATUS[status]], f"a {status} needs {HEADER_OF_STATUS[status]}"
    if content is None:
        assert not body
        return None

    media_type = headers.get_content_type()
    assert media_type in content, f"{method} {path} gave {status} as {media_type}"
    if body is None or not media_type.endswith("json"):
        return None
    value = parse(body.decode("utf-8"))
    if status >= 400:
        check_problem(value)
        assert value["status"] == status
    else:
        _validate(value, content[media_type]["schema"])
    return value

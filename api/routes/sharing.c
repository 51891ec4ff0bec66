/* The routes of clients, and of a world's members and their roles. */
#include "api/routes/routes.h"

#include "api/json/encode.h"
#include "api/json/json_out.h"

#include <jansson.h>

/* For a body that is an object with one key. */
static bool decode_lone_member(struct decoder *decoder, json_t *json, const char *what, const char *name,
                               struct member *member)
{
    if (json_is_string(json)) /* it may be a token, which the usual error would quote */
        return fail(decoder->error, ERROR_INVALID_VALUE, "%s must be an object with \"%s\", not a string",
                    what, name);
    return decode_members(decoder, json, &(struct shape){what, (const char *const[]){name, NULL}, NULL},
                          member);
}

static bool decode_role(struct decoder *decoder, json_t *json, void *role)
{
    static const char *const roles[] = {"reader", "writer"};
    struct member member;
    return decode_lone_member(decoder, json, "a member", "role", &member) &&
           decode_required_value(decoder, &member, "a member", &(struct field){"role", CHOICES(roles)}, role);
}

static bool decode_token(struct decoder *decoder, json_t *json, void *token)
{
    struct member member;
    return decode_lone_member(decoder, json, "a client", "token", &member) &&
           (!member.value || decode_text(decoder, member.value, "token", token) ||
            fail_in(decoder->error, member.key));
}

static void encode_member(struct buffer *out, const void *item)
{
    const struct member_entry *member = item;
    out_object(out, NULL);
    out_text(out, "client", member->client);
    out_text(out, "role", role_names[member->role]);
    out_object_end(out);
}

static bool is_member(const void *item)
{
    return ((const struct member_entry *)item)->role != ROLE_CLIENT;
}

bool present_members(struct request *request, struct runner *runner)
{
    return paging_reply(request, "members", &runner->members, is_member, encode_member);
}

static bool present_member(struct request *request, struct runner *runner)
{
    if (request->job.created) request->status = 201;
    encode_member(
        &request->reply,
        &(struct member_entry){request->id, .role = members_find(&runner->members, request->id)->role});
    return true;
}

bool put_member(struct request *request)
{
    union value role;
    if (!request_parse_body(request, decode_role, &role)) return false;
    request->job.member = request->id;
    request->job.member_role = ROLE_READER + role.choice;
    return request_submit(request, JOB_SET_MEMBER, present_member);
}

bool delete_member(struct request *request)
{
    request->status = 204;
    request->job.member = request->id;
    request->job.member_role = ROLE_CLIENT;
    return request_submit(request, JOB_SET_MEMBER, NULL);
}

/* A new client is listed only once it has been committed. */
static bool is_listed_client(const void *item)
{
    const struct client *client = item;
    return !client->is_unsettled || client->credential.serial;
}

bool list_clients(struct request *request)
{
    return paging_begin(request) &&
           paging_reply(request, "clients", &request->server->service->clients.by_name, is_listed_client,
                        encode_name);
}

bool put_client(struct request *request)
{
    if (!text_is_name(request->id))
        return request_fail(request, ERROR_INVALID_VALUE,
                            "a client's name is " NAME_RULE ", unlike \"%.100s\"", request->id);
    const char *token = NULL;
    struct token drawn;
    if (!request_parse_body(request, decode_token, &token)) return false;
    if (token && !token_check(token, TOKEN_MIN_LENGTH, &request->job.error))
        return fail_in(&request->job.error, "token");
    if (!token && !token_draw(&drawn, &request->job.error)) return false;
    if (!token) token = drawn.text;

    out_object(&request->reply, NULL);
    out_text(&request->reply, "name", request->id);
    out_text(&request->reply, "token", token);
    out_object_end(&request->reply);
    return request_submit_change(
        request, (struct admin_change){SUBJECT_CLIENT, request->id, .hash = token_hash(token)});
}

bool delete_client(struct request *request)
{
    return request_submit_change(request,
                                 (struct admin_change){SUBJECT_CLIENT, request->id, .deletes = true});
}

/* So that a tool can offer only what will be allowed. */
bool present_role(struct request *request, struct runner *runner)
{
    enum role role = runner_role(runner, runner->owner, request->job.client);
    encode_member(&request->reply,
                  &(struct member_entry){request->job.client, .role = MIN(role, ROLE_OWNER)});
    return true;
}

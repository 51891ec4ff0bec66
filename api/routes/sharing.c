/* The routes of clients, and of a world's members and their roles. */
#include "api/routes/routes.h"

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

static void encode_member(struct buffer *out, const struct runner *runner, const char *client)
{
    out_object(out, NULL);
    out_text(out, "client", client);
    out_text(out, "role", role_names[members_role(&runner->members, client)]);
    out_object_end(out);
}

static bool present_members(struct job *job, struct runner *runner, struct error *error)
{
    (void)error;
    struct request *request = request_of(job);
    struct texts names = {
        arena_allocate(&request->arena, runner->members.by_client.count, sizeof *names.items), 0};
    MAP_EACH (struct member_entry, entry, runner->members.by_client)
        if (entry->role != ROLE_CLIENT) names.items[names.count++] = entry->client;
    bool has_more = paging_select(request->details, &names);

    struct buffer *out = &request->reply;
    out_object(out, NULL);
    out_array(out, "members");
    for (uint32_t i = 0; i < names.count; i++) encode_member(out, runner, names.items[i]);
    out_array_end(out);
    if (has_more) paging_encode_next(out, names.items[names.count - 1]);
    out_object_end(out);
    return true;
}

bool list_members(struct request *request, struct error *error)
{
    return paging_from_query(&request->query, &request->arena, request_keep(request, sizeof(struct paging)),
                             error) &&
           request_submit(request, JOB_READ, present_members);
}

static bool present_member(struct job *job, struct runner *runner, struct error *error)
{
    (void)error;
    if (job->created) request_of(job)->status = 201;
    encode_member(&request_of(job)->reply, runner, job->member);
    return true;
}

bool put_member(struct request *request, struct error *error)
{
    (void)error;
    union value role;
    struct decoder decoder = request_decoder(request);
    if (!parse_json(&decoder, request->body.bytes, request->body.length, decode_role, &role)) return false;
    request->job.member = request->id;
    request->job.member_role = ROLE_READER + role.choice;
    return request_submit(request, JOB_SET_MEMBER, present_member);
}

bool delete_member(struct request *request, struct error *error)
{
    (void)error;
    request->status = 204;
    request->job.member = request->id;
    request->job.member_role = ROLE_CLIENT;
    return request_submit(request, JOB_SET_MEMBER, NULL);
}

bool list_clients(struct request *request, struct error *error)
{
    const struct map *clients = &request->server->service->clients.by_name;
    struct paging paging;
    if (!paging_from_query(&request->query, &request->arena, &paging, error)) return false;
    struct texts names = {arena_allocate(&request->arena, clients->count, sizeof *names.items), 0};
    MAP_EACH (struct client, client, *clients)
        if (!client->is_unsettled || client->credential.serial) names.items[names.count++] = client->name;
    paging_encode_names(&request->reply, "clients", &paging, names);
    return true;
}

bool put_client(struct request *request, struct error *error)
{
    if (!text_is_name(request->id))
        return fail(error, ERROR_INVALID_VALUE, "a client's name is " NAME_RULE ", unlike \"%.100s\"",
                    request->id);
    struct decoder decoder = request_decoder(request);
    const char *token = NULL;
    struct token drawn;
    if (!parse_json(&decoder, request->body.bytes, request->body.length, decode_token, &token)) return false;
    if (token && !token_check(token, TOKEN_MIN_LENGTH, error)) return fail_in(error, "token");
    if (!token && !token_draw(&drawn, error)) return false;
    if (!token) token = drawn.text;

    out_object(&request->reply, NULL);
    out_text(&request->reply, "name", request->id);
    out_text(&request->reply, "token", token);
    out_object_end(&request->reply);
    return request_submit_change(
        request, (struct admin_change){SUBJECT_CLIENT, request->id, .hash = token_hash(token)});
}

bool delete_client(struct request *request, struct error *error)
{
    (void)error;
    return request_submit_change(request,
                                 (struct admin_change){SUBJECT_CLIENT, request->id, .deletes = true});
}

static bool present_role(struct job *job, struct runner *runner, struct error *error)
{
    (void)error;
    struct request *request = request_of(job);
    enum role role = runner_role(runner, runner->owner, job->client);
    out_object(&request->reply, NULL);
    out_text(&request->reply, "client", job->client);
    out_text(&request->reply, "role", role_names[role < ROLE_OWNER ? role : ROLE_OWNER]);
    out_object_end(&request->reply);
    return true;
}

/* So that a tool can offer only what will be allowed. */
bool get_role(struct request *request, struct error *error)
{
    (void)error;
    return request_submit(request, JOB_READ, present_role);
}

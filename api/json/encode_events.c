#include "api/json/encode_events.h"

#include "api/json/json_out.h"
#include "base/memory.h"

#define MAX_PAGE_BYTES (4 * MIB)

/* More than an event with the most and the longest ids can take, so that a page never passes its bound. */
#define MAX_EVENT_BYTES (160 * KIB)

static void encode_packed_ids(struct buffer *out, const char *key, struct packed_ids ids)
{
    out_array(out, key);
    for (size_t at = 0; at < ids.length; at += strlen(ids.bytes + at) + 1)
        out_text(out, NULL, ids.bytes + at);
    out_array_end(out);
}

static void encode_particulars(struct buffer *out, const struct event *event)
{
    switch (event->type) {
    case EVENT_ACTION:
        out_text(out, "action", action_names[event->action]);
        out_text_if_any(out, "target", event->target);
        out_number(out, "weight", event->weight);
        out_text(out, "reason", reason_names[event->reason]);
        if (event->action != ACTION_NONE) out_vector(out, "point", event->point);
        break;
    case EVENT_ATTACK:
        out_text(out, "target", event->target);
        out_text(out, "style", event->missile ? "missile" : "melee");
        out_seconds(out, "delay", event->delay_ms);
        break;
    case EVENT_AWARENESS:
        encode_packed_ids(out, "noticed", event->noticed);
        encode_packed_ids(out, "lost", event->lost);
        break;
    case EVENT_STORM:
        out_flag(out, "shielding", event->shielding);
        out_text(out, "animation", "IdleStorm");
        out_text(out, "playback", event->shielding ? "loop" : "play_to_end");
        break;
    case EVENT_REMOVED: out_text(out, "reason", event->expired ? "expired" : "deleted"); break;
    case EVENT_AUTHORITY:
        out_text_if_any(out, "previous", event->previous);
        out_text(out, "action", action_names[event->action]);
        out_text_if_any(out, "target", event->target);
        break;
    case EVENT_SIGHT_QUERY: encode_packed_ids(out, "targets", event->targets); break;
    case EVENT_TYPE_COUNT: break;
    }
}

void encode_event(struct buffer *out, const char *key, const struct event *event, const char *cursor)
{
    out_object(out, key);
    out_whole(out, "seq", event->seq);
    out_text_if_any(out, "cursor", cursor);
    out_seconds(out, "time", event->time_ms);
    out_text(out, "type", event_type_names[event->type]);
    out_text(out, "actor", event->actor);
    out_text(out, "space", event->space);
    out_text_if_any(out, "authority", event->authority);
    encode_particulars(out, event);
    out_object_end(out);
}

const struct printed_event *event_printer_print(struct event_printer *printer, const struct event_log *log,
                                                uint64_t seq)
{
    struct cursor cursor = event_log_cursor(log, seq);
    struct printed_event *printed = &printer->events[(cursor.epoch + seq) % PRINTED_EVENTS];
    if (printed->cursor.epoch == cursor.epoch && printed->cursor.seq == seq) return printed;

    struct event event;
    event_log_read(log, seq, &event);
    if (printed->json.capacity > KIB) buffer_free(&printed->json);
    printed->json.length = 0;
    printed->cursor.seq = 0; /* until it is whole, in case memory runs out */
    printed->cursor_text = cursor_to_text(cursor);
    encode_event(&printed->json, NULL, &event, printed->cursor_text.text);
    printed->cursor = cursor;
    return printed;
}

void event_printer_free(struct event_printer *printer)
{
    for (size_t i = 0; i < PRINTED_EVENTS; i++) buffer_free(&printer->events[i].json);
}

void encode_page(struct buffer *out, struct event_printer *printer, struct feed *feed, uint32_t limit,
                 int64_t time_ms)
{
    out_seconds(out, "time", time_ms);
    out_array(out, "events");
    bool more = feed_seek(feed);
    for (; more && limit > 0 && out->length < MAX_PAGE_BYTES - MAX_EVENT_BYTES; limit--) {
        const struct printed_event *event = event_printer_print(printer, feed->log, ++feed->seq);
        out_raw(out, NULL, event->json.bytes, event->json.length);
        more = feed_seek(feed);
    }
    out_array_end(out);
    out_flag(out, "more", more);
    cursor_encode(out, feed->log, feed->seq);
}

void encode_skipped(struct buffer *out, const struct answer *answer)
{
    out_texts(out, "unknown", answer->unknown);
    out_texts(out, "denied", answer->denied);
    if (answer->duplicate) out_flag(out, "duplicate", true);
}

/* GET W/noises: the latest noises, for whoever draws the world. */
#include "api/routes/routes.h"

#include "api/json/json_out.h"
#include "service/runner.h"

bool present_noises(struct request *request, struct runner *runner)
{
    const struct noise_log *log = &runner->world->noises;
    struct buffer *out = &request->reply;
    out_object(out, NULL);
    out_seconds(out, "time", runner->world->now_ms);
    out_array(out, "noises");
    for (uint32_t i = 0; i < log->kept.count; i++) {
        const struct logged_noise *noise = noise_log_at(log, i);
        out_object(out, NULL);
        out_seconds(out, "time", noise->time_ms);
        out_text(out, "space", noise->space);
        out_vector(out, "position", noise->position, PRECISION_SHORT);
        out_number(out, "range", noise->range);
        out_text_if_any(out, "actor", noise->maker);
        out_object_end(out);
    }
    out_array_end(out);
    out_object_end(out);
    return true;
}

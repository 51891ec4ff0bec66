/* Terms, dice, perception, attack delays and storms. */
#include "tests/unit/reference/model.h"

uint64_t term_hash(const char *id)
{
    uint64_t hash = 14695981039346656037U;
    for (size_t i = 0; id[i]; i++) {
        hash ^= (uint8_t)id[i];
        hash *= 1099511628211U;
    }
    return hash;
}

static uint64_t mix(uint64_t z)
{
    z += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
}

int term_roll(const struct model *model, const struct figure *a, const struct figure *b, uint64_t n)
{
    if (model->settings.fixed_roll != -1) return (int)model->settings.fixed_roll;
    return (int)(mix(mix(mix((uint64_t)model->settings.seed ^ a->hash) ^ b->hash) ^ n) % 100);
}

double term_span(struct vec3 a, struct vec3 b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

double term_dist(const struct model *model, const struct figure *a, const struct figure *b)
{
    return term_span(a->is.position, b->is.position) * term_scale(model);
}

struct vec3 term_head(const struct model *model, const struct figure *actor)
{
    struct vec3 head = actor->is.position;
    *(model->settings.up == UP_Y ? &head.y : &head.z) += actor->is.height;
    return head;
}

static const struct figure *root_of(const struct model *model, const struct figure *actor)
{
    const struct figure *path[65] = {actor};
    for (int links = 0; links < 64; links++) {
        const struct figure *next =
            *path[links]->is.leader ? model_find(model, path[links]->is.leader) : NULL;
        if (!next) return path[links];
        for (int start = 0; start <= links; start++) {
            if (path[start] != next) continue;
            for (int member = start; member <= links; member++)
                if (strcmp(path[member]->id, next->id) < 0) next = path[member];
            return next;
        }
        path[links + 1] = next;
    }
    return path[64];
}

bool term_on_one_side(const struct figure *a, const struct figure *b)
{
    return a != b && a->root && b->root &&
           (a->root == b->root || (a->root_party == b->root_party && *a->root_party));
}

void term_find_allies(struct model *model)
{
    LIST_EACH (actor, model->actors) {
        (*actor)->root = root_of(model, *actor);
        (*actor)->root_party = (*actor)->root->is.party;
    }
    LIST_EACH (actor, model->actors) {
        (*actor)->allies.count = 0;
        LIST_EACH (other, model->actors)
            if (term_on_one_side(*actor, *other)) LIST_PUSH((*actor)->allies, *other);
    }
}

bool term_allies(const struct figure *a, const struct figure *b)
{
    return term_on_one_side(a, b) && !a->frenzied && !b->frenzied;
}

bool term_sides_with(const struct figure *actor, enum kind kind)
{
    LIST_EACH (ally, actor->allies)
        if ((*ally)->is.kind == kind && term_in_play(*ally)) return true;
    return false;
}

struct figure *term_nearer(const struct figure *npc, struct figure *held, struct figure *other)
{
    return held && term_span(npc->is.position, held->is.position) <=
                       term_span(npc->is.position, other->is.position)
               ? held
               : other;
}

static double energy(const struct settings *settings, const struct sheet *actor)
{
    return settings->fFatigueBase -
           settings->fFatigueMult * (1 - term_ratio(actor->fatigue, actor->max_fatigue));
}

bool term_noticed(const struct model *model, const struct figure *npc, const struct figure *other)
{

    const struct settings *settings = &model->settings;
    const struct sheet *seer = &npc->is;
    const struct sheet *seen = &other->is;
    double skill = 0;
    if (seen->sneaking)
        skill = settings->fSneakSkillMult * seen->sneak + 0.2 * seen->agility + 0.1 * seen->luck +
                seen->boot_weight * settings->fSneakBootMult;
    double remoteness =
        settings->fSneakDistanceBase + settings->fSneakDistanceMultiplier * term_dist(model, npc, other);
    double stealth =
        skill * remoteness * energy(settings, seen) + seen->chameleon + (seen->invisible ? 100 : 0);

    double ahead = 0;
    for (int axis = 0; axis < 3; axis++)
        ahead += seer->facing.along[axis] * (seen->position.along[axis] - seer->position.along[axis]);
    double view = ahead < 0 ? settings->fSneakNoViewMult : settings->fSneakViewMult;
    double vigilance =
        (seer->sneak + 0.2 * seer->agility + 0.1 * seer->luck - seer->blind) * energy(settings, seer) * view;

    uint64_t interval = (uint64_t)term_ms(settings->awareness_interval);
    uint64_t period = ((uint64_t)model->now_ms + interval - npc->hash % interval) / interval;
    return term_roll(model, npc, other, period) >= stealth - vigilance;
}

static bool crosses(const struct box *box, const struct vec3 *from, const struct vec3 *to)
{
    double enters = 0;
    double leaves = 1;
    for (int axis = 0; axis < 3 && enters <= leaves; axis++) {
        double start = from->along[axis];
        double run = to->along[axis] - start;
        if (run == 0) {
            if (start < box->min.along[axis] || start > box->max.along[axis]) return false;
            continue;
        }
        double first = ((run > 0 ? &box->min : &box->max)->along[axis] - start) / run;
        double last = ((run > 0 ? &box->max : &box->min)->along[axis] - start) / run;
        if (first > enters) enters = first;
        if (last < leaves) leaves = last;
    }
    return enters <= leaves;
}

/* Turns a point the other way, about the upright line through the door's centre. */
static struct vec3 in_frame_of(const struct model *model, const struct door *door, struct vec3 point)
{
    if (fmod(door->yaw, 360) == 0) return point;
    double radians = fmod(door->yaw, 360) * M_PI / 180;
    double cosine = round(cos(radians) * 1e9) / 1e9;
    double sine = round(sin(radians) * 1e9) / 1e9;
    int a = model->settings.up == UP_Y ? AXIS_Z : AXIS_X;
    int b = model->settings.up == UP_Y ? AXIS_X : AXIS_Y;
    double centre_a = (door->box.min.along[a] + door->box.max.along[a]) / 2;
    double centre_b = (door->box.min.along[b] + door->box.max.along[b]) / 2;
    struct vec3 turned = point;
    turned.along[a] = centre_a + cosine * (point.along[a] - centre_a) + sine * (point.along[b] - centre_b);
    turned.along[b] = centre_b - sine * (point.along[a] - centre_a) + cosine * (point.along[b] - centre_b);
    return turned;
}

static bool bars(const struct model *model, const struct door *door, struct vec3 from, struct vec3 to)
{
    from = in_frame_of(model, door, from);
    to = in_frame_of(model, door, to);
    return !door->is_open && crosses(&door->box, &from, &to);
}

bool term_is_walled(struct model *model, const char *space, struct vec3 from, struct vec3 to)
{
    const struct region *region = model_region(model, space);
    LIST_EACH (box, region->boxes)
        if (bars(model, box, from, to)) return true;
    LIST_EACH (door, region->doors)
        if (bars(model, door, from, to)) return true;
    return false;
}

bool term_sight_is_clear(struct model *model, const struct figure *npc, const struct figure *other)
{
    LIST_EACH (glimpse, npc->sights)
        if (glimpse->of == other) return glimpse->clear;
    if (model->settings.sight == SIGHT_ASK) return false;
    return !term_is_walled(model, npc->is.space, term_head(model, npc), term_head(model, other));
}

bool term_shields(struct model *model, const struct figure *actor)
{
    const struct sheet *is = &actor->is;
    if (!term_in_play(actor) || is->kind == KIND_CREATURE || is->werewolf || is->weapon_drawn ||
        is->spell_readied)
        return false;
    struct vec3 wind = model_region(model, is->space)->wind;
    double speed = term_span(wind, vec3(0, 0, 0));
    if (speed <= model->settings.fStromWindSpeed || speed == 0) return false;

    struct vec3 facing = is->facing;
    double length = term_span(facing, vec3(0, 0, 0));
    if (model->settings.storm_test == STORM_TEST_ORIGINAL) facing.x = -facing.x;
    double dot = 0;
    for (int axis = 0; axis < 3; axis++) dot += (facing.along[axis] / length) * (wind.along[axis] / speed);
    return model->settings.storm_test == STORM_TEST_TAILWIND ? dot > 0.5 : dot < -0.5;
}

int64_t term_delay_ms(const struct model *model, const struct figure *npc)
{
    double base = npc->is.kind == KIND_CREATURE ? model->settings.fCombatDelayCreature
                                                : model->settings.fCombatDelayNPC;
    return term_ms(fmin(base + 0.01 * term_roll(model, npc, npc, (uint64_t)model->now_ms), base + 0.9));
}

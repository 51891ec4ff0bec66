#include "base/point_tree.h"

#include "base/point_tree_node.h"

#include <stdlib.h>
#include <string.h>

/* The odd offset keeps the planes that games like, such as z = 0, off the trie's coarsest divisions. */
#define KEY_SCALE 65536.0
#define KEY_OFFSET INT64_C(0x1555555555555)

/* Making a leaf tight reads every spot in it, so it waits for this many writes to each. */
#define WRITES_PER_REFIT 64

static struct tree_key key_of(const struct point_tree *tree, const struct tree_spot *spot)
{
    struct tree_key key = {.name = tree->name_of(spot)};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double scaled = spot->position.along[axis] * KEY_SCALE;
        int64_t whole = (int64_t)scaled;
        key.along[axis] = (uint64_t)(whole - (scaled < (double)whole) + KEY_OFFSET);
    }
    return key;
}

/* The highest bit in which two keys differ. */
static int divergence(const struct tree_key *a, const struct tree_key *b)
{
    uint64_t x = a->along[AXIS_X] ^ b->along[AXIS_X];
    uint64_t y = a->along[AXIS_Y] ^ b->along[AXIS_Y];
    uint64_t z = a->along[AXIS_Z] ^ b->along[AXIS_Z];
    if (!(x | y | z)) return name_divergence(a->name, b->name);
    int level = 63 - __builtin_clzll(x | y | z);
    return level * AXIS_COUNT + (z >> level ? AXIS_Z : (int)(y >> level));
}

static int key_bit(const struct tree_key *key, int bit)
{
    return bit < 0 ? name_bit(key->name, bit) : (int)(key->along[bit % AXIS_COUNT] >> bit / AXIS_COUNT & 1);
}

static uint32_t leaf_size(const struct point_tree *tree)
{
    return tree->leaf_size ? tree->leaf_size : MAX_LEAF_SIZE;
}

static struct tree_node **holder_of(struct point_tree *tree, const struct tree_node *node)
{
    return node->parent ? &node->parent->child[node->parent->child[1] == node] : &tree->root;
}

static void set_parent(struct tree_node *node, struct tree_node *parent)
{
    node->parent = parent;
    node->is_piled = parent && parent->bit < 0;
}

static void write_point(struct tree_node *leaf, const struct tree_spot *spot)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        leaf->points[spot->index / LANES].along[axis][spot->index % LANES] =
            (float)(spot->position.along[axis] - leaf->origin.along[axis]);
}

static void write_tags(struct tree_node *leaf, uint32_t index, uint64_t tags)
{
    leaf->low_tags[index / LANES][index % LANES] = (int32_t)tags;
    leaf->high_tags[index / LANES][index % LANES] = (int32_t)(tags >> 32);
}

uint64_t point_tree_tags(const struct tree_spot *spot)
{
    return node_tags_at(spot->leaf, spot->index);
}

static void clear_lane(struct tree_node *leaf, uint32_t index)
{
    write_tags(leaf, index, 0);
    leaf->points[index / LANES].along[AXIS_X][index % LANES] = INFINITY;
}

/* Makes a node and those above it cover a point. */
static void spread(struct tree_node *node, const struct tree_spot *spot)
{
    for (uint64_t tags = point_tree_tags(spot); node; node = node->parent) {
        if ((node->tags & tags) == tags && box_holds(&node->bounds, spot->position)) return;
        node->tags |= tags;
        box_enclose(&node->bounds, spot->position, spot->position);
    }
}

/* Makes the branches above a node no looser than their children. */
static void refit_above(const struct tree_node *node)
{
    for (struct tree_node *branch = node->parent; branch; branch = branch->parent) {
        branch->tags = branch->child[0]->tags | branch->child[1]->tags;
        branch->bounds = branch->child[0]->bounds;
        box_enclose(&branch->bounds, branch->child[1]->bounds.min, branch->child[1]->bounds.max);
    }
}

static void refit(struct tree_node *leaf)
{
    leaf->writes = leaf->tags = 0;
    leaf->bounds = box_empty();
    if (leaf->count > 0) leaf->origin = leaf->spots[0]->position;
    for (uint32_t i = 0; i < leaf->count; i++) {
        const struct tree_spot *spot = leaf->spots[i];
        leaf->tags |= node_tags_at(leaf, i);
        box_enclose(&leaf->bounds, spot->position, spot->position);
        write_point(leaf, spot);
    }
    refit_above(leaf);
}

static void refit_tags(struct tree_node *leaf)
{
    lane_bits low = {0};
    lane_bits high = {0};
    for (uint32_t block = 0; block * LANES < leaf->count; block++) {
        low |= leaf->low_tags[block];
        high |= leaf->high_tags[block];
    }
    uint64_t tags = join_tags(low[0] | low[1] | low[2] | low[3], high[0] | high[1] | high[2] | high[3]);
    if (leaf->tags == tags) return;
    leaf->tags = tags;
    refit_above(leaf);
}

static void count_write(struct tree_node *leaf)
{
    if (++leaf->writes > (uint64_t)WRITES_PER_REFIT * leaf->count) refit(leaf);
}

static void leaf_grow(struct tree_node *leaf)
{
    size_t blocks = leaf->capacity / LANES;
    size_t grown = blocks + (blocks / GROUP_BLOCKS / 8 + 1) * GROUP_BLOCKS;
    lane_bits *tags =
        memory_allocate(grown * (2 * sizeof *tags + sizeof *leaf->points + LANES * sizeof *leaf->spots));
    struct point_block *points = (void *)(tags + 2 * grown);
    struct tree_spot **spots = (void *)(points + grown);
    if (blocks > 0) {
        memcpy(tags, leaf->low_tags, blocks * sizeof *tags);
        memcpy(tags + grown, leaf->high_tags, blocks * sizeof *tags);
        memcpy(points, leaf->points, blocks * sizeof *points);
        memcpy(spots, leaf->spots, leaf->count * sizeof *spots);
    }
    free(leaf->low_tags);
    leaf->low_tags = tags;
    leaf->high_tags = tags + grown;
    leaf->points = points;
    leaf->spots = spots;
    while (leaf->capacity < grown * LANES) clear_lane(leaf, leaf->capacity++);
}

static void leaf_add(struct tree_node *leaf, struct tree_spot *spot, uint64_t tags)
{
    if (leaf->count == leaf->capacity) leaf_grow(leaf);
    if (leaf->count == 0) leaf->origin = spot->position;
    spot->leaf = leaf;
    spot->index = leaf->count++;
    leaf->spots[spot->index] = spot;
    write_point(leaf, spot);
    write_tags(leaf, spot->index, tags);
    spread(leaf, spot);
}

/* The last point takes the place. */
static void leaf_drop(struct tree_node *leaf, uint32_t index)
{
    if (index != --leaf->count) {
        struct tree_spot *last = leaf->spots[index] = leaf->spots[leaf->count];
        last->index = index;
        write_point(leaf, last);
        write_tags(leaf, index, node_tags_at(leaf, leaf->count));
    }
    clear_lane(leaf, leaf->count);
}

/* Other tags may linger until the next refit, but LOOSE_TAG would slow every search that comes near. */
static void take_out(const struct tree_spot *spot)
{
    bool was_loose = point_tree_tags(spot) & LOOSE_TAG;
    leaf_drop(spot->leaf, spot->index);
    if (was_loose) refit_tags(spot->leaf);
}

static struct tree_node *leaf_create(void)
{
    struct tree_node *leaf = memory_allocate(sizeof *leaf);
    leaf->bounds = box_empty();
    return leaf;
}

/* The plane between the two sides of a bit of the position. */
static double plane_at(const struct tree_key *sample, int bit)
{
    int level = bit / AXIS_COUNT;
    uint64_t prefix = sample->along[bit % AXIS_COUNT] >> level;
    return (double)((int64_t)((prefix | 1) << level) - KEY_OFFSET) / KEY_SCALE;
}

/* Puts a branch at `bit` above `node`, which keeps the side that `sample` is on. Returns the other side, an
 * empty leaf. */
static struct tree_node *branch_off(struct point_tree *tree, struct tree_node *node, struct tree_key sample,
                                    int bit)
{
    size_t name_size = bit < 0 ? strlen(sample.name) + 1 : 0;
    struct tree_node *leaf = leaf_create();
    struct tree_node *branch = malloc(sizeof *branch + name_size);
    if (!branch) {
        free(leaf);
        memory_exhausted();
    }
    sample.name = bit < 0 ? memcpy(branch + 1, sample.name, name_size) : "";
    *branch = (struct tree_node){
        .tags = node->tags,
        .axis = (uint8_t)(bit < 0 ? 0 : bit % AXIS_COUNT),
        .bit = (int16_t)bit,
        .bounds = node->bounds,
        .plane = bit < 0 ? INFINITY : plane_at(&sample, bit),
        .sample = sample,
    };
    *holder_of(tree, node) = branch;
    set_parent(branch, node->parent);
    branch->child[key_bit(&sample, bit)] = node;
    branch->child[!key_bit(&sample, bit)] = leaf;
    set_parent(node, branch);
    set_parent(leaf, branch);
    return leaf;
}

static void split(struct point_tree *tree, struct tree_node *leaf)
{
    struct tree_key sample = key_of(tree, leaf->spots[0]);
    int bit = SAME_NAME;
    for (uint32_t i = 1; i < leaf->count; i++) {
        struct tree_key key = key_of(tree, leaf->spots[i]);
        int differs = divergence(&sample, &key);
        bit = MAX(bit, differs);
    }
    tree->growths++; /* of the new leaf */
    struct tree_node *other = branch_off(tree, leaf, sample, bit);
    for (uint32_t i = leaf->count; i-- > 0;) {
        struct tree_key key = key_of(tree, leaf->spots[i]);
        if (leaf->parent->child[key_bit(&key, bit)] == leaf) continue;
        leaf_add(other, leaf->spots[i], node_tags_at(leaf, i));
        leaf_drop(leaf, i);
    }
    refit(leaf);
}

/* The leaf under `node` that a key belongs in, made if need be. */
static struct tree_node *leaf_for(struct point_tree *tree, struct tree_node *node, const struct tree_key *key)
{
    while (!node_is_leaf(node)) {
        int bit = divergence(&node->sample, key);
        if (bit > node->bit) return branch_off(tree, node, node->sample, bit);
        node = node->child[key_bit(key, node->bit)];
    }
    return node;
}

static void file_spot(struct point_tree *tree, struct tree_node *leaf, struct tree_spot *spot, uint64_t tags)
{
    tree->growths += !box_holds(&leaf->bounds, spot->position);
    leaf_add(leaf, spot, tags);
    if (leaf->count > leaf_size(tree)) split(tree, leaf);
}

static bool is_too_small(const struct point_tree *tree, const struct tree_node *leaf)
{
    if (leaf->count > leaf_size(tree) / 4) return false;
    const struct tree_node *sibling = node_sibling(leaf);
    return leaf->count == 0 || (node_is_leaf(sibling) && leaf->count + sibling->count <= leaf_size(tree) / 2);
}

/* Folds a leaf into its sibling if the two have become too small to keep apart. */
static void fold_if_small(struct point_tree *tree, struct tree_node *leaf)
{
    struct tree_node *parent = leaf->parent;
    if (!parent || !is_too_small(tree, leaf)) {
        count_write(leaf);
        return;
    }
    struct tree_node *sibling = node_sibling(leaf);
    tree->growths++;
    for (uint32_t i = 0; i < leaf->count; i++) leaf_add(sibling, leaf->spots[i], node_tags_at(leaf, i));
    *holder_of(tree, parent) = sibling;
    set_parent(sibling, parent->parent);
    refit_above(sibling);
    free(leaf->low_tags);
    free(leaf);
    free(parent);
}

void point_tree_insert(struct point_tree *tree, struct tree_spot *spot, uint64_t tags)
{
    if (!tree->root) tree->root = leaf_create();
    struct tree_key key = key_of(tree, spot);
    file_spot(tree, leaf_for(tree, tree->root, &key), spot, tags);
}

/* Returns whether the spot has gone to another leaf. */
static bool refile(struct point_tree *tree, struct tree_spot *spot)
{
    struct tree_node *old = spot->leaf;
    struct tree_key key = key_of(tree, spot);
    struct tree_node *ancestor = old->parent ? old->parent : old;
    while (ancestor->parent && divergence(&ancestor->sample, &key) > ancestor->bit)
        ancestor = ancestor->parent;

    struct tree_node *leaf = leaf_for(tree, ancestor, &key);
    if (leaf == old) {
        tree->growths++;
        spread(leaf, spot);
        return false;
    }
    uint64_t tags = point_tree_tags(spot);
    take_out(spot);
    file_spot(tree, leaf, spot, tags);
    fold_if_small(tree, old);
    return true;
}

void point_tree_move(struct point_tree *tree, struct tree_spot *spot)
{
    struct tree_node *leaf = spot->leaf;

    if (!box_holds(&leaf->bounds, spot->position) && refile(tree, spot)) return;
    write_point(leaf, spot);
    count_write(leaf);
}

void point_tree_retag(struct tree_spot *spot, uint64_t tags)
{
    if (point_tree_tags(spot) == tags) return;
    write_tags(spot->leaf, spot->index, tags);
    refit_tags(spot->leaf);
}

void point_tree_remove(struct point_tree *tree, struct tree_spot *spot)
{
    take_out(spot);
    fold_if_small(tree, spot->leaf);
    spot->leaf = NULL;
}

static void node_free(struct tree_node *node)
{
    if (!node) return;
    if (node_is_leaf(node)) free(node->low_tags);
    node_free(node->child[0]);
    node_free(node->child[1]);
    free(node);
}

void point_tree_free(struct point_tree *tree)
{
    node_free(tree->root);
    tree->root = NULL;
}

#include "base/point_tree.h"

#include "base/list.h"
#include "base/memory.h"

enum { LEAF_SIZE = 32 };

/* A key is a position in fixed point. The odd offset keeps the planes that games like, such as z = 0, off the
 * trie's coarsest divisions. */
#define KEY_SCALE 65536.0
#define KEY_OFFSET INT64_C(0x1555555555555)

struct key {
    uint64_t along[AXIS_COUNT];
};

struct tree_entry {
    struct vec3 position;
    struct tree_spot *spot;
    uint32_t tags;
};

struct tree_node {
    struct tree_node *child[2]; /* below and above the plane; NULL in a leaf */
    double plane;
    uint32_t tags; /* at least those of every point under it; searches clear the ones that have left */
    uint8_t axis;
    uint8_t bit; /* of the interleaved key: the one that parts the children */
    LIST(struct tree_entry) entries;
    struct tree_node *parent;
    struct key sample; /* every point under a branch agrees with this key above `bit` */
};

static struct key key_of(struct vec3 position)
{
    struct key key;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double scaled = position.along[axis] * KEY_SCALE;
        int64_t whole = (int64_t)scaled;
        key.along[axis] = (uint64_t)(whole - (scaled < (double)whole) + KEY_OFFSET);
    }
    return key;
}

/* The highest interleaved bit in which two keys differ, or -1. */
static int divergence(const struct key *a, const struct key *b)
{
    uint64_t x = a->along[AXIS_X] ^ b->along[AXIS_X];
    uint64_t y = a->along[AXIS_Y] ^ b->along[AXIS_Y];
    uint64_t z = a->along[AXIS_Z] ^ b->along[AXIS_Z];
    if (!(x | y | z)) return -1;
    int level = 63 - __builtin_clzll(x | y | z);
    return level * AXIS_COUNT + (z >> level ? AXIS_Z : (int)(y >> level));
}

static bool is_leaf(const struct tree_node *node)
{
    return !node->child[0];
}

static bool covers(const struct tree_node *branch, const struct key *key)
{
    return divergence(&branch->sample, key) <= branch->bit;
}

static int side_of(const struct tree_node *branch, struct vec3 position)
{
    return position.along[branch->axis] >= branch->plane;
}

static struct tree_node **holder_of(struct point_tree *tree, const struct tree_node *node)
{
    return node->parent ? &node->parent->child[node->parent->child[1] == node] : &tree->root;
}

static void spread_tags(struct tree_node *node, uint32_t tags)
{
    for (; node && (node->tags & tags) != tags; node = node->parent) node->tags |= tags;
}

static void leaf_add(struct tree_node *leaf, struct tree_entry entry)
{
    LIST_PUSH(leaf->entries, entry);
    *entry.spot = (struct tree_spot){leaf, leaf->entries.count - 1, entry.tags};
    spread_tags(leaf, entry.tags);
}

static void leaf_drop(struct tree_node *leaf, uint32_t index)
{
    if (index == --leaf->entries.count) return;
    leaf->entries.items[index] = leaf->entries.items[leaf->entries.count];
    leaf->entries.items[index].spot->index = index;
}

/* Puts a branch at `bit` above `node`, which keeps the side that `sample` is on. Returns the other side, an
 * empty leaf. */
static struct tree_node *branch_off(struct point_tree *tree, struct tree_node *node, struct key sample,
                                    int bit)
{
    struct tree_node *branch = calloc(1, sizeof *branch);
    struct tree_node *leaf = calloc(1, sizeof *leaf);
    if (!branch || !leaf) {
        free(branch);
        free(leaf);
        memory_exhausted();
    }
    int axis = bit % AXIS_COUNT;
    int level = bit / AXIS_COUNT;
    uint64_t prefix = sample.along[axis] >> level;
    *branch = (struct tree_node){
        .plane = (double)((int64_t)((prefix | 1) << level) - KEY_OFFSET) / KEY_SCALE,
        .tags = node->tags,
        .axis = (uint8_t)axis,
        .bit = (uint8_t)bit,
        .parent = node->parent,
        .sample = sample,
    };
    *holder_of(tree, node) = branch;
    branch->child[prefix & 1] = node;
    branch->child[~prefix & 1] = leaf;
    node->parent = leaf->parent = branch;
    return leaf;
}

static void split(struct point_tree *tree, struct tree_node *leaf)
{
    struct key sample = key_of(leaf->entries.items[0].position);
    int bit = -1;
    LIST_EACH (entry, leaf->entries) {
        struct key key = key_of(entry->position);
        int differs = divergence(&sample, &key);
        if (differs > bit) bit = differs;
    }
    if (bit < 0) return; /* all on one point */

    struct tree_node *other = branch_off(tree, leaf, sample, bit);
    for (uint32_t i = leaf->entries.count; i-- > 0;) {
        struct tree_entry entry = leaf->entries.items[i];
        if (leaf->parent->child[side_of(leaf->parent, entry.position)] == leaf) continue;
        leaf_add(other, entry);
        leaf_drop(leaf, i);
    }
}

/* The leaf under `node` that a position belongs in, made if need be. */
static struct tree_node *leaf_for(struct point_tree *tree, struct tree_node *node, struct vec3 position,
                                  const struct key *key)
{
    while (!is_leaf(node)) {
        int bit = divergence(&node->sample, key);
        if (bit > node->bit) return branch_off(tree, node, node->sample, bit);
        node = node->child[side_of(node, position)];
    }
    if (node->entries.count <= LEAF_SIZE) return node;

    /* Only a leaf whose points all have one key is ever overfull. */
    struct key shared = key_of(node->entries.items[0].position);
    int bit = divergence(&shared, key);
    return bit < 0 ? node : branch_off(tree, node, shared, bit);
}

static void file_entry(struct point_tree *tree, struct tree_node *leaf, struct tree_entry entry)
{
    leaf_add(leaf, entry);
    if (leaf->entries.count == LEAF_SIZE + 1) split(tree, leaf);
}

/* Takes an entry out, and folds its leaf into the sibling if the two have become too small to keep apart. */
static void unfile_entry(struct point_tree *tree, struct tree_node *leaf, uint32_t index)
{
    leaf_drop(leaf, index);
    struct tree_node *parent = leaf->parent;
    if (!parent || leaf->entries.count > LEAF_SIZE / 4) return;
    struct tree_node *sibling = parent->child[parent->child[0] == leaf];
    bool fits = is_leaf(sibling) && leaf->entries.count + sibling->entries.count <= LEAF_SIZE / 2;
    if (leaf->entries.count > 0 && !fits) return;

    LIST_EACH (entry, leaf->entries) leaf_add(sibling, *entry);
    *holder_of(tree, parent) = sibling;
    sibling->parent = parent->parent;
    LIST_FREE(leaf->entries);
    free(leaf);
    free(parent);
}

void point_tree_insert(struct point_tree *tree, struct tree_spot *spot, struct vec3 position, uint32_t tags)
{
    if (!tree->root) tree->root = memory_allocate(sizeof *tree->root);
    struct key key = key_of(position);
    file_entry(tree, leaf_for(tree, tree->root, position, &key), (struct tree_entry){position, spot, tags});
}

void point_tree_move(struct point_tree *tree, struct tree_spot *spot, struct vec3 position)
{
    struct tree_spot old = *spot;
    struct key key = key_of(position);
    struct tree_node *ancestor = old.leaf->parent ? old.leaf->parent : old.leaf;
    while (ancestor->parent && !covers(ancestor, &key)) ancestor = ancestor->parent;

    struct tree_node *leaf = leaf_for(tree, ancestor, position, &key);
    if (leaf == old.leaf) {
        leaf->entries.items[old.index].position = position;
        return;
    }
    file_entry(tree, leaf, (struct tree_entry){position, spot, old.tags});
    unfile_entry(tree, old.leaf, old.index);
}

void point_tree_retag(struct tree_spot *spot, uint32_t tags)
{
    if (spot->tags == tags) return;
    spot->tags = spot->leaf->entries.items[spot->index].tags = tags;
    spread_tags(spot->leaf, tags);
}

void point_tree_remove(struct point_tree *tree, struct tree_spot *spot)
{
    unfile_entry(tree, spot->leaf, spot->index);
    *spot = (struct tree_spot){0};
}

static void node_free(struct tree_node *node)
{
    if (!node) return;
    node_free(node->child[0]);
    node_free(node->child[1]);
    free(node->entries.items);
    free(node);
}

void point_tree_free(struct point_tree *tree)
{
    node_free(tree->root);
    tree->root = NULL;
}

static double square_of_reach(const struct tree_search *search)
{
    return search->radius * search->radius * (1 + 1e-9) + 1e-300;
}

struct hit {
    double square; /* of its span from the centre */
    struct tree_spot *spot;
};

static void visit_hits(struct tree_search *search, struct hit *hits, uint32_t count)
{
    while (count > 0) {
        uint32_t next = count - 1;
        if (search->near_first) {
            for (uint32_t i = 0; i < count; i++)
                if (hits[i].square < hits[next].square) next = i;
            if (hits[next].square > square_of_reach(search)) return;
        }
        search->visit(search, hits[next].spot);
        hits[next] = hits[--count];
    }
}

static void search_leaf(struct tree_node *leaf, struct tree_search *search)
{
    uint32_t present = 0;
    for (uint32_t start = 0; start < leaf->entries.count; start += LEAF_SIZE) {
        uint32_t end = start + LEAF_SIZE < leaf->entries.count ? start + LEAF_SIZE : leaf->entries.count;
        double reach = square_of_reach(search);
        struct hit hits[LEAF_SIZE];
        uint32_t count = 0;
        for (uint32_t i = start; i < end; i++) {
            const struct tree_entry *entry = &leaf->entries.items[i];
            struct vec3 offset = vec3_minus(entry->position, search->centre);
            hits[count] = (struct hit){vec3_dot(offset, offset), entry->spot};
            count += (hits[count].square <= reach) & ((entry->tags & search->tags) != 0);
            present |= entry->tags;
        }
        visit_hits(search, hits, count);
    }
    leaf->tags = present;
}

/* `gap` is how far the centre is known to lie outside the node, along each axis. */
static void search_node(struct tree_node *node, struct tree_search *search, struct vec3 *gap)
{
    if (!(node->tags & search->tags)) return;
    if (is_leaf(node)) {
        search_leaf(node, search);
        return;
    }
    int near = side_of(node, search->centre);
    search_node(node->child[near], search, gap);

    double known = gap->along[node->axis];
    gap->along[node->axis] = search->centre.along[node->axis] - node->plane;
    if (vec3_dot(*gap, *gap) <= square_of_reach(search)) {
        search_node(node->child[!near], search, gap);
        node->tags = node->child[0]->tags | node->child[1]->tags;
    }
    gap->along[node->axis] = known;
}

void point_tree_search(const struct point_tree *tree, struct tree_search *search)
{
    struct vec3 gap = vec3(0, 0, 0);
    if (tree->root) search_node(tree->root, search, &gap);
}

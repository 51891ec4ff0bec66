#include "base/point_tree_box.h"

#include "base/point_tree_node.h"

static void visit_under(const struct tree_node *node, const struct box *box, spot_visitor *visit,
                        void *context)
{
    if (box_square_gap(&node->bounds, box) > 0) return;
    if (!node_is_leaf(node)) {
        visit_under(node->child[0], box, visit, context);
        visit_under(node->child[1], box, visit, context);
        return;
    }
    for (uint32_t i = 0; i < node->count; i++)
        if (box_holds(box, node->spots[i]->position)) visit(node->spots[i], context);
}

void point_tree_visit_box(const struct point_tree *tree, const struct box *box, spot_visitor *visit,
                          void *context)
{
    if (tree->root) visit_under(tree->root, box, visit, context);
}

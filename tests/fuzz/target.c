#include "tests/fuzz/target.h"

const struct target *const targets[] = {
    &updates_target,   &moves_target,    &url_target,         &cursor_target,     &journal_target,
    &page_target,      &template_target, &old_journal_target, &old_mind_target,   &events_target,
    &receipt_target,   &rows_target,     &import_target,      &obj_target,        &glb_target,
    &json_mesh_target, &level_target,    &behaviour_target,   &move_block_target, NULL,
};

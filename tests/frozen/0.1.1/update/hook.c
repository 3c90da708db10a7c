#include "../common.h"

void exports_a0kit_policy_rules_describe(exports_a0kit_policy_rules_list_rule_t *rules) {
    IMPORT(a0kit_hook_lifecycle_next_step)
    IMPORT(a0kit_hook_lifecycle_uses)
    IMPORT(a0kit_hook_lifecycle_earlier_release)
    IMPORT(a0kit_hook_snapshots_user_data)
    rules->len = 1;
    rules->ptr = calloc(1, sizeof *rules->ptr);
    a0kit_string_dup(&rules->ptr->id, "frozen/update");
    a0kit_string_dup(&rules->ptr->stage, "update");
}

bool exports_a0kit_policy_rules_check(a0kit_string_t *id, exports_a0kit_policy_rules_stop_t *stop) {
    return true;
}

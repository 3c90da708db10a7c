#include "../common.h"

void exports_a0kit_policy_rules_describe(exports_a0kit_policy_rules_list_rule_t *rules) {
#include "../policy-imports.h"
    IMPORT(a0kit_policy_a0_lookup_full)
    IMPORT(a0kit_policy_a0_search_full)
    rules->len = 1;
    rules->ptr = calloc(1, sizeof *rules->ptr);
    a0kit_string_dup(&rules->ptr->id, "frozen/oldest");
    a0kit_string_dup(&rules->ptr->stage, "check");
}

// Names the oldest known release.
bool exports_a0kit_policy_rules_check(a0kit_string_t *id, exports_a0kit_policy_rules_stop_t *stop) {
    a0kit_list_string_t releases;
    a0kit_policy_a0_all_releases(&releases);
    a0kit_policy_findings_constructor_finding(releases.ptr);
    return true;
}

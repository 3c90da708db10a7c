#include "../common.h"

void exports_a0kit_policy_rules_describe(exports_a0kit_policy_rules_list_rule_t *rules) {
#include "../policy-imports.h"
    rules->len = 1;
    rules->ptr = calloc(1, sizeof *rules->ptr);
    a0kit_string_dup(&rules->ptr->id, "frozen/readme");
    a0kit_string_dup(&rules->ptr->stage, "check");
}

// Quotes the README.
bool exports_a0kit_policy_rules_check(a0kit_string_t *id, exports_a0kit_policy_rules_stop_t *stop) {
    a0kit_string_t readme;
    a0kit_policy_repo_read_error_t error;
    if (!a0kit_policy_repo_read_text(TEXT("README.md"), &readme, &error)) abort();
    a0kit_policy_findings_own_finding_t finding = a0kit_policy_findings_constructor_finding(&readme);
    a0kit_policy_findings_method_finding_span(a0kit_policy_findings_borrow_finding(finding), TEXT("README.md"), 2, 4);
    return true;
}

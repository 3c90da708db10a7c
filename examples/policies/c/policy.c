#include <stdlib.h>
#include <string.h>

#include "a0kit.h"

#define TEXT(literal) (&(a0kit_string_t){(uint8_t *)literal, sizeof literal - 1})

// The bindings free what an export returns, so its strings are copies.
void exports_a0kit_policy_rules_describe(exports_a0kit_policy_rules_list_rule_t *rules) {
    rules->len = 1;
    rules->ptr = calloc(1, sizeof *rules->ptr);
    a0kit_string_dup(&rules->ptr->id, "house/todo");
    a0kit_string_dup(&rules->ptr->summary, "The README holds a TODO");
    a0kit_string_dup(&rules->ptr->explanation, "Users read the README. Finish the sentence, or drop it.");
    a0kit_string_dup(&rules->ptr->stage, "check");
}

bool exports_a0kit_policy_rules_check(a0kit_string_t *id, exports_a0kit_policy_rules_stop_t *stop) {
    a0kit_string_free(id);
    a0kit_string_t readme;
    a0kit_policy_repo_read_error_t error;
    if (!a0kit_policy_repo_read_text(TEXT("README.md"), &readme, &error)) {
        stop->tag = EXPORTS_A0KIT_POLICY_RULES_STOP_SKIPPED;
        a0kit_string_dup(&stop->val.skipped, "`README.md` cannot be read");
        return false;
    }
    for (size_t at = 0; at + 4 <= readme.len; at++) {
        if (memcmp(readme.ptr + at, "TODO", 4) != 0) continue;
        a0kit_policy_findings_own_finding_t owned = a0kit_policy_findings_constructor_finding(TEXT("unfinished text"));
        a0kit_policy_findings_borrow_finding_t finding = a0kit_policy_findings_borrow_finding(owned);
        a0kit_policy_findings_method_finding_span(finding, TEXT("README.md"), at, at + 4);
        a0kit_policy_findings_method_finding_help(finding, TEXT("finish it, or drop it"));
        a0kit_policy_findings_finding_drop_own(owned);
    }
    a0kit_string_free(&readme);
    return true;
}

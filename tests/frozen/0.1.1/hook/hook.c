#include "../common.h"

void exports_a0kit_policy_rules_describe(exports_a0kit_policy_rules_list_rule_t *rules) {
#include "../hook-imports.h"
#include "../policy-imports.h"
    rules->len = 1;
    rules->ptr = calloc(1, sizeof *rules->ptr);
    a0kit_string_dup(&rules->ptr->id, "frozen/echo");
    a0kit_string_dup(&rules->ptr->stage, "verify-installed");
}

// Reports what `echo` prints in the container, or else the interface that is not granted.
bool exports_a0kit_policy_rules_check(a0kit_string_t *id, exports_a0kit_policy_rules_stop_t *stop) {
    a0kit_string_t argv[] = {*TEXT("sh"), *TEXT("-c"), *TEXT("echo -n from the container")};
    a0kit_hook_exec_command_t command = {.argv = {argv, 3}};
    a0kit_hook_exec_output_t output;
    a0kit_hook_exec_call_error_t error;
    if (a0kit_hook_exec_run(&command, &output, &error)) {
        a0kit_policy_findings_constructor_finding(&(a0kit_string_t){output.stdout_.ptr, output.stdout_.len});
    } else if (error.tag == A0KIT_HOOK_ERRORS_CALL_ERROR_NOT_GRANTED) {
        a0kit_policy_findings_constructor_finding(&error.val.not_granted);
    } else {
        abort();
    }
    return true;
}

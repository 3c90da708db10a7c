#include "../common.h"

void exports_a0kit_hook_steps_definitions(exports_a0kit_hook_steps_list_definition_t *definitions) {
    definitions->len = 1;
    definitions->ptr = calloc(1, sizeof *definitions->ptr);
    a0kit_string_dup(&definitions->ptr->pattern, "a frozen step says {string}");
}

// Fails with its argument.
bool exports_a0kit_hook_steps_run(uint32_t index, exports_a0kit_hook_steps_step_t *step,
                                  exports_a0kit_hook_steps_failure_t *failure) {
    failure->tag = EXPORTS_A0KIT_HOOK_STEPS_FAILURE_FAILED;
    failure->val.failed = step->arguments.ptr[0];
    return false;
}

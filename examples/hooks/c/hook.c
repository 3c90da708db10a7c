// An instance lives for one stage, so nothing is freed.
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "a0kit.h"

void exports_a0kit_policy_rules_describe(exports_a0kit_policy_rules_list_rule_t *rules) {
    rules->len = 1;
    rules->ptr = calloc(1, sizeof *rules->ptr);
    a0kit_string_dup(&rules->ptr->id, "hook/web-files-are-served");
}

static char *terminated(a0kit_string_t text) { return strndup((char *)text.ptr, text.len); }

bool exports_a0kit_policy_rules_check(a0kit_string_t *id, exports_a0kit_policy_rules_stop_t *stop) {
    a0kit_string_t plugin;
    a0kit_list_string_t files;
    a0kit_hook_lifecycle_plugin_name(&plugin);
    a0kit_hook_lifecycle_packaged_files(&files);
    for (size_t i = 0; i < files.len; i++) {
        char *path = terminated(files.ptr[i]), *text;
        if (strncmp(path, "webui/", strlen("webui/")) != 0) continue;

        a0kit_hook_http_request_t request = {0};
        a0kit_hook_http_response_t reply;
        a0kit_hook_http_call_error_t error;
        asprintf(&text, "/plugins/%s/%s", terminated(plugin), path);
        a0kit_string_set(&request.method, "GET");
        a0kit_string_set(&request.path, text);
        if (!a0kit_hook_http_send(&request, &reply, &error)) {
            stop->tag = EXPORTS_A0KIT_POLICY_RULES_STOP_OTHER;
            a0kit_string_dup(&stop->val.other, "A0 gave no answer");
            return false;
        }
        if (reply.status != 200) {
            a0kit_string_t message;
            asprintf(&text, "the status of %s: expected 200, found %d", path, reply.status);
            a0kit_string_set(&message, text);
            a0kit_policy_findings_constructor_finding(&message);
            break;
        }
    }
    return true;
}

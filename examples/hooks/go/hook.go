package main

import (
	"fmt"
	"strings"

	http "a0kit/a0kit_hook_http"
	lifecycle "a0kit/a0kit_hook_lifecycle"
	findings "a0kit/a0kit_policy_findings"
	rules "a0kit/a0kit_policy_rules"
	exports "a0kit/export_a0kit_policy_rules"
	_ "a0kit/wit_exports"
)

func webFilesAreServed(string) exports.Outcome {
	for _, path := range lifecycle.PackagedFiles() {
		if !strings.HasPrefix(path, "webui/") {
			continue
		}
		reply := http.Send(http.Request{Method: "GET", Path: "/plugins/" + lifecycle.PluginName() + "/" + path})
		if reply.IsErr() {
			return exports.Stopped(rules.MakeStopOther("A0 gave no answer for " + path))
		}
		if status := reply.Ok().Status; status != 200 {
			findings.MakeFinding(fmt.Sprintf("the status of %s: expected 200, found %d", path, status)).Drop()
			break
		}
	}
	return exports.Done()
}

func init() {
	exports.Describe = func() []rules.Rule { return []rules.Rule{{Id: "hook/web-files-are-served"}} }
	exports.Check = webFilesAreServed
}

func main() {}

package main

import (
	"regexp"

	findings "a0kit/a0kit_policy_findings"
	repo "a0kit/a0kit_policy_repo"
	rules "a0kit/a0kit_policy_rules"
	exports "a0kit/export_a0kit_policy_rules"
	_ "a0kit/wit_exports"
)

var manual = rules.Rule{
	Id:          "house/todo",
	Summary:     "The README holds a TODO",
	Explanation: "Users read the README. Finish the sentence, or drop it.",
	Stage:       "check",
}

func todo(string) exports.Outcome {
	readme := repo.ReadText("README.md")
	if readme.IsErr() {
		return exports.Stopped(rules.MakeStopSkipped("`README.md` cannot be read"))
	}
	for _, span := range regexp.MustCompile("TODO").FindAllStringIndex(readme.Ok(), -1) {
		finding := findings.MakeFinding("unfinished text")
		finding.Span("README.md", uint32(span[0]), uint32(span[1]))
		finding.Help("finish it, or drop it")
		finding.Drop()
	}
	return exports.Done()
}

func init() {
	exports.Describe = func() []rules.Rule { return []rules.Rule{manual} }
	exports.Check = todo
}

func main() {}

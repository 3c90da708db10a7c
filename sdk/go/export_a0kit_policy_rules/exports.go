// Package export_a0kit_policy_rules holds the exports of a policy or a hook. Set them in init.
package export_a0kit_policy_rules

import (
	findings "a0kit/a0kit_policy_findings"
	rules "a0kit/a0kit_policy_rules"
	"a0kit/wit/types"
)

// Outcome is how a rule ends. Faults are findings, and no errors.
type Outcome = types.Result[types.Unit, rules.Stop]

var (
	Describe func() []rules.Rule
	Check    func(id string) Outcome
)

// Done ends a rule that ran to its end.
func Done() Outcome { return types.Ok[types.Unit, rules.Stop](types.Unit{}) }

// Stopped ends a rule that has no verdict.
func Stopped(why rules.Stop) Outcome { return types.Err[types.Unit](why) }

// Judge is how a0kit calls Check. A failed call whose result was never read is a finding.
func Judge(id string) Outcome {
	outcome := Check(id)
	if message, found := types.TakeUnread(); found && outcome.IsOk() {
		findings.MakeFinding(message).Drop()
	}
	return outcome
}

// Package export_a0kit_hook_steps holds the exports of a step library. Set them in init.
package export_a0kit_hook_steps

import (
	steps "a0kit/a0kit_hook_steps"
	"a0kit/wit/types"
)

var (
	Definitions func() []steps.Definition
	Run         func(index uint32, step steps.Step) types.Result[types.Unit, steps.Failure]
)

// Judge is how a0kit calls Run. A failed call whose result was never read fails the step.
func Judge(index uint32, step steps.Step) types.Result[types.Unit, steps.Failure] {
	outcome := Run(index, step)
	if message, found := types.TakeUnread(); found && outcome.IsOk() {
		return types.Err[types.Unit](steps.MakeFailureFailed(message))
	}
	return outcome
}

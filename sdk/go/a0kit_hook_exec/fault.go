package a0kit_hook_exec

import (
	"fmt"
	"strings"
)

// Fault says how the program failed, and is empty if it did not.
func (o Output) Fault() string {
	switch {
	case o.ExitCode.IsNone():
		return "the program ran out of time"
	case o.ExitCode.Some() == 0:
		return ""
	}
	return strings.TrimSpace(fmt.Sprintf("the program exited with %d\n%.2000s", o.ExitCode.Some(), o.Stderr))
}

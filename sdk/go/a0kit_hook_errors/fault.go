package a0kit_hook_errors

import "fmt"

// Fault says what went wrong.
func (e CallError) Fault() string { return fmt.Sprint("the call failed: ", e.value) }

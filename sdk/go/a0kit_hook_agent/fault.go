package a0kit_hook_agent

// Fault says how the turn failed, and is empty if it did not.
func (s State) Fault() string {
	switch s.Tag() {
	case StateFailed:
		return "the turn failed: " + s.Failed()
	case StateEndless:
		return "the turn does not end, however often the model answers"
	case StateBusy:
		return "the turn did not end in time; A0 is busy with: " + s.Busy()
	}
	return ""
}

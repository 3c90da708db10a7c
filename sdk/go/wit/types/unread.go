package types

import (
	"fmt"
	"path"
	"runtime"
)

// fallible is a value that may say that the plugin did not behave. A test must then look at it.
type fallible interface {
	// Fault is empty if all went well.
	Fault() string
}

// unread has a message for each fault. It is emptied when the test looks at the fault.
var unread []*string

func noteFault(value any) *string {
	result, ok := value.(fallible)
	if !ok || result.Fault() == "" {
		return nil
	}
	// Above this are Ok or Err, and the generated binding.
	_, file, line, _ := runtime.Caller(3)
	message := fmt.Sprintf("nothing read the result at %s:%d: %s", path.Base(file), line, result.Fault())
	unread = append(unread, &message)
	return &message
}

func markRead(fault *string) {
	if fault != nil {
		*fault = ""
	}
}

// TakeUnread gives the first fault that nothing has looked at, and forgets them all.
func TakeUnread() (message string, found bool) {
	faults := unread
	unread = nil
	for _, fault := range faults {
		if *fault != "" {
			return *fault, true
		}
	}
	return "", false
}

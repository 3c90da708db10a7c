package a0kit_hook_browser

import "fmt"

// Fault says what went wrong.
func (e BrowserError) Fault() string {
	if e.Tag() == BrowserErrorUnmet {
		return fmt.Sprintf("expected %s, found %s", e.Unmet().Expected, e.Unmet().Found)
	}
	return fmt.Sprint("the call failed: ", e.value)
}

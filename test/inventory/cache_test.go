package inventory_test

import "os"

// The binary under test stays out of the user's cache.
func init() { os.Setenv("RETRYLINT_CACHE", "off") }

// Multichecker runs the default rules under the stock driver of x/tools, as a
// yardstick for retrylint's own.
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/retrylint/retrylint"
)

func main() {
	multichecker.Main(retrylint.Analyzers(retrylint.Settings{})...)
}

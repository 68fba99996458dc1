// Retrylint finds retry code that makes an outage worse.
//
// Usage:
//
//	retrylint [flags] packages
//	go vet -vettool=$(which retrylint) [flags] packages
//
// Run "retrylint -h" for the flags and the other commands.
package main

import (
	"os"

	"github.com/retrylint/retrylint/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}

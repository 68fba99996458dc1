package retrylint

import (
	"embed"
	"io/fs"
)

// The patterns name files and not folders, which would bring their testdata along.
//
//go:embed go.mod *.go analyzers/*/*.go internal/*/*.go internal/trace/*/*.go
//go:embed internal/known/models/*.go internal/known/models/*/*.go
var source embed.FS

// Source returns go.mod and the files needed to compile this package, with
// which "retrylint gopls" builds the rules into another program. Which other
// files it holds may change in any release.
func Source() fs.FS { return source }

package retrylint

import (
	"embed"

	"github.com/retrylint/retrylint/internal/source"
)

// sourceFiles is what "retrylint gopls" compiles into gopls. The patterns name
// files and not folders, which would bring their testdata along.
//
//go:embed go.mod *.go analyzers/*/*.go internal/*/*.go
//go:embed internal/known/models/*.go internal/known/models/*/*.go
var sourceFiles embed.FS

func init() { source.Module = sourceFiles }

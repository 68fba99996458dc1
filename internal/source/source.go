// Package source gives access to the source code of the analyzers, so that an
// installed binary can compile them into another program.
package source

import "io/fs"

// Module holds go.mod and every file needed to compile the root package.
//
// The root package sets it when it is initialized: only a package at the root
// of the module can embed these files, and they are no part of its API.
var Module fs.FS

// Package libraries tests the library models against the real libraries. It is
// a module of its own, so that they stay out of retrylint's go.mod.
package libraries

package models

import (
	"maps"
	"slices"
)

// Unlisted is the import path of the model that stands for any third-party
// function which retries a callback and has no model of its own.
const Unlisted = "retrylint/unlisted"

// libraries maps each model's folder to the import paths that it stands for.
// A model that imports the folder gets the first of them.
var libraries = map[string][]string{
	"unlisted": {Unlisted},
}

// standIns are folders that only let a model name a package which the
// analysis knows by other means. They are not run in its place.
var standIns = map[string]string{}

// folders maps an import path to its model's folder.
var folders = func() map[string]string {
	folders := make(map[string]string)
	for folder, paths := range libraries {
		for _, path := range paths {
			folders[path] = folder
		}
	}
	return folders
}()

// Paths returns the import paths that have a model, in order.
func Paths() []string { return slices.Sorted(maps.Keys(folders)) }

func folderOf(importPath string) string {
	for folder, path := range standIns {
		if path == importPath {
			return folder
		}
	}
	return folders[importPath]
}

func pathOf(folder string) string {
	if paths := libraries[folder]; len(paths) > 0 {
		return paths[0]
	}
	return standIns[folder]
}

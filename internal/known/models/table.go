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
	"avast":         {"github.com/avast/retry-go/v4", "github.com/avast/retry-go/v5", "github.com/avast/retry-go/v3", "github.com/avast/retry-go"},
	"cenkalti":      {"github.com/cenkalti/backoff/v4", "github.com/cenkalti/backoff/v3", "github.com/cenkalti/backoff", "github.com/cenk/backoff"},
	"cenkaltiv5":    {"github.com/cenkalti/backoff/v5", "github.com/cenkalti/backoff/v6", "github.com/cenkalti/backoff/v7"},
	"eapache":       {"github.com/eapache/go-resiliency/retrier"},
	"failsafe":      {"github.com/failsafe-go/failsafe-go"},
	"failsafehttp":  {"github.com/failsafe-go/failsafe-go/failsafehttp"},
	"failsaferetry": {"github.com/failsafe-go/failsafe-go/retrypolicy"},
	"fasthttp":      {"github.com/valyala/fasthttp"},
	"gax":           {"github.com/googleapis/gax-go/v2"},
	"grpcretry":     {"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry"},
	"grpcretryv1":   {"github.com/grpc-ecosystem/go-grpc-middleware/retry"},
	"jpillora":      {"github.com/jpillora/backoff"},
	"k8sretry":      {"k8s.io/client-go/util/retry"},
	"k8swait":       {"k8s.io/apimachinery/pkg/util/wait"},
	"rate":          {"golang.org/x/time/rate"},
	"resty":         {"github.com/go-resty/resty/v2", "resty.dev/v3"},
	"retryablehttp": {"github.com/hashicorp/go-retryablehttp"},
	"sethvargo":     {"github.com/sethvargo/go-retry"},
	"unlisted":      {Unlisted},
}

// rewrittenIn has the versions from which a library is no longer like its model,
// and is read from its source.
var rewrittenIn = map[string]string{"github.com/sethvargo/go-retry": "v0.7.0"}

// standIns are folders that only let a model name a package which the
// analysis knows by other means. They are not run in its place.
var standIns = map[string]string{
	"googleapi":  "google.golang.org/api/googleapi",
	"grpc":       "google.golang.org/grpc",
	"grpccodes":  "google.golang.org/grpc/codes",
	"grpcstatus": "google.golang.org/grpc/status",
	"k8serrors":  "k8s.io/apimachinery/pkg/api/errors",
}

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

// UnjitteredByDefault reports whether a retrying client comes with a backoff
// that has no jitter, which is then not its user's choice.
func UnjitteredByDefault(path string) bool { return path == "github.com/hashicorp/go-retryablehttp" }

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

// Package cache keeps values on disk from one run of the program to the next.
//
// A cache only saves time. Whatever goes wrong with it counts as a miss, and a
// value is read only by the executable that wrote it.
package cache

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/rogpeppe/go-internal/cache"
)

// Variable is the environment variable that names the cache's directory, or is "off".
const Variable = "RETRYLINT_CACHE"

// A Key is a digest of all that a value depends on.
type Key [sha256.Size]byte

// KeyOf returns the digest of some values, which must be plain data.
func KeyOf(values ...any) Key {
	var e encoder
	for _, value := range values {
		if err := e.encode(reflect.ValueOf(value)); err != nil {
			panic(err)
		}
	}
	return sha256.Sum256(e.data)
}

// A Cache may be used by several goroutines and processes at once.
type Cache struct {
	files      *cache.Cache
	executable Key
}

// Open returns the user's cache, or nil if that is turned off or out of order.
// It fails only if [Variable] makes no sense.
func Open() (*Cache, error) {
	dir := os.Getenv(Variable)
	switch {
	case dir == "off":
		return nil, nil
	case filepath.IsAbs(dir):
		return openDir(dir), nil
	case dir != "":
		return nil, fmt.Errorf("%s is %q; want off or an absolute path", Variable, dir)
	case testing.Testing():
		return nil, nil // a test has a cache only if it names one
	}
	parent, err := os.UserCacheDir()
	if err != nil {
		return nil, nil
	}
	return openDir(filepath.Join(parent, "retrylint")), nil
}

func openDir(dir string) *Cache {
	// The values quote the user's source.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil
	}
	files, err := cache.Open(dir)
	if err != nil {
		return nil
	}
	path, err := os.Executable()
	if err != nil {
		return nil
	}
	executable, err := cache.FileHash(path)
	if err != nil {
		return nil
	}
	return &Cache{files, executable}
}

// Get returns the value that was put under the key, if it is still there and whole.
func Get[T any](c *Cache, key Key) (value T, ok bool) {
	id := idOf[T](c, key)
	data, _, err := c.files.GetBytes(id)
	if err != nil {
		return value, false
	}
	// The checksum has shown the data to be whole, and this shows it to be the key's.
	if data, ok = bytes.CutPrefix(data, id[:]); ok {
		(&decoder{data: data}).decode(reflect.ValueOf(&value).Elem())
	}
	return value, ok
}

// Put stores a value if it is plain data, and there is room.
func Put[T any](c *Cache, key Key, value T) {
	id := idOf[T](c, key)
	e := encoder{data: bytes.Clone(id[:])}
	if err := e.encode(reflect.ValueOf(&value).Elem()); err == nil {
		_ = c.files.PutBytes(id, e.data)
	}
}

func idOf[T any](c *Cache, key Key) cache.ActionID {
	return cache.ActionID(KeyOf(c.executable, reflect.TypeFor[T]().String(), key))
}

// Trim removes, at most once a day, the values that have not been used for five days.
func (c *Cache) Trim() { _ = c.files.Trim() }

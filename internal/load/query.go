package load

import (
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/retrylint/retrylint/internal/cache"
)

// A Query asks the same of each package that matches the patterns.
type Query[T any] struct {
	// Answer is called for one package at a time, in no fixed order, unless the
	// cache has the answer. That is cached if it is plain data.
	Answer func(*Package) T

	// Inputs are all that an answer depends on but the code and the names of the
	// analyzers, as plain data: above all, the settings. If there are none, no
	// answer is cached.
	Inputs []any

	// Suffices, if set, reports whether a cached answer will do.
	Suffices func(T) bool
}

// Ask is [Analyze] with the user's cache. It returns the answers of the packages,
// each after those of its imports.
func Ask[T any](cfg Config, patterns []string, q Query[T]) ([]T, *Summary, error) {
	c, err := cache.Open()
	if err != nil {
		return nil, nil, err
	}
	if c != nil {
		defer c.Trim()
	}
	return q.run(cfg, patterns, c)
}

func (q Query[T]) run(cfg Config, patterns []string, c *cache.Cache) ([]T, *Summary, error) {
	b, err := list(cfg, patterns, c)
	if err != nil {
		return nil, nil, err
	}
	summary := &Summary{Warnings: b.warnings}
	summary.Timing = Timing{Packages: len(b.units), Listed: b.listed, List: time.Duration(b.goTime.Load())}

	keys, answers := q.recall(b, cfg)
	needed := b.plan()
	var mu sync.Mutex
	done := len(b.units) - len(needed)
	schedule(needed, runtime.GOMAXPROCS(0), func(u *unit) {
		out := u.obtain(cfg.Analyzers)
		func() {
			mu.Lock()
			defer mu.Unlock()
			summary.add(out)
			if u.asked && out.pkg != nil {
				answers[u] = q.Answer(out.pkg)
				if key, ok := keys[u]; ok && u.key != noKey && !slices.ContainsFunc(out.pkg.located, (*unit).hasChanged) {
					cache.Put(c, key, answers[u])
				}
			}
			if done++; cfg.Progress != nil {
				cfg.Progress(done, len(b.units))
			}
		}()
		if out.fromSource {
			u.forgetLocals()
			u.store()
		}
	})
	if err := b.checkStandard(); err != nil {
		return nil, nil, err
	}
	summary.close(b, patterns)

	var ordered []T
	for _, u := range b.units {
		if answer, ok := answers[u]; ok {
			ordered = append(ordered, answer)
		}
	}
	return ordered, summary, nil
}

// recall returns the keys of the roots' answers, and the answers that the cache
// has. It marks the other roots as asked.
func (q Query[T]) recall(b *build, cfg Config) (keys map[*unit]cache.Key, answers map[*unit]T) {
	keys, answers = make(map[*unit]cache.Key), make(map[*unit]T)
	question := slices.Clone(q.Inputs)
	for _, a := range cfg.Analyzers {
		question = append(question, a.Name)
	}
	questionKey := cache.KeyOf(question...)
	for _, u := range b.units {
		u.asked = u.root
		if !u.root || u.key == noKey || len(q.Inputs) == 0 {
			continue
		}
		// A fix has to suit the files that the build leaves out, too.
		keys[u] = cache.KeyOf(questionKey, u.key, hashDir(u.Dir, wholeFile))
		if answer, ok := cache.Get[T](b.cache, keys[u]); ok && (q.Suffices == nil || q.Suffices(answer)) {
			answers[u], u.asked = answer, false
		}
	}
	return keys, answers
}

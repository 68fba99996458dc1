package cache

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func open(t *testing.T) (*Cache, string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv(Variable, dir)
	c, err := Open()
	if c == nil {
		t.Fatalf("no cache: %v", err)
	}
	return c, dir
}

func filesIn(t *testing.T, dir, suffix string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "??", "*"+suffix))
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

type sample struct {
	number      int64
	small       uint8
	fraction    float64
	yes, no     bool
	text        string
	array       [2]int8
	none, empty []string
	table       map[string][]int
	noTable     map[int]bool
	source      []byte
	sameSource  []byte
	next, twin  *sample
	noError     error
}

func TestValueComesBackWhole(t *testing.T) {
	c, _ := open(t)
	source := []byte("package p")
	want := &sample{
		number: math.MinInt64, small: 255, fraction: math.Inf(1), yes: true, no: false, text: "\x00\xff", array: [2]int8{-1, 1},
		none: nil, empty: []string{}, noTable: nil, table: map[string][]int{"a": {1}, "b": nil}, source: source, sameSource: source,
	}
	want.next = &sample{next: want}
	want.twin = want.next
	Put(c, KeyOf(1), want)

	got, ok := Get[*sample](c, KeyOf(1))
	if !ok || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	if got.twin != got.next || got.next.next != got || &got.source[0] != &got.sameSource[0] {
		t.Error("what was shared has been copied")
	}
}

func TestMisses(t *testing.T) {
	c, _ := open(t)
	Put(c, KeyOf(1), "one")
	Put(c, KeyOf(2), sample{noError: os.ErrClosed})
	if _, ok := Get[string](c, KeyOf(3)); ok {
		t.Error("got the value of another key")
	}
	if _, ok := Get[int](c, KeyOf(1)); ok {
		t.Error("got a value of another type")
	}
	if _, ok := Get[sample](c, KeyOf(2)); ok {
		t.Error("got a value that is not plain data")
	}
	if _, ok := Get[string](&Cache{c.files, KeyOf("another")}, KeyOf(1)); ok {
		t.Error("got the value of another executable")
	}
}

func TestKeys(t *testing.T) {
	if KeyOf("ab", "c") == KeyOf("a", "bc") || KeyOf([]int{1}, []int{}) == KeyOf([]int{}, []int{1}) {
		t.Error("the bounds of values are not in the key")
	}
	squares := make(map[int]int)
	for i := range 100 {
		squares[i] = i * i
	}
	if first := KeyOf(squares); KeyOf(squares) != first {
		t.Error("one map has two keys")
	}
}

// Each of two index files is made to point at the other's data, which is whole.
func TestCrossedEntries(t *testing.T) {
	c, dir := open(t)
	Put(c, KeyOf(1), "one")
	Put(c, KeyOf(2), "two")
	paths := filesIn(t, dir, "-a")
	var lines [2][]string
	for i, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		lines[i] = strings.SplitN(string(data), " ", 3)
	}
	for i, path := range paths {
		if err := os.WriteFile(path, []byte("v1 "+lines[i][1]+" "+lines[1-i][2]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, ok := Get[string](c, KeyOf(1)); ok {
		t.Errorf("got %q", got)
	}
}

func TestTrim(t *testing.T) {
	c, dir := open(t)
	Put(c, KeyOf(1), "unused")
	Put(c, KeyOf(2), "used")
	lastWeek := time.Now().AddDate(0, 0, -7)
	for _, path := range filesIn(t, dir, "") {
		if err := os.Chtimes(path, lastWeek, lastWeek); err != nil {
			t.Fatal(err)
		}
	}
	Get[string](c, KeyOf(2))
	c.Trim()
	_, unused := Get[string](c, KeyOf(1))
	_, used := Get[string](c, KeyOf(2))
	if unused || !used {
		t.Errorf("kept the unused value: %t; the used one: %t", unused, used)
	}
}

func TestOpenNone(t *testing.T) {
	executable, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	belowAFile := filepath.Join(executable, "cache")
	for value, wantError := range map[string]bool{"": false, "off": false, belowAFile: false, "0": true} {
		t.Setenv(Variable, value)
		if c, err := Open(); c != nil || (err != nil) != wantError {
			t.Errorf("%q: got %v, %v", value, c, err)
		}
	}
}

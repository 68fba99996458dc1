package cache

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// This file copies plain data, which has no functions, channels or interfaces
// but nil ones, to bytes and back. Unlike gob it keeps all that a program could
// tell apart: unexported fields, nil as against empty, and which pointers and
// byte slices are the same. It needs no schema, since the executable that
// decodes is the one that encoded.

// A pointer, a slice or a map begins with one of these.
const (
	isNil  = iota
	isNew  // the content follows
	isSeen // plus the number of the earlier one that it is
)

type encoder struct {
	data []byte
	seen map[reference]uint64
}

// A reference is the identity of a pointer or of a byte slice.
type reference struct {
	typ     reflect.Type
	address unsafe.Pointer
	length  int
}

func holdsBytes(v reflect.Value) bool { return v.Type().Elem().Kind() == reflect.Uint8 }

func (e *encoder) uint(n uint64) { e.data = binary.AppendUvarint(e.data, n) }

func (e *encoder) encode(v reflect.Value) error {
	switch kind := v.Kind(); {
	case v.CanInt():
		e.uint(uint64(v.Int()))
	case v.CanUint():
		e.uint(v.Uint())
	case v.CanFloat():
		e.uint(math.Float64bits(v.Float()))
	case kind == reflect.Bool && v.Bool():
		e.uint(1)
	case kind == reflect.Bool:
		e.uint(0)
	case kind == reflect.String:
		e.uint(uint64(v.Len()))
		e.data = append(e.data, v.String()...)
	case kind == reflect.Struct:
		return e.encodeEach(v.NumField(), v.Field)
	case kind == reflect.Array:
		return e.encodeEach(v.Len(), v.Index)
	case v.IsZero():
		e.uint(isNil)
	case kind == reflect.Pointer:
		if e.introduce(reference{v.Type(), v.UnsafePointer(), 0}) {
			return e.encode(v.Elem())
		}
	case kind == reflect.Slice && holdsBytes(v):
		if e.introduce(reference{v.Type(), v.UnsafePointer(), v.Len()}) {
			e.uint(uint64(v.Len()))
			e.data = append(e.data, v.Bytes()...)
		}
	case kind == reflect.Slice:
		e.uint(isNew)
		e.uint(uint64(v.Len()))
		return e.encodeEach(v.Len(), v.Index)
	case kind == reflect.Map:
		return e.encodeMap(v)
	default:
		return fmt.Errorf("%s is not plain data", v.Type())
	}
	return nil
}

func (e *encoder) encodeEach(n int, part func(int) reflect.Value) error {
	for i := range n {
		if err := e.encode(part(i)); err != nil {
			return err
		}
	}
	return nil
}

// introduce writes a reference, and reports whether its content has to follow.
func (e *encoder) introduce(r reference) bool {
	if n, ok := e.seen[r]; ok {
		e.uint(isSeen + n)
		return false
	}
	if e.seen == nil {
		e.seen = make(map[reference]uint64)
	}
	e.seen[r] = uint64(len(e.seen))
	e.uint(isNew)
	return true
}

// encodeMap sorts the entries, so that equal maps have one [Key].
func (e *encoder) encodeMap(v reflect.Value) error {
	type entry struct {
		order      []byte
		key, value reflect.Value
	}
	var entries []entry
	for key, value := range v.Seq2() {
		var alone encoder
		if err := alone.encode(key); err != nil {
			return err
		}
		entries = append(entries, entry{alone.data, key, value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.order, b.order) })

	e.uint(isNew)
	e.uint(uint64(len(entries)))
	var parts []reflect.Value
	for _, entry := range entries {
		parts = append(parts, entry.key, entry.value)
	}
	return e.encodeEach(len(parts), func(i int) reflect.Value { return parts[i] })
}

type decoder struct {
	data []byte
	seen []reflect.Value
}

func (d *decoder) uint() uint64 {
	n, size := binary.Uvarint(d.data)
	d.data = d.data[size:]
	return n
}

func (d *decoder) bytes() []byte {
	n := d.uint()
	content := d.data[:n:n]
	d.data = d.data[n:]
	return content
}

// decode fills in v, which is addressable and zero.
func (d *decoder) decode(v reflect.Value) {
	if !v.CanSet() {
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(int64(d.uint()))
	case v.CanUint():
		v.SetUint(d.uint())
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(d.uint()))
	case kind == reflect.Bool:
		v.SetBool(d.uint() != 0)
	case kind == reflect.String:
		v.SetString(string(d.bytes()))
	case kind == reflect.Struct:
		d.decodeEach(v.NumField(), v.Field)
	case kind == reflect.Array:
		d.decodeEach(v.Len(), v.Index)
	default:
		if tag := d.uint(); tag == isNew {
			d.decodeContent(v)
		} else if tag >= isSeen {
			v.Set(d.seen[tag-isSeen])
		}
	}
}

func (d *decoder) decodeEach(n int, part func(int) reflect.Value) {
	for i := range n {
		d.decode(part(i))
	}
}

// decodeContent makes the pointer, slice or map v.
func (d *decoder) decodeContent(v reflect.Value) {
	switch t := v.Type(); {
	case t.Kind() == reflect.Pointer:
		pointer := reflect.New(t.Elem())
		v.Set(pointer)
		d.seen = append(d.seen, pointer)
		d.decode(pointer.Elem())
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range d.uint() {
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			d.decode(key)
			d.decode(value)
			v.SetMapIndex(key, value)
		}
	case holdsBytes(v):
		v.SetBytes(d.bytes())
		d.seen = append(d.seen, v)
	default:
		n := int(d.uint())
		v.Set(reflect.MakeSlice(t, n, n))
		d.decodeEach(n, v.Index)
	}
}

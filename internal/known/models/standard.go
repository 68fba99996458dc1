package models

// standard declares the part of the standard library that models may use,
// which is a part that the analysis understands.
var standard = map[string]string{
	"bytes": `package bytes
type Reader struct{}
func NewReader(b []byte) *Reader
func (r *Reader) Read(b []byte) (n int, err error)
`,
	"context": `package context
import "time"
type Context interface {
	Deadline() (deadline time.Time, ok bool)
	Done() <-chan struct{}
	Err() error
	Value(key any) any
}
type CancelFunc func()
var Canceled, DeadlineExceeded error
func Background() Context
func WithCancel(parent Context) (Context, CancelFunc)
func WithTimeout(parent Context, timeout time.Duration) (Context, CancelFunc)
`,
	"encoding/json": `package json
func Marshal(v any) ([]byte, error)
func Unmarshal(data []byte, v any) error
`,
	"errors": `package errors
func New(text string) error
func Is(err, target error) bool
func As(err error, target any) bool
func Unwrap(err error) error
`,
	"fmt": `package fmt
func Errorf(format string, a ...any) error
`,
	"io": `package io
type Reader interface{ Read(p []byte) (n int, err error) }
type Closer interface{ Close() error }
type ReadCloser interface{ Reader; Closer }
func NopCloser(r Reader) ReadCloser
func ReadAll(r Reader) ([]byte, error)
`,
	"log": `package log
func Print(v ...any)
`,
	"maps": `package maps
func Clone[M ~map[K]V, K comparable, V any](m M) M { panic("declaration only") }
`,
	"math": `package math
const MaxInt64 = 1<<63 - 1
const MaxFloat64 = 0x1p1023 * (1 + (1 - 0x1p-52))
func Ceil(x float64) float64
func Floor(x float64) float64
func Max(x, y float64) float64
func Min(x, y float64) float64
func Pow(x, y float64) float64
`,
	"math/rand": `package rand
func Float64() float64
func Int63n(n int64) int64
func Intn(n int) int
`,
	"net/http": `package http
import ("context"; "io"; "net/url"; "time")
const (
	MethodGet = "GET"; MethodHead = "HEAD"; MethodPost = "POST"; MethodPut = "PUT"
	MethodPatch = "PATCH"; MethodDelete = "DELETE"; MethodOptions = "OPTIONS"
	StatusTooManyRequests = 429; StatusInternalServerError = 500
	StatusNotImplemented = 501; StatusServiceUnavailable = 503
)
type Header map[string][]string
func (h Header) Add(key, value string)
func (h Header) Clone() Header
func (h Header) Del(key string)
func (h Header) Get(key string) string
func (h Header) Set(key, value string)
func (h Header) Values(key string) []string
type Request struct {
	Method string
	URL *url.URL
	Header Header
	Body io.ReadCloser
	GetBody func() (io.ReadCloser, error)
}
func NewRequest(method, url string, body io.Reader) (*Request, error)
func NewRequestWithContext(ctx context.Context, method, url string, body io.Reader) (*Request, error)
func (r *Request) Clone(ctx context.Context) *Request
func (r *Request) Context() context.Context
func (r *Request) WithContext(ctx context.Context) *Request
type Response struct {
	Status string
	StatusCode int
	Header Header
	Body io.ReadCloser
	Request *Request
}
type RoundTripper interface{ RoundTrip(*Request) (*Response, error) }
var DefaultTransport RoundTripper
type Client struct {
	Transport RoundTripper
	Timeout time.Duration
}
func (c *Client) Do(req *Request) (*Response, error)
func ParseTime(text string) (time.Time, error)
`,
	"net/url": `package url
type URL struct{ RawQuery string }
type Values map[string][]string
func (v Values) Encode() string
func (v Values) Set(key, value string)
`,
	"slices": `package slices
func Contains[S ~[]E, E comparable](s S, v E) bool { panic("declaration only") }
`,
	"strconv": `package strconv
func Atoi(s string) (int, error)
func ParseInt(s string, base int, bitSize int) (int64, error)
`,
	"time": `package time
type Duration int64
const (
	Nanosecond Duration = 1
	Microsecond = 1000 * Nanosecond
	Millisecond = 1000 * Microsecond
	Second = 1000 * Millisecond
	Minute = 60 * Second
	Hour = 60 * Minute
)
func (d Duration) Milliseconds() int64
func (d Duration) Nanoseconds() int64
func (d Duration) Seconds() float64
type Time struct{ wall uint64 }
func Now() Time
func Since(t Time) Duration
func Until(t Time) Duration
func (t Time) Add(d Duration) Time
func (t Time) After(u Time) bool
func (t Time) Before(u Time) bool
func (t Time) Sub(u Time) Duration
func Sleep(d Duration)
func After(d Duration) <-chan Time
type Timer struct{ C <-chan Time }
func NewTimer(d Duration) *Timer
func (t *Timer) Stop() bool
type Ticker struct{ C <-chan Time }
func NewTicker(d Duration) *Ticker
func (t *Ticker) Stop()
`,
}

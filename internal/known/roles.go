// Package known holds what retrylint knows of code outside the project, as
// data: the standard library, web frameworks, header names, SDKs.
//
// Functions are named "path.Func" and methods "path.Type.Method".
package known

import "strings"

// A Role is what a well-known function does.
type Role uint8

const (
	NoRole Role = iota

	Sleep
	After
	NewTimer
	Tick
	NewTicker
	ResetTimer
	AfterFunc
	Block // waits for an event

	Now
	Since
	Until
	Sum        // of its two operands
	Difference // of its two operands
	Later
	Earlier
	IsZero
	FromUnit // a time from a number of units
	ToUnit   // a number of units from a time or a duration
	Same     // yields its first operand, near enough
	Upper
	Lower

	Power
	PowerOfTwo
	PowerOfE
	PowerOfTen
	Least
	Greatest
	Floor
	Ceiling
	WideProduct // as its upper and its lower half

	RandomBelow
	RandomFraction
	RandomValue
	RandomSource

	ParseNumber
	ParseDuration
	ParseDate
	Equal
	Contains
	ContainsText
	IndexOfText
	Format
	FormatNumber
	EqualFold
	Decode // into its last operand

	NewError
	WrapError // yields nil for nil
	ErrorIs
	ErrorAs
	Unwrap
	StatusOf // a gRPC error, or of its status

	Background
	WithCancel
	WithDeadline
	Cancel // the function that those two return
	DeriveContext
	Deadline
	Done
	ContextErr

	NewRequest
	CopyRequest
	Send // of a request, by an http.Client
	Get
	Head
	Post
	GetEntry // of a header or of url.Values
	GetEntries
	SetEntry
	CloneEntries
	CopyEntries
	NewReader
	WrapReader
	ReadAll
	Write // to its receiver or first operand
	Seek
	Close
	NextItem // takes something off a stream or a collection, so that it never comes again

	AtomicAdd
	AtomicStore
	AtomicLoad
	SetFlag // an atomic.Bool, to its last operand
	ReadFlag

	WriteStatus
	SetReplyHeader
	ReplyHeader

	Remote
	Exit
	Log
)

var roles = map[string]Role{}

// assign gives a role to each of the names under each of the prefixes.
func assign(role Role, prefixes, names string) {
	for prefix := range strings.FieldsSeq(prefixes) {
		for name := range strings.FieldsSeq(names) {
			roles[prefix+"."+name] = role
		}
	}
}

// RoleOf returns the role of a function.
func RoleOf(name string) Role { return roles[name] }

func init() {
	assign(Sleep, "time", "Sleep")
	assign(After, "time", "After")
	assign(NewTimer, "time", "NewTimer")
	assign(Tick, "time", "Tick")
	assign(NewTicker, "time", "NewTicker")
	assign(ResetTimer, "time.Timer time.Ticker", "Reset")
	assign(AfterFunc, "time", "AfterFunc")
	assign(Block, "sync.Cond sync.WaitGroup golang.org/x/sync/errgroup.Group", "Wait")

	assign(Now, "time", "Now")
	assign(Since, "time", "Since")
	assign(Until, "time", "Until")
	assign(Sum, "time.Time", "Add")
	assign(Difference, "time.Time", "Sub")
	assign(Later, "time.Time", "After")
	assign(Earlier, "time.Time", "Before")
	assign(IsZero, "time.Time", "IsZero")
	assign(FromUnit, "time", "Unix UnixMilli")
	assign(ToUnit, "time.Time", "Unix UnixMilli UnixMicro UnixNano Nanosecond")
	assign(ToUnit, "time.Duration", "Hours Minutes Seconds Milliseconds Microseconds Nanoseconds")
	assign(Same, "time.Time", "UTC Local In Round Truncate")
	assign(Same, "time.Duration", "Round Truncate Abs")
	assign(Same, "math", "Abs")
	assign(Same, "math/big", "NewInt")
	assign(Same, "math/big.Int", "Int64 Uint64")
	assign(Same, "strings", "TrimSpace Clone")
	assign(Same, "slices", "Clone")
	assign(Same, "net/http", "CanonicalHeaderKey")
	assign(Same, "net/textproto", "CanonicalMIMEHeaderKey TrimString")
	assign(Upper, "strings", "ToUpper")
	assign(Lower, "strings", "ToLower")

	assign(Power, "math", "Pow")
	assign(PowerOfTwo, "math", "Exp2")
	assign(PowerOfE, "math", "Exp")
	assign(PowerOfTen, "math", "Pow10")
	assign(Least, "math", "Min")
	assign(Greatest, "math", "Max")
	assign(Floor, "math", "Floor Trunc")
	assign(Ceiling, "math", "Ceil Round")
	assign(WideProduct, "math/bits", "Mul64")

	const rand = "math/rand math/rand.Rand math/rand/v2 math/rand/v2.Rand golang.org/x/exp/rand golang.org/x/exp/rand.Rand"
	assign(RandomBelow, rand, "N Intn Int31n Int63n IntN Int32N Int64N UintN Uint32N Uint64N Uint64n")
	assign(RandomFraction, rand, "Float32 Float64")
	assign(RandomValue, rand, "Int Int31 Int32 Int63 Int64 Uint Uint32 Uint64 ExpFloat64 NormFloat64 Perm Read Shuffle")
	assign(RandomValue, "crypto/rand", "Int Read Text Prime")
	assign(RandomSource, "math/rand math/rand/v2", "New NewSource NewPCG")

	assign(ParseNumber, "strconv", "Atoi ParseInt ParseUint ParseFloat")
	assign(ParseDuration, "time", "ParseDuration")
	assign(ParseDate, "time", "Parse")
	assign(ParseDate, "net/http", "ParseTime")
	assign(Equal, "reflect", "DeepEqual")
	assign(Contains, "slices golang.org/x/exp/slices github.com/samber/lo", "Contains")

	assign(ContainsText, "strings", "Contains HasPrefix HasSuffix")
	assign(EqualFold, "strings", "EqualFold")
	assign(IndexOfText, "strings", "Index LastIndex")
	assign(FormatNumber, "strconv", "Itoa")
	assign(Format, "fmt", "Sprintf Sprint Sprintln")
	assign(Decode, "encoding/json encoding/xml", "Unmarshal")
	assign(Decode, "encoding/json.Decoder encoding/xml.Decoder encoding/gob.Decoder", "Decode")
	assign(Decode, "database/sql.Row database/sql.Rows", "Scan")
	assign(Decode, "fmt", "Sscan Sscanf Sscanln")
	assign(Decode, "encoding/binary", "Read")

	const errors = "errors github.com/pkg/errors github.com/cockroachdb/errors golang.org/x/xerrors"
	assign(NewError, errors, "New Errorf Newf")
	assign(NewError, "fmt", "Errorf")
	assign(WrapError, errors, "Join Wrap Wrapf WithStack WithMessage WithMessagef")
	assign(ErrorIs, errors, "Is")
	assign(ErrorAs, errors, "As AsType")
	assign(Unwrap, errors, "Unwrap")
	assign(StatusOf, "google.golang.org/grpc/status", "Code Convert FromError")
	assign(StatusOf, "google.golang.org/grpc/internal/status.Status", "Code")

	const contexts = "context golang.org/x/net/context"
	assign(Background, contexts, "Background TODO WithoutCancel")
	assign(WithCancel, contexts, "WithCancel WithCancelCause")
	assign(WithCancel, "os/signal", "NotifyContext")
	assign(WithDeadline, contexts, "WithTimeout WithDeadline WithTimeoutCause WithDeadlineCause")
	assign(DeriveContext, contexts, "WithValue")
	assign(Deadline, "context.Context", "Deadline")
	assign(Done, "context.Context", "Done")
	assign(ContextErr, "context.Context", "Err")
	assign(ContextErr, "context", "Cause")

	assign(NewRequest, "net/http", "NewRequest NewRequestWithContext")
	assign(CopyRequest, "net/http.Request", "Clone WithContext")
	assign(Send, "net/http.Client", "Do")
	assign(Get, "net/http net/http.Client", "Get")
	assign(Head, "net/http net/http.Client", "Head")
	assign(Post, "net/http net/http.Client", "Post PostForm")
	assign(GetEntry, "net/http.Header net/url.Values", "Get")
	assign(GetEntries, "net/http.Header", "Values")
	assign(SetEntry, "net/http.Header net/url.Values", "Set Add")
	assign(CloneEntries, "net/http.Header maps", "Clone")
	assign(CopyEntries, "maps", "Copy")
	assign(NewReader, "bytes", "NewReader NewBuffer NewBufferString")
	assign(NewReader, "strings", "NewReader")
	assign(NewReader, "io", "NewSectionReader")
	assign(WrapReader, "io io/ioutil", "NopCloser")
	assign(WrapReader, "io", "TeeReader")
	assign(ReadAll, "io io/ioutil", "ReadAll")
	assign(WrapReader, "bufio", "NewReader")
	assign(Write, "bytes.Buffer strings.Builder bufio.Writer io.Writer", "Write WriteString")
	assign(Write, "encoding/json.Encoder encoding/xml.Encoder", "Encode")
	assign(Write, "mime/multipart.Writer", "WriteField")
	assign(Write, "fmt", "Fprintf")
	assign(Seek, "io.Seeker os.File bytes.Reader strings.Reader io.SectionReader", "Seek")
	assign(Seek, "bytes.Reader strings.Reader bytes.Buffer bufio.Reader", "Reset")
	assign(Close, "io.Closer os.File net.Conn net.Listener database/sql.Rows database/sql.DB", "Close")
	assign(Close, "net/http.Response", "Write")
	assign(Close, "net/http/httputil", "DumpResponse")
	assign(NextItem, "io.Reader os.File net.Conn net.conn crypto/tls.Conn", "Read")
	assign(NextItem, "io", "ReadFull ReadAtLeast")
	assign(NextItem, "net.PacketConn net.UDPConn", "ReadFrom ReadFromUDP ReadFromUDPAddrPort ReadMsgUDP")
	assign(NextItem, "net.Listener net.TCPListener net.UnixListener", "Accept AcceptTCP AcceptUnix")
	assign(NextItem, "bufio.Reader net/textproto.Reader", "Read ReadByte ReadBytes ReadLine ReadRune ReadSlice ReadString")
	assign(NextItem, "bufio.Scanner", "Scan Text Bytes")
	assign(NextItem, "encoding/csv.Reader", "Read")
	assign(NextItem, "encoding/json.Decoder encoding/xml.Decoder", "Token")
	assign(NextItem, "archive/tar.Reader database/sql.Rows container/list.Element", "Next")
	assign(NextItem, "mime/multipart.Reader", "NextPart")
	assign(NextItem, "container/list.List", "Front Back Remove")
	assign(NextItem, "container/heap", "Pop")
	assign(NextItem, "fmt", "Scan Scanf Scanln Fscan Fscanf Fscanln")
	assign(NextItem, "golang.org/x/term", "ReadPassword")

	const atomics = "sync/atomic.Int32 sync/atomic.Int64 sync/atomic.Uint32 sync/atomic.Uint64"
	assign(AtomicAdd, atomics, "Add")
	assign(AtomicAdd, "sync/atomic", "AddInt32 AddInt64 AddUint32 AddUint64")
	assign(AtomicLoad, atomics, "Load")
	assign(AtomicLoad, "sync/atomic", "LoadInt32 LoadInt64 LoadUint32 LoadUint64")
	assign(AtomicStore, atomics+" sync/atomic.Value sync/atomic.Pointer sync.Map", "Store Swap CompareAndSwap Delete")
	assign(SetFlag, "sync/atomic.Bool", "Store Swap CompareAndSwap")
	assign(ReadFlag, "sync/atomic.Bool", "Load")
	assign(AtomicStore, "sync/atomic", "StoreInt32 StoreInt64 StoreUint32 StoreUint64")

	const (
		gin      = "github.com/gin-gonic/gin"
		echo     = "github.com/labstack/echo/v4 github.com/labstack/echo/v5"
		echoCtx  = "github.com/labstack/echo/v4.Context github.com/labstack/echo/v5.Context"
		echoResp = "github.com/labstack/echo/v4.Response github.com/labstack/echo/v5.Response"
		writers  = "net/http.ResponseWriter " + gin + ".ResponseWriter " + echoResp
	)
	assign(WriteStatus, writers, "WriteHeader")
	assign(WriteStatus, "net/http", "Error")
	assign(WriteStatus, gin+".Context", "AbortWithError AbortWithStatus AbortWithStatusJSON AbortWithStatusPureJSON "+
		"Data HTML IndentedJSON JSON PureJSON Render Status String XML YAML")
	assign(WriteStatus, echoCtx, "Blob HTML JSON JSONBlob JSONPretty NoContent Render String XML")
	assign(WriteStatus, echo, "NewHTTPError")
	assign(SetReplyHeader, gin+".Context", "Header")
	assign(ReplyHeader, writers, "Header")

	assign(Remote, "net", "Dial DialTimeout DialTCP DialUnix LookupHost LookupIP LookupAddr LookupSRV LookupTXT LookupCNAME LookupMX LookupNS")
	assign(Remote, "net.Resolver", "LookupHost LookupIP LookupIPAddr LookupNetIP LookupAddr LookupSRV LookupTXT LookupCNAME LookupMX LookupNS")
	assign(Remote, "net.Dialer crypto/tls.Dialer", "Dial DialContext")
	assign(Remote, "crypto/tls", "Dial DialWithDialer")
	assign(Remote, "net/rpc", "Dial DialHTTP DialHTTPPath")
	assign(Remote, "net/rpc.Client", "Call")
	assign(Remote, "google.golang.org/grpc.ClientConn google.golang.org/grpc.ClientConnInterface", "Invoke NewStream")
	assign(Remote, "github.com/gorilla/websocket.Conn", "WriteJSON WriteMessage")
	assign(Remote, "net/smtp", "Dial SendMail")
	assign(Remote, "net/http.Transport net/http.RoundTripper", "RoundTrip")
	assign(Remote, "database/sql.DB database/sql.Conn database/sql.Tx database/sql.Stmt",
		"Begin BeginTx Commit Conn Exec ExecContext Ping PingContext Prepare PrepareContext Query QueryContext QueryRow QueryRowContext")

	assign(Exit, "os syscall", "Exit")
	assign(Exit, "runtime", "Goexit")
	assign(Exit, "log log.Logger", "Fatal Fatalf Fatalln Panic Panicf Panicln")
	assign(Exit, "testing.common testing.TB", "Fatal Fatalf FailNow Skip Skipf SkipNow")
	assign(Log, "fmt", "Print Printf Println Fprint Fprintln")
	assign(Log, "log log.Logger", "Print Printf Println Output")
	assign(Log, "log/slog log/slog.Logger", "Debug DebugContext Info InfoContext Warn WarnContext Error ErrorContext Log LogAttrs")
	assign(Log, "testing.common testing.TB", "Log Logf Error Errorf")
	assign(Log, "expvar.Int expvar.Float expvar.Map", "Add AddFloat")
}

// CarriesRPC reports whether a method is what each method of a generated gRPC client calls.
func CarriesRPC(name string) bool {
	return strings.HasPrefix(name, "google.golang.org/grpc.ClientConnInterface.")
}

// Serializes reports whether a function of this role may write out the fields of an operand.
func Serializes(role Role) bool { return role == NoRole || role == Write || role == Decode }

// Unit returns the nanoseconds in the unit of a FromUnit or ToUnit function,
// given the last part of its name.
func Unit(short string) int64 {
	switch short {
	case "Hours":
		return 3600e9
	case "Minutes":
		return 60e9
	case "Seconds", "Unix":
		return 1e9
	case "Milliseconds", "UnixMilli":
		return 1e6
	case "Microseconds", "UnixMicro":
		return 1e3
	}
	return 1
}

// RoundTrip ends the name of the method of an http.RoundTripper.
const RoundTrip = ".RoundTrip"

// SeekMethod ends the name of the method of an io.Seeker.
const SeekMethod = ".Seek"

// GRPCCodeType is the type of gRPC status codes.
const GRPCCodeType = "google.golang.org/grpc/codes.Code"

// GRPCCode returns the name of a gRPC status code.
func GRPCCode(code int64) string {
	names := [...]string{"OK", "Canceled", "Unknown", "InvalidArgument", "DeadlineExceeded", "NotFound",
		"AlreadyExists", "PermissionDenied", "ResourceExhausted", "FailedPrecondition", "Aborted", "OutOfRange",
		"Unimplemented", "Internal", "Unavailable", "DataLoss", "Unauthenticated"}
	if code < 0 || code >= int64(len(names)) {
		return ""
	}
	return names[code]
}

// Errnos are the constants of package syscall that tell a family of failures.
// Their numbers depend on the system.
var Errnos = strings.Fields("EINTR EAGAIN EEXIST EPIPE ECONNRESET ECONNABORTED ETIMEDOUT ECONNREFUSED EHOSTUNREACH ENETUNREACH")

// WindowsErrno returns the counterpart in Errnos of an error number of Windows,
// or "". No other system has errors with these numbers, so portable code spells
// them out.
func WindowsErrno(n int64) string {
	return map[int64]string{
		1225: "ECONNREFUSED", 1231: "ENETUNREACH", 1232: "EHOSTUNREACH", 1236: "ECONNABORTED",
		10004: "EINTR", 10035: "EAGAIN", 10051: "ENETUNREACH", 10053: "ECONNABORTED", 10054: "ECONNRESET",
		10060: "ETIMEDOUT", 10061: "ECONNREFUSED", 10065: "EHOSTUNREACH",
	}[n]
}

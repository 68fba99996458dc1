package known

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/retrylint/retrylint/internal/retry"
)

// This file holds naming customs. They apply only to code whose structure is
// out of sight: interfaces, function values, other modules, sentinel errors.

// Standard reports whether an import path looks like the standard library's.
// A project's module may have such a path too, so ask about that first.
func Standard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return standardRoots[first]
}

var standardRoots = set("archive bufio bytes cmp compress container context crypto database debug embed encoding " +
	"errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect " +
	"regexp runtime slices sort strconv strings structs sync syscall testing text time unicode unique unsafe vendor weak")

// Pure reports whether the functions and methods of a standard package
// compute their results from their operands alone.
func Pure(path string) bool { return purePackages[path] }

var purePackages = set("bytes cmp crypto/hmac crypto/md5 crypto/sha1 crypto/sha256 encoding/base64 encoding/binary " +
	"encoding/hex encoding/json encoding/xml errors fmt maps math math/big math/bits mime net/http net/netip net/url " +
	"path path/filepath reflect regexp slices sort strconv strings time unicode unicode/utf8")

// Broker reports whether a package is a client whose calls reach a server
// through goroutines or registered drivers, where no walk of calls follows.
func Broker(path string) bool { return hasAnyPrefix(path, brokers) }

var brokers = strings.Fields(`
	github.com/nats-io/nats.go github.com/rabbitmq/amqp091-go github.com/streadway/amqp
	github.com/eclipse/paho github.com/IBM/sarama github.com/Shopify/sarama github.com/segmentio/kafka-go
	github.com/confluentinc/confluent-kafka-go github.com/nsqio/go-nsq github.com/gomodule/redigo github.com/mediocregopher/radix
	github.com/gocql/gocql github.com/go-zookeeper/zk gorm.io/gorm github.com/miekg/dns`)

// Prefetched reports whether a consumer's method reads from a queue that its
// client fills in the background, with a backoff of its own.
func Prefetched(name string) bool { return prefetched[name] }

var prefetched = set(`
	github.com/segmentio/kafka-go.Reader.ReadMessage github.com/segmentio/kafka-go.Reader.FetchMessage
	github.com/twmb/franz-go/pkg/kgo.Client.PollFetches github.com/twmb/franz-go/pkg/kgo.Client.PollRecords`)

// Accepts reports whether a method's name says that it waits for a peer to open something.
func Accepts(short string) bool { return startsWithWord(short, "Accept") }

// Prompts reports whether a package is there to ask a person for input.
func Prompts(path string) bool { return hasAnyPrefix(path, prompters) }

var prompters = strings.Fields(`
	github.com/manifoldco/promptui github.com/AlecAivazis/survey github.com/charmbracelet/huh
	github.com/c-bata/go-prompt github.com/erikgeiser/promptkit github.com/peterh/liner`)

// AsksSecret reports whether a function's name says that a person types a
// password, as x/term's does, and those of the interfaces that stand in for it.
func AsksSecret(short string) bool {
	return startsWithWord(short, "ReadPassword", "ReadPassphrase") && !strings.Contains(short, "File")
}

// TestFramework reports whether a package is of use to tests alone.
func TestFramework(path string) bool { return hasAnyPrefix(path, testFrameworks) }

// TestPackage reports whether a package's name says that it serves tests.
func TestPackage(name string) bool {
	return slices.Contains([]string{"mock", "mocks", "fake", "fakes", "e2e", "e2etest", "testutil", "testutils", "testhelpers"}, name)
}

var testFrameworks = strings.Fields(`
	github.com/onsi/ginkgo github.com/onsi/gomega github.com/stretchr/testify
	github.com/testcontainers/ github.com/ory/dockertest gopkg.in/check.v1`)

// BrokerVerb reports whether a function of a Broker package talks to the server.
func BrokerVerb(short string) bool {
	return startsWithWord(short, "Connect", "Dial", "Open", "Publish", "Request", "Subscribe", "Consume", "Produce",
		"Send", "Fetch", "Exchange", "Ping", "Do", "Exec", "Commit", "Transaction") ||
		short == "ReadMessage" || short == "WriteMessages"
}

// Logs reports whether a function's name says that it writes to a log.
func Logs(short string) bool {
	return startsWithWord(verb(short), "Print", "Debug", "Info", "Warn", "Warning", "Error", "Trace", "Log", "Notice", "Msg")
}

// Exits reports whether a function's name says that it ends the program.
func Exits(short string) bool {
	return startsWithWord(verb(short), "Fatal", "Panic", "Exit")
}

// verb strips the suffixes that the variants of a logging function have.
func verb(short string) string {
	for _, suffix := range []string{"f", "ln", "w"} {
		if rest, ok := strings.CutSuffix(short, suffix); ok {
			return rest
		}
	}
	return short
}

// Draws reports whether a method's name says that it yields something new
// each time: a message, a line, a job, an answer from a person.
func Draws(short string) bool {
	return startsWithWord(short, "Next", "Read", "Recv", "Receive", "Pop", "Dequeue", "Take", "Scan", "Scanln", "Scanf",
		"Text", "Accept", "Prompt", "Ask", "Shift", "Front")
}

// Yields reports whether a method's name says that it takes the next item off
// a source, so that no item comes twice.
func Yields(short string) bool {
	short = strings.TrimPrefix(short, "Try")
	return startsWithWord(short, "Next", "Pop", "Dequeue", "ReadLine", "Readline", "ReadString", "Prompt", "Accept", "Recv", "Receive", "ReadMessage") ||
		short == "Poll" // a consumer's; PollStatus asks the same thing again
}

// Asks reports whether a function's name says that it is called for its answer.
func Asks(short string) bool { return startsWithWord(short, "Get", "List", "Describe", "Lookup") }

// StaysLocal reports whether the name of a callback says that it reaches no server.
func StaysLocal(name string) bool {
	return startsWithWord(name, "Listen", "Bind", "Accept", "Lock", "Mkdir", "Rename", "Stat", "Syscall", "Validate", "Parse")
}

// TakesAddress reports whether a function's name says that the text it is given is an address.
func TakesAddress(short string) bool { return startsWithWord(short, "Dial", "Listen") }

// Sizes reports whether a method's name says that it counts a collection.
func Sizes(short string) bool { return short == "Len" || short == "Size" }

// Tries reports whether a function's name says that it takes a lock if that is free.
func Tries(short string) bool { return startsWithWord(short, "TryLock", "TryRLock", "TryAcquire") }

// Pings reports whether a function's name says that it asks if a server is up.
func Pings(short string) bool {
	return startsWithWord(short, "IsReady") ||
		slices.ContainsFunc(words(short), func(word string) bool { return pingWords[word] })
}

var pingWords = set("ping health healthy healthz healthcheck readiness liveness probe heartbeat reachable")

// Limits reports whether a function's name says that it is part of a rate limiter.
func Limits(short string) bool { return slices.Contains(words(short), "limit") }

// Timeout reports whether a name says that a bare number is a timeout.
func Timeout(name string) bool { return slices.Contains(words(name), "timeout") }

// Expiry reports whether the names and strings in a test say that time has run out.
func Expiry(test string) bool { return strings.Contains(strings.ToLower(test), "expired") }

// Constructs reports whether a function's name says that it makes an object.
func Constructs(short string) bool { return startsWithWord(short, "New") }

// Picks reports whether a method's name says that it chooses among
// connections or servers.
func Picks(short string) bool {
	return short == "Get" || startsWithWord(short, "Pick", "Select", "Choose", "Acquire", "Borrow")
}

// Drops reports whether a method's name says that it takes a member out of a collection.
func Drops(short string) bool {
	return startsWithWord(short, "Del", "Delete", "Remove", "Drop", "Evict", "Exclude")
}

// Lends reports whether a method's full name says that a pool hands out a member.
func Lends(name string) bool {
	_, method, _ := strings.Cut(name, "Pool.")
	return startsWithWord(method, "GetClient", "GetConn", "GetConnection")
}

// Pauses reports whether a method's name says that it waits.
func Pauses(short string) bool {
	return startsWithWord(short, "Sleep", "Wait", "Pause", "Backoff", "BackOff", "Throttle", "Take", "Acquire", "Delay")
}

// Paces reports whether a type's name says that it spaces attempts.
func Paces(typeName string) bool { return strings.HasSuffix(strings.ToLower(typeName), "backoff") }

// AlsoPauses reports whether a name such as LogAndWait says that it waits afterwards.
func AlsoPauses(short string) bool {
	_, afterwards, _ := strings.Cut(short, "And")
	return Pauses(afterwards)
}

// Measures reports whether a method's name says that it records a metric or a span.
func Measures(short string) bool {
	return startsWithWord(short, "Inc", "Incr", "Increment", "Observe", "Record", "Count", "Timing", "Report", "Track", "Emit") ||
		short == "Add" || short == "AddEvent" || strings.HasPrefix(short, "AddInt") || strings.HasPrefix(short, "AddUint")
}

// StartsTimer reports whether the name of a clock's method says that it starts a timer.
func StartsTimer(short string) bool {
	return slices.Contains([]string{"After", "NewTimer", "Timer", "Tick", "NewTicker", "Ticker"}, short)
}

// Decodes reports whether a function's name says that it fills in its operand.
func Decodes(short string) bool {
	return startsWithWord(short, "Unmarshal", "Decode", "Scan", "Scanf", "Scanln", "Sscan", "Sscanf", "Fscan", "Fscanf", "Fscanln", "Bind")
}

// Serializes reports whether a method's name says that it turns a value into bytes, or back.
func Serializes(short string) bool { return startsWithWord(short, "Marshal", "Unmarshal") }

// Fills reports whether the name of an operation says that it may fill in its operand.
func Fills(short string) bool {
	return Decodes(short) || startsWithWord(short, "Get", "Read", "Find", "First", "Load", "Fetch", "List", "Select", "Query", "Call", "Do")
}

// Writes reports whether a method's name says that it adds to its receiver's content.
func Writes(short string) bool { return startsWithWord(short, "Write", "Encode") }

// Rewinds reports whether a method's name says that it puts a reader back to its start.
func Rewinds(short string) bool { return startsWithWord(short, "Seek", "Reset", "Rewind") }

// PackageName guesses a package's name from its import path.
func PackageName(importPath string) string {
	dir, name := path.Split(importPath)
	if dir != "" && len(name) > 1 && name[0] == 'v' && unicode.IsDigit(rune(name[1])) {
		name = path.Base(dir)
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return name
}

// MakesError reports whether the name of a function that returns only an
// error says that it makes one.
func MakesError(short string) bool {
	return startsWithWord(short, "New", "Wrap", "With", "Annotate") || strings.Contains(short, "Err")
}

func hasAnyPrefix(path string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

func startsWithWord(name string, starts ...string) bool {
	if name == "" {
		return false
	}
	for _, word := range starts {
		if len(name) >= len(word) && name[0]&^0x20 == word[0] && name[1:len(word)] == word[1:] &&
			(len(name) == len(word) || !unicode.IsLower(rune(name[len(word)]))) {
			return true
		}
	}
	return false
}

// ClassOf tells the family of the errors that pass a test, from the names and
// the strings in that test.
func ClassOf(test string) retry.Class {
	test = Joined(strings.ToLower(test))
	for _, family := range families {
		for _, word := range family.words {
			if strings.Contains(test, word) {
				return family.class
			}
		}
	}
	return retry.Particular
}

var families = []struct {
	class retry.Class
	words []string
}{
	{retry.Broken, strings.Fields("reset brokenpipe epipe idle goaway eof connaborted netname")},
	{retry.Stale, strings.Fields("badconn stale expired redirect moved migrate notleader nonce reconnect " +
		"autherr unauthor unauthent credential")},
	{retry.Stopped, strings.Fields("cancel closed closing shutdown stop terminat interrupt quit")},
	{retry.Interrupted, strings.Fields("eintr eagain wouldblock shortwrite shortbuffer bufferfull")},
	{retry.Timeout, strings.Fields("timeout timedout deadline stall")},
	{retry.Unsent, strings.Fields("dial refused dnserror nosuchhost unreach noresponders")},
	{retry.Conflict, strings.Fields("conflict serializ deadlock txfailed 40001 40p01 precondition mismatch modified alreadyexist " +
		"isexist errexist eexist keyexist duplicate unique abort revision version concurren optimistic")},
	{retry.NotYet, strings.Fields("notfound norows notexist nosuch .nil empty nomessage notready pending inprogress noprogress notyet .done")},
	{retry.Transient, strings.Fields("temporary transient retry retri recoverable url.error net.error net.operror")},
}

// Joined returns a name without what separates its words.
func Joined(name string) string { return separators.Replace(name) }

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

func set(list string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		members[word] = true
	}
	return members
}

// MakesID reports whether a function of an identifier library makes a new one
// each time, which it may do from a counter or a variable that no walk follows.
func MakesID(path, short string) bool {
	library := slices.ContainsFunc([]string{"uuid", "ulid", "ksuid", "nanoid", "/xid"},
		func(word string) bool { return strings.Contains(path, word) })
	derived := slices.Contains([]string{"NewSHA1", "NewMD5", "NewHash", "NewV3", "NewV5"}, short)
	return library && !derived && startsWithWord(short, "New", "Make", "Generate")
}

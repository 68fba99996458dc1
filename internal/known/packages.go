package known

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// Standard reports whether an import path looks like the standard library's.
// A project's module may have such a path too, so ask about that first.
func Standard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return standardRoots[first]
}

var standardRoots = set("archive bufio bytes cmp compress container context crypto database debug embed encoding " +
	"errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect " +
	"regexp runtime slices sort strconv strings structs sync syscall testing text time unicode unique unsafe uuid vendor weak")

// Pure reports whether the functions and methods of a standard package
// compute their results from their operands alone.
func Pure(path string) bool { return purePackages[path] }

var purePackages = set("bytes cmp crypto/hmac crypto/md5 crypto/sha1 crypto/sha256 encoding/base64 encoding/binary " +
	"encoding/hex encoding/json encoding/xml errors fmt maps math math/big math/bits mime net/http net/netip net/url " +
	"path path/filepath reflect regexp slices sort strconv strings time unicode unicode/utf8")

// DealsLocally reports whether the types of a standard package, or of those
// below it, stand for files, open streams and data in memory.
func DealsLocally(root string) bool { return localRoots[root] }

var localRoots = set("archive bufio bytes encoding go image io os reflect syscall text")

// Broker reports whether a function reaches a server through goroutines or
// registered drivers, where no walk of calls follows.
func Broker(path, short string) bool {
	return hasAnyPrefix(path, brokers) && (StartsWithWord(short, brokerVerbs...) || short == "ReadMessage" || short == "WriteMessages")
}

var (
	brokers = strings.Fields(`
	github.com/nats-io/nats.go github.com/rabbitmq/amqp091-go github.com/streadway/amqp
	github.com/eclipse/paho github.com/IBM/sarama github.com/Shopify/sarama github.com/segmentio/kafka-go
	github.com/confluentinc/confluent-kafka-go github.com/nsqio/go-nsq github.com/gomodule/redigo github.com/mediocregopher/radix
	github.com/gocql/gocql github.com/go-zookeeper/zk gorm.io/gorm github.com/miekg/dns`)
	brokerVerbs = strings.Fields("Connect Dial Open Publish Request Subscribe Consume Produce Send Fetch Exchange Ping Do Exec Commit Transaction")
)

// Prefetched reports whether a consumer's method reads from a queue that its
// client fills in the background, with a backoff of its own.
func Prefetched(name string) bool { return prefetched[name] }

var prefetched = set(`
	github.com/segmentio/kafka-go.Reader.ReadMessage github.com/segmentio/kafka-go.Reader.FetchMessage
	github.com/twmb/franz-go/pkg/kgo.Client.PollFetches github.com/twmb/franz-go/pkg/kgo.Client.PollRecords`)

// Prompts reports whether a package is there to ask a person for input.
func Prompts(path string) bool { return hasAnyPrefix(path, prompters) }

var prompters = strings.Fields(`
	github.com/manifoldco/promptui github.com/AlecAivazis/survey github.com/charmbracelet/huh
	github.com/c-bata/go-prompt github.com/erikgeiser/promptkit github.com/peterh/liner`)

// MakesID reports whether a function of an identifier library makes a new one
// each time, which it may do from a counter or a variable that no walk follows.
func MakesID(path, short string) bool {
	library := slices.ContainsFunc([]string{"uuid", "ulid", "ksuid", "nanoid", "/xid"},
		func(word string) bool { return strings.Contains(path, word) })
	derived := slices.Contains([]string{"NewSHA1", "NewMD5", "NewHash", "NewV3", "NewV5"}, short)
	return library && !derived && StartsWithWord(short, "New", "Make", "Generate")
}

// TestFramework reports whether a package is of use to tests alone.
func TestFramework(path string) bool { return hasAnyPrefix(path, testFrameworks) }

var testFrameworks = strings.Fields(`
	github.com/onsi/ginkgo github.com/onsi/gomega github.com/stretchr/testify go.uber.org/mock github.com/golang/mock
	github.com/testcontainers/ github.com/ory/dockertest gopkg.in/check.v1`)

// TestPackage reports whether a package's name says that it serves tests.
func TestPackage(name string) bool {
	return slices.Contains([]string{"mock", "mocks", "fake", "fakes", "e2e", "e2etest", "testutil", "testutils", "testhelpers"}, name)
}

// TestDouble reports whether a type's name says that it stands in for another in tests.
func TestDouble(name string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return word == "mock" || word == "fake" || word == "stub" })
}

// PackageName guesses a package's name from its import path.
func PackageName(importPath string) string {
	dir, name := path.Split(importPath)
	if dir != "" && len(name) > 1 && name[0] == 'v' && unicode.IsDigit(rune(name[1])) {
		name = path.Base(dir)
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return name
}

// StartsWithWord reports whether a camelCase name starts with one of the
// capitalized words, in either case.
func StartsWithWord(name string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(word string) bool {
		if len(name) < len(word) || name[0]&^0x20 != word[0] || name[1:len(word)] != word[1:] {
			return false
		}
		return len(name) == len(word) || !unicode.IsLower(rune(name[len(word)]))
	})
}

// Joined returns a name without what separates its words.
func Joined(name string) string { return separators.Replace(name) }

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

func hasAnyPrefix(path string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

func set(list string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		members[word] = true
	}
	return members
}

package known

import (
	"strings"
	"testing"
)

func TestCustoms(t *testing.T) {
	for name, test := range map[string]struct {
		holds   func(string) bool
		yes, no string
	}{
		"Yields":         {Yields, "Next nextJob Pop RecvMsg Accept", "Nextcloud Populate Read Peek"},
		"Pings":          {Pings, "Ping checkHealth IsReady sendHeartbeat", "Mapping shipping Ready"},
		"CreatesNothing": {CreatesNothing, "getUser Search EnsureBucket deleteAll ping newLogin UpdateNode", "CreateUser Getaway Checkout listen"},
		"Prefetched":     {Prefetched, "github.com/segmentio/kafka-go.Reader.FetchMessage", "github.com/segmentio/kafka-go.Conn.ReadMessage"},
		"AlsoPauses":     {AlsoPauses, "LogAndWait warnAndSleep", "LogWaitTime LogAndCount"},
		"Tries":          {Tries, "TryLock tryAcquireLease", "Try Lock TryLocker"},
		"StaysLocal":     {StaysLocal, "listen lockFile Stat", "op status dial"},
		"DoubtfulURL": {
			DoubtfulURL,
			"…/graphql …/b/uploads …/s?partNumber=… …/v1/convert/pdf …/users/delete http://localhost:8080/orders http://127.0.0.1/jobs",
			"…/orders …/converts https://graphql.example/orders …/orders?next=rpc …",
		},
	} {
		for word := range strings.FieldsSeq(test.yes) {
			if !test.holds(word) {
				t.Errorf("%s(%q) = false", name, word)
			}
		}
		for word := range strings.FieldsSeq(test.no) {
			if test.holds(word) {
				t.Errorf("%s(%q) = true", name, word)
			}
		}
	}
}

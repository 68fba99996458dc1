package known

import (
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/retry"
)

func TestCustoms(t *testing.T) {
	for name, test := range map[string]struct {
		holds   func(string) bool
		yes, no string
	}{
		"Yields":     {Yields, "Next nextJob Pop RecvMsg Accept", "Nextcloud Populate Read Peek"},
		"Pings":      {Pings, "Ping checkHealth IsReady sendHeartbeat", "Mapping shipping Ready"},
		"Prefetched": {Prefetched, "github.com/segmentio/kafka-go.Reader.FetchMessage", "github.com/segmentio/kafka-go.Conn.ReadMessage"},
		"AlsoPauses": {AlsoPauses, "LogAndWait warnAndSleep", "LogWaitTime LogAndCount"},
		"Tries":      {Tries, "TryLock tryAcquireLease", "Try Lock TryLocker"},
		"StaysLocal": {StaysLocal, "listen lockFile Stat", "op status dial"},
		"DoubtfulURL": {
			func(url string) bool { return DoubtfulURL(retry.URLOf(url)) },
			"…/graphql …/b/uploads …/s?partNumber=… http://localhost:8080/orders http://127.0.0.1/jobs",
			"…/orders …/convert …/users/delete https://graphql.example/orders …/orders?next=rpc …",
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

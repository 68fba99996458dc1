package inventory

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/retry"
)

func list(t *testing.T, patterns string) (listing jsonInventory) {
	t.Helper()
	stdout, stderr, exit := run("-format=json " + patterns)
	if err := json.Unmarshal([]byte(stdout), &listing); err != nil || exit != 0 {
		t.Fatalf("exit %d, %v\n%s", exit, err, stderr)
	}
	return listing
}

func TestDestinations(t *testing.T) {
	t.Chdir("../../testdata/inventory/outage")
	var got strings.Builder
	for _, d := range list(t, ". ./checkout ./httpx ./payments ./store").Destinations {
		fmt.Fprintf(&got, "%s %s, key %s: %s\n", d.Kind, d.Name, d.Key, d.Worst)
		for _, r := range d.Sites {
			chain := each(r.Chain, func(n jsonNested) string {
				if s := n.AttemptsSetting; s != nil {
					return fmt.Sprintf("%s %d (%s = %d)", n.Name, *n.Attempts, s.Name, s.Value)
				}
				return fmt.Sprintf("%s %d", n.Name, *n.Attempts)
			})
			fmt.Fprintf(&got, "\t%s, key %s: %s\n", r.Operation, r.Key, strings.Join(chain, " > "))
		}
	}
	const want = `host api.payments.example, key no: one call of Service.PlaceOrder can send POST /v1/charges 30 times with no key
	POST /v1/charges, key no: Service.PlaceOrder 5 > Client.Do 6 (maxRetries = 5)
host ledger.example, key yes: one call of Client.Book can send POST /entries 6 times with one key
	POST /entries, key yes: Client.Book 1 > Client.Do 6 (maxRetries = 5)
host status.example, key no: one call of Client.Do can send POST /now 6 times with no key
	POST /now, key no: Client.Do 6 (maxRetries = 5)
database database/sql, key n/a: one call of Record can try db.Exec 3 times
	db.Exec, key n/a: Record 3
unknown from package httpx, key unknown: one call of Client.Do can send HTTP request 6 times
	HTTP request, key unknown: Client.Do 6 (maxRetries = 5)
unknown behind checkout.Warehouse, key n/a: one call of Reserve can try w.Reserve 2 or more times
	w.Reserve, key n/a: Reserve 2
`
	if got.String() != want {
		t.Errorf("got\n%swant\n%s", &got, want)
	}
}

func TestSDKDestinations(t *testing.T) {
	t.Chdir("../../testdata/inventory/layers")
	got := map[string]string{}
	for _, d := range list(t, "./...").Destinations {
		got[d.Name] = d.Kind
	}
	for name, kind := range map[string]string{"openai-go": "sdk", "aws-sdk-go sqs": "sdk", "redis/go-redis": "database", "server:1": "host"} {
		if got[name] != kind {
			t.Errorf("no %s %s in %v", kind, name, got)
		}
	}
}

func TestHostOf(t *testing.T) {
	for url, want := range map[string]string{
		"https://me:secret@API.example:8443/a?key=secret": "api.example:8443",
		"https://api.example…":                            "api.example",
		"https://….s3.example/a":                          "….s3.example",
		"http://localhost:…/a":                            "localhost:…",
		"https://…/a":                                     "",
		"http://…:8080/a":                                 "",
		"…/a?next=https://other.example":                  "",
	} {
		if to, ok := hostOf(retry.URLOf(url)); ok != (want != "") || ok && to.name != want {
			t.Errorf("%s: got %q, %v; want %q", url, to.name, ok, want)
		}
	}
}

// Each setting of the package has the value 5, whatever attempts that makes.
func TestLimits(t *testing.T) {
	t.Chdir("../../testdata/inventory/outage")
	got := map[string]string{}
	for _, site := range list(t, "./limits").Sites {
		got[site.Function] = site.AttemptsStatus
		if s := site.AttemptsSetting; s != nil {
			got[site.Function] = fmt.Sprintf("%d attempts, %s = %d", *site.Attempts, s.Name, s.Value)
		}
	}
	want := map[string]string{
		"Range":     "5 attempts, Max = 5",
		"RangeMore": "6 attempts, Max = 5",
		"Below":     "5 attempts, Max = 5",
		"UpTo":      "6 attempts, Max = 5",
		"FromOne":   "5 attempts, Max = 5",
		"Mirrored":  "6 attempts, Max = 5",
		"After":     "6 attempts, Max = 5",
		"AfterLast": "5 attempts, Max = 5",
		"Before":    "6 attempts, Max = 5",
		"Doubled":   "known",
		"Skips":     "known",
		"TwoLimits": "known",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

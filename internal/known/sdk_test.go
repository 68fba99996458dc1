package known

import "testing"

func TestSDKOf(t *testing.T) {
	for path, want := range map[string]string{
		"github.com/openai/openai-go/v3/option":        "openai-go",
		"github.com/aws/aws-sdk-go/service/s3":         "aws-sdk-go",
		"github.com/aws/aws-sdk-go-v2/service/s3":      "aws-sdk-go-v2",
		"github.com/go-redis/redis/v8":                 "go-redis",
		"github.com/go-redis/redis/v7":                 "",
		"github.com/stripe/stripe-go/v84/charge":       "stripe-go",
		"github.com/stripe/stripe-go/charge":           "",
		"github.com/openai/openai-gopher":              "",
		"google.golang.org/api/vision/v1":              "google-api-go-client",
		"github.com/elastic/go-elasticsearch/v9/esapi": "go-elasticsearch",
	} {
		var got string
		if sdk := SDKOf(path); sdk != nil {
			got = sdk.Name
		}
		if got != want {
			t.Errorf("%s is part of %q, want %q", path, got, want)
		}
	}
}

func TestStatusesOfAHundred(t *testing.T) {
	sdk := SDK{Statuses: []int{429, any5xx}}
	for status, want := range map[int]bool{0: false, 400: false, 429: true, 500: true, 529: true} {
		if got := sdk.Repeats(status); got != want {
			t.Errorf("repeats %d: %t, want %t", status, got, want)
		}
	}
}

func TestOptions(t *testing.T) {
	const redis, gitlab, aws = "github.com/redis/go-redis/v9", "gitlab.com/gitlab-org/api/client-go", "github.com/aws/aws-sdk-go/aws"
	const keeps = -1
	for _, test := range []struct {
		path, name string
		n, want    int
	}{
		{redis, "Options.MaxRetries", 5, 6},
		{redis, "Options.MaxRetries", 0, keeps},
		{redis, "Options.MaxRetries", -1, 1},
		{redis, "ClusterOptions.MaxRetries", 5, 0},
		{gitlab, "WithoutRetries", 1, 1},
		{aws, "Config.MaxRetries", 0, 1},
		{aws, "Config.MaxRetries", -1, keeps},
	} {
		option, ok := SDKOf(test.path).Option(test.path + "." + test.name)
		got, kept := option.Attempts(test.n)
		if kept {
			got = keeps
		}
		if !ok || got != test.want {
			t.Errorf("%s of %d: %d attempts, want %d", test.name, test.n, got, test.want)
		}
	}
}

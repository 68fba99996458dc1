package known

// sdks has the rows that docs/libraries.md lists. Of two with one path, the later
// major version comes first.
var sdks = []SDK{
	stainless("openai-go", "github.com/openai/openai-go"),
	stainless("anthropic-sdk-go", "github.com/anthropics/anthropic-sdk-go"),
	goRedis("github.com/redis/go-redis", 9),
	goRedis("github.com/go-redis/redis", 8),
	sarama("github.com/IBM/sarama"),
	sarama("github.com/Shopify/sarama"),
	elastic("github.com/elastic/go-elasticsearch"),
	elastic("github.com/elastic/elastic-transport-go"),
	stripe(84, 409, any5xx),
	stripe(74, 409, 503),
	{
		Name: "aws-sdk-go", Path: "github.com/aws/aws-sdk-go", Calls: []string{"service/"}, Except: []string{".WaitUntil"},
		Attempts: 4, Services: map[string]int{"dynamodb": 11}, Network: true, Statuses: []int{429, 500, 502, 503, 504}, Obeys: true,
		Options: []Option{{"MaxRetries", RetriesOrLess}, {"WithMaxRetries", RetriesOrLess}, {"Retryer", Unknowable}, {"WithRetryer", Unknowable}},
		Off:     "aws.Config.MaxRetries: aws.Int(0)",
	},
	{
		Name: "aws-sdk-go-v2", Path: "github.com/aws/aws-sdk-go-v2", Calls: []string{"service/"}, Except: []string{"Waiter.", "PresignClient."},
		Attempts: 3, Network: true, Statuses: []int{429, 500, 502, 503, 504},
		Options: []Option{
			{"RetryMaxAttempts", AttemptsOrZero}, {"WithRetryMaxAttempts", AttemptsOrZero}, {"Retryer", Unknowable}, {"WithRetryer", Unknowable},
		},
		Off: "config.WithRetryMaxAttempts(1)",
	},
	{
		Name: "azure-sdk-for-go", Path: "github.com/Azure/azure-sdk-for-go/sdk", Except: []string{"messaging/", "azidentity.", "PollUntilDone"},
		Attempts: 4, Network: true, Statuses: []int{408, 429, 500, 502, 503, 504}, Obeys: true,
		Options: []Option{{"RetryOptions.MaxRetries", RetriesOrZero}, {"RetryOptions.StatusCodes", Unknowable}, {"RetryOptions.ShouldRetry", Unknowable}},
		Off:     "policy.RetryOptions.MaxRetries: -1",
	},
	{
		// A write is retried only with a precondition, which its call does not show.
		Name: "cloud storage", Path: "cloud.google.com/go/storage",
		Calls:   []string{"ObjectHandle.Attrs", "ObjectHandle.NewReader", "ObjectHandle.NewRangeReader", "BucketHandle.Attrs", "ObjectIterator.Next"},
		Network: true, Statuses: []int{408, 429, any5xx},
		Options: []Option{
			{"WithMaxAttempts", AttemptsOrZero}, {"WithPolicy", Unknowable}, {"WithErrorFunc", Unknowable}, {"WithErrorFuncWithContext", Unknowable},
		},
		Off: "storage.WithPolicy(storage.RetryNever)",
	},
	{
		// It retries only an answer with Retry-After, which the API server gives with 429.
		Name: "client-go", Path: "k8s.io/client-go", Calls: []string{"kubernetes/typed/", "dynamic.", "gentype.", "rest.Request."},
		Attempts: 11, Statuses: []int{429}, Predicates: map[string]int{"IsTooManyRequests": 429}, Obeys: true,
		Options: []Option{{"Request.MaxRetries", Retries}},
		Off:     "Request.MaxRetries(0)",
	},
	{
		Name: "mongo-driver", Path: "go.mongodb.org/mongo-driver", Calls: []string{"mongo.Collection."}, Except: []string{"UpdateMany", "DeleteMany", "Drop"},
		Attempts: 2, Network: true,
		Options: []Option{{"SetRetryReads", Unknowable}, {"SetRetryWrites", Unknowable}, {"ClientOptions.SetTimeout", Unknowable}},
		Off:     "SetRetryReads(false) and SetRetryWrites(false)",
	},
	{
		Name: "minio-go", Path: "github.com/minio/minio-go", Since: 7, Calls: []string{"Client.", "Core."}, Except: []string{"Presign"},
		Attempts: 10, Network: true, Statuses: []int{408, 429, 499, 500, 502, 503, 504, 520},
		Options: []Option{{"Options.MaxRetries", AttemptsOrZero}, {"MaxRetry", AttemptsOrZero}},
		Off:     "minio.Options.MaxRetries: 1",
	},
	{
		Name: "gitlab client-go", Path: "gitlab.com/gitlab-org/api/client-go",
		Attempts: 6, Statuses: []int{429, 500, 502, 503, 504}, Obeys: true,
		Options: []Option{{"WithCustomRetryMax", Retries}, {"WithoutRetries", Disables}, {"WithCustomRetry", Unknowable}, {"WithRequestRetry", Unknowable}},
		Off:     "gitlab.WithoutRetries()",
	},
	{
		// It also waits out every 429, so that its caller sees none.
		Name: "discordgo", Path: "github.com/bwmarrin/discordgo", Calls: []string{"Session."}, Except: []string{"Session.Open"},
		Attempts: 4, Statuses: []int{502},
		Options: []Option{{"MaxRestRetries", Retries}, {"WithRestRetries", Retries}},
		Off:     "Session.MaxRestRetries = 0",
	},

	// These make one attempt unless an option says otherwise.
	{Name: "genai", Path: "google.golang.org/genai", Attempts: 1, Options: []Option{{"HTTPOptions.RetryOptions", Unknowable}}},
	{Name: "go-github", Path: "github.com/google/go-github", Attempts: 1},
	{
		Name: "google-api-go-client", Path: "google.golang.org/api", Attempts: 1,
		Options: []Option{{"Media", Unknowable}, {"ResumableMedia", Unknowable}, {"WithRetry", Unknowable}},
	},
	{
		Name: "grpc", Path: "google.golang.org/grpc", Attempts: 1,
		Options: []Option{{"WithDefaultServiceConfig", Unknowable}, {"WithUnaryInterceptor", Unknowable}, {"WithChainUnaryInterceptor", Unknowable}},
	},
}

// stainless describes the SDKs that come from the generator of that name.
func stainless(name, path string) SDK {
	return SDK{
		Name: name, Path: path,
		Attempts: 3, Network: true, Statuses: []int{408, 409, 429, any5xx}, Obeys: true,
		Options: []Option{{"WithMaxRetries", Retries}},
		Off:     "option.WithMaxRetries(0)",
	}
}

func goRedis(path string, since int) SDK {
	return SDK{
		Name: "go-redis", Path: path, Since: since, Except: []string{"PubSub.", "Subscribe", ".Watch"},
		Attempts: 4, Network: true,
		Options: []Option{{"ClusterOptions.MaxRetries", Unknowable}, {"MaxRedirects", Unknowable}, {"MaxRetries", RetriesOrZero}},
		Off:     "redis.Options.MaxRetries: -1",
	}
}

func sarama(path string) SDK {
	return SDK{
		Name: "sarama", Path: path, Calls: []string{"SyncProducer.SendMessage"},
		Attempts: 4, Network: true,
		Options: []Option{{"Config.Producer.Retry.Max", Retries}},
		Off:     "Config.Producer.Retry.Max = 0",
	}
}

func elastic(path string) SDK {
	return SDK{
		Name: "go-elasticsearch", Path: path, Since: 8, Except: []string{"esutil."},
		Attempts: 4, Network: true, Statuses: []int{502, 503, 504},
		Options: []Option{
			{"Config.MaxRetries", RetriesOrZero}, {"Config.DisableRetry", Disables}, {"Config.RetryOnStatus", Unknowable}, {"Config.RetryOnError", Unknowable},
		},
		Off: "Config.DisableRetry",
	}
}

func stripe(since int, statuses ...int) SDK {
	return SDK{
		Name: "stripe-go", Path: "github.com/stripe/stripe-go", Since: since,
		Attempts: 3, Network: true, Statuses: statuses,
		Options: []Option{{"MaxNetworkRetries", Retries}, {"SetMaxNetworkRetries", Retries}},
		Off:     "BackendConfig.MaxNetworkRetries: stripe.Int64(0)",
	}
}

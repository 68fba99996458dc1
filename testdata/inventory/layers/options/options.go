package options

import (
	"context"

	"example.com/platform/retry"
	"github.com/IBM/sarama"
	"github.com/aws/aws-sdk-go/aws"
	"github.com/aws/aws-sdk-go/service/sqs"
	"github.com/openai/openai-go/v3"
	"github.com/redis/go-redis/v9"
)

var (
	ai     = openai.NewClient(openai.WithMaxRetries(5))
	cache  = redis.NewClient(&redis.Options{MaxRetries: 0})
	Amazon = aws.Config{MaxRetries: aws.Int(1)}
)

func Kafka() *sarama.Config {
	c := sarama.NewConfig()
	c.Metadata.Retry.Max = 1
	c.Producer.Retry.Max = 9
	return c
}

// total: 30
func AskOften(ctx context.Context) error {
	return retry.Do(func() error { return ai.Ask(ctx) })
}

// total: 20
func PingByDefault(ctx context.Context) error {
	return retry.Do(func() error { return cache.Ping(ctx) })
}

// total: 10
func QueueTwice(c *sqs.Client) error {
	return retry.Do(func() error { return c.Put() })
}

// total: 50
func Produce(p sarama.SyncProducer) error {
	return retry.Do(func() error { return p.SendMessage("hello") })
}

package defaults

import (
	"context"
	"net"

	"example.com/platform/retry"
	"github.com/aws/aws-sdk-go/service/dynamodb"
	"github.com/aws/aws-sdk-go/service/sqs"
	"github.com/openai/openai-go/v3"
	"k8s.io/client-go/dynamic"
)

// total: 5
func Dial() error {
	return retry.Do(func() error { return dial() })
}

func dial() error {
	_, err := net.Dial("tcp", "server:1")
	return err
}

// total: 15
func Ask(ctx context.Context, c *openai.Client) error {
	return retry.Do(func() error { return c.Ask(ctx) })
}

// total: 5
func AskOnce(ctx context.Context, c *openai.Client) error {
	return retry.Do(func() error { return c.Ask(ctx, openai.WithMaxRetries(0)) })
}

// total: unknown
func AskAsTold(ctx context.Context, c *openai.Client, n int) error {
	return retry.Do(func() error { return c.Ask(ctx, openai.WithMaxRetries(n)) })
}

// total: 6
func AskWhileDown(ctx context.Context, c *openai.Client) (err error) {
	for range 2 {
		err = c.Ask(ctx)
		if e, ok := err.(*openai.Error); !ok || e.StatusCode != 503 {
			break
		}
	}
	return err
}

// total: 2
func AskWhileMissing(ctx context.Context, c *openai.Client) (err error) {
	for range 2 {
		err = c.Ask(ctx)
		if e, ok := err.(*openai.Error); !ok || e.StatusCode != 404 {
			break
		}
	}
	return err
}

// total: 20
func Queue(c *sqs.Client) error {
	return retry.Do(func() error { return c.Put() })
}

// total: 55
func Store(c *dynamodb.Client) error {
	return retry.Do(func() error { return c.Put() })
}

// total: unknown
func Read(ctx context.Context, c *dynamic.Client) error {
	return retry.Do(func() error { return c.Get(ctx) })
}

// total: 22
func ReadWhileLimited(ctx context.Context, c *dynamic.Client) (err error) {
	for range 2 {
		err = c.Get(ctx)
		if err == nil || !dynamic.IsTooManyRequests(err) {
			break
		}
	}
	return err
}

type Mailer interface{ Mail(context.Context) error }

// total: unknown
func Mail(ctx context.Context, m Mailer) error {
	return retry.Do(func() error { return m.Mail(ctx) })
}

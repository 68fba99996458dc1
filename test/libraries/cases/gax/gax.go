// Package gax holds cases for github.com/googleapis/gax-go/v2.
package gax

import (
	"context"
	"database/sql"
	"time"

	"github.com/googleapis/gax-go/v2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
)

func on(listed ...codes.Code) gax.CallOption {
	return gax.WithRetry(func() gax.Retryer { return gax.OnCodes(listed, gax.Backoff{}) })
}

// Check ends with its caller's context.
func Check(ctx context.Context, conn *grpc.ClientConn) error {
	return gax.Invoke(ctx, func(ctx context.Context, _ gax.CallSettings) error {
		return conn.Invoke(ctx, "/health/Check", nil, nil)
	}, on(codes.Unavailable))
}

// CheckForEver has a context that never ends.
//
// want: unboundedretry
func CheckForEver(conn *grpc.ClientConn) error {
	return gax.Invoke(context.Background(), func(ctx context.Context, _ gax.CallSettings) error {
		return conn.Invoke(ctx, "/health/Check", nil, nil)
	}, on(codes.Unavailable))
}

// CheckForAMinute sets a timeout.
func CheckForAMinute(conn *grpc.ClientConn) error {
	return gax.Invoke(context.Background(), func(ctx context.Context, _ gax.CallSettings) error {
		return conn.Invoke(ctx, "/health/Check", nil, nil)
	}, on(codes.Unavailable), gax.WithTimeout(time.Minute))
}

// CheckOnce asks for no retries.
func CheckOnce(conn *grpc.ClientConn) error {
	return gax.Invoke(context.Background(), func(ctx context.Context, _ gax.CallSettings) error {
		return conn.Invoke(ctx, "/health/Check", nil, nil)
	})
}

// CheckDespiteDenial retries a refusal.
//
// want: permanentretry
func CheckDespiteDenial(ctx context.Context, conn *grpc.ClientConn) error {
	return gax.Invoke(ctx, func(ctx context.Context, _ gax.CallSettings) error {
		return conn.Invoke(ctx, "/health/Check", nil, nil)
	}, on(codes.Unavailable, codes.PermissionDenied))
}

// Ping writes the loop itself.
func Ping(ctx context.Context, db *sql.DB) error {
	var b gax.Backoff
	for db.PingContext(ctx) != nil {
		if err := gax.Sleep(ctx, b.Pause()); err != nil {
			return err
		}
	}
	return nil
}

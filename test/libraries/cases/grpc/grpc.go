// Package grpc holds cases for gRPC's status codes and for the retry
// interceptors of github.com/grpc-ecosystem/go-grpc-middleware.
package grpc

import (
	"context"
	"time"

	v1 "github.com/grpc-ecosystem/go-grpc-middleware/retry"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/retry"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Defaults sets only a count.
func Defaults() grpc.DialOption {
	return grpc.WithUnaryInterceptor(retry.UnaryClientInterceptor(retry.WithMax(5)))
}

// InStep doubles its wait.
//
// want: nojitter
func InStep() grpc.DialOption {
	return grpc.WithUnaryInterceptor(retry.UnaryClientInterceptor(
		retry.WithMax(5),
		retry.WithBackoff(retry.BackoffExponential(100*time.Millisecond)),
	))
}

// InStepV1 doubles its wait too.
//
// want: nojitter
func InStepV1() grpc.DialOption {
	return grpc.WithStreamInterceptor(v1.StreamClientInterceptor(
		v1.WithMax(5),
		v1.WithBackoff(v1.BackoffExponential(100*time.Millisecond)),
	))
}

// Spread adds jitter.
func Spread() grpc.DialOption {
	return grpc.WithUnaryInterceptor(retry.UnaryClientInterceptor(
		retry.WithMax(5),
		retry.WithBackoff(retry.BackoffExponentialWithJitter(100*time.Millisecond, 0.2)),
	))
}

// Off has no count, and so never retries.
func Off() grpc.DialOption {
	return grpc.WithUnaryInterceptor(retry.UnaryClientInterceptor(retry.WithBackoff(retry.BackoffLinear(0))))
}

// Stubborn retries a malformed request.
//
// want: permanentretry
func Stubborn() grpc.DialOption {
	return grpc.WithUnaryInterceptor(retry.UnaryClientInterceptor(
		retry.WithMax(5),
		retry.WithCodes(codes.Unavailable, codes.InvalidArgument),
	))
}

// Check retries while the server is away.
func Check(ctx context.Context, conn *grpc.ClientConn) (err error) {
	for range 5 {
		if err = conn.Invoke(ctx, "/health/Check", nil, nil); status.Code(err) != codes.Unavailable {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// CheckUnauthenticated retries with the same credentials.
//
// want: permanentretry
func CheckUnauthenticated(ctx context.Context, conn *grpc.ClientConn) (err error) {
	for range 5 {
		err = conn.Invoke(ctx, "/health/Check", nil, nil)
		switch s, _ := status.FromError(err); s.Code() {
		case codes.Unavailable, codes.Unauthenticated:
			time.Sleep(time.Second)
		default:
			return err
		}
	}
	return err
}

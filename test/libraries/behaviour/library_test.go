//go:build !model

package behaviour

// This file holds what has to be written differently for the real libraries;
// model_test.go has its counterparts.

import (
	"context"

	"github.com/go-resty/resty/v2"
	"google.golang.org/api/googleapi"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

type (
	code      = codes.Code
	httpError = googleapi.Error
)

var (
	errConflict = apierrors.NewConflict(schema.GroupResource{}, "", errDown)
	statusError = status.Error
)

func intercept(i grpc.UnaryClientInterceptor, op func() error) {
	i(background, "", nil, nil, nil, func(context.Context, string, any, any, *grpc.ClientConn, ...grpc.CallOption) error {
		return op()
	})
}

func interceptStream(i grpc.StreamClientInterceptor, op func() error) {
	i(background, &grpc.StreamDesc{}, nil, "", func(context.Context, *grpc.StreamDesc, *grpc.ClientConn, string, ...grpc.CallOption) (grpc.ClientStream, error) {
		return nil, op()
	})
}

func quiet(c *resty.Client) *resty.Client { return c.SetLogger(silence{}) }

type silence struct{}

func (silence) Errorf(string, ...any) {}
func (silence) Warnf(string, ...any)  {}
func (silence) Debugf(string, ...any) {}

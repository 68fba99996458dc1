//go:build model

package behaviour

import (
	"github.com/retrylint/retrylint/internal/known/models/googleapi"
	"github.com/retrylint/retrylint/internal/known/models/grpc"
	codes "github.com/retrylint/retrylint/internal/known/models/grpccodes"
	grpcretry "github.com/retrylint/retrylint/internal/known/models/grpcretry"
	status "github.com/retrylint/retrylint/internal/known/models/grpcstatus"
	apierrors "github.com/retrylint/retrylint/internal/known/models/k8serrors"
)

type (
	code      = codes.Code
	httpError = googleapi.Error
)

var (
	errConflict     = apierrors.ErrConflict
	statusError     = status.Error
	interceptStream = intercept
)

func intercept(i *grpcretry.Interceptor, op func() error) {
	i.Call(background, &grpc.ClientConn{Answer: op})
}

func quiet[Client any](c Client) Client { return c }

//go:build model

package behaviour

import (
	"github.com/retrylint/retrylint/internal/known/models/googleapi"
	"github.com/retrylint/retrylint/internal/known/models/grpc"
	codes "github.com/retrylint/retrylint/internal/known/models/grpccodes"
	grpcretry "github.com/retrylint/retrylint/internal/known/models/grpcretry"
	status "github.com/retrylint/retrylint/internal/known/models/grpcstatus"
	apierrors "github.com/retrylint/retrylint/internal/known/models/k8serrors"
	"github.com/retrylint/retrylint/internal/known/models/resty"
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

func quiet(c *resty.Client) *resty.Client { return c }

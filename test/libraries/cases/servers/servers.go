// Package servers holds cases for answering 429 with gin, echo and httprate.
package servers

import (
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/go-chi/httprate"
	"github.com/labstack/echo/v4"
)

// Limited refuses in its own words, after httprate has set Retry-After.
func Limited() httprate.Option {
	return httprate.WithLimitHandler(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "slow down", http.StatusTooManyRequests)
	})
}

// GinAbort gives no advice.
//
// want: bare429
func GinAbort(c *gin.Context) { c.AbortWithStatus(http.StatusTooManyRequests) }

// GinJSON gives none either.
//
// want: bare429
func GinJSON(c *gin.Context) { c.JSON(http.StatusTooManyRequests, gin.H{"error": "slow down"}) }

// GinAdvised sets the header through gin.
func GinAdvised(c *gin.Context) {
	c.Header("Retry-After", "1")
	c.AbortWithStatusJSON(http.StatusTooManyRequests, gin.H{"error": "slow down"})
}

// GinWriter sets it on the writer.
func GinWriter(c *gin.Context) {
	c.Writer.Header().Set("Retry-After", "1")
	c.AbortWithStatus(http.StatusTooManyRequests)
}

// GinStatus gives no advice.
//
// want: bare429
func GinStatus(c *gin.Context) {
	c.Status(http.StatusTooManyRequests)
	c.Abort()
}

// GinStatusFirst sets the header in time, since gin writes the status last.
func GinStatusFirst(c *gin.Context) {
	c.Status(http.StatusTooManyRequests)
	c.Header("Retry-After", "1")
	c.Abort()
}

// EchoString gives no advice.
//
// want: bare429
func EchoString(c echo.Context) error { return c.String(http.StatusTooManyRequests, "slow down") }

// EchoAdvised sets the header.
func EchoAdvised(c echo.Context) error {
	c.Response().Header().Set(echo.HeaderRetryAfter, "1")
	return c.NoContent(http.StatusTooManyRequests)
}

package a

import (
	"math/rand"
	"net"
	"os"
	"time"
)

func ping() error {
	conn, err := net.Dial("tcp", "db:5432")
	if err != nil {
		return err
	}
	conn.Close()
	return nil
}

func xor() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(2^n) * time.Second) // want `is XOR and not a power.*; use a shift`
	}
	return err
}

func xorOnLocal() (err error) {
	for n := range 5 {
		if err = os.Remove("lock"); err == nil {
			break
		}
		time.Sleep(time.Duration(2^n) * time.Second) // want `XOR`
	}
	return err
}

func xorInHelper() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(curve(n))
	}
	return err
}

func curve(n int) time.Duration { return time.Duration(2^n) * time.Second } // want `XOR.*\(for the retry at a/a.go:\d+\)`

func countIsNoCap() (err error) {
	for n := range 100 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second << n) // want `^the wait has no cap, and there are enough attempts for it to grow to years; cap the wait$`
	}
	return err
}

func capAfterShift() (err error) {
	for n := range 100 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(min(time.Second<<n, time.Minute)) // want `^the wait overflows before it is capped, and is negative after attempt 35; cap the exponent`
	}
	return err
}

// The shift turns negative, and the unit then wraps it round to zero.
func unitAfterShift() {
	for n := 0; ping() != nil; n++ {
		seconds := min(1<<n, 10)
		time.Sleep(time.Duration(seconds)*time.Second + time.Duration(rand.Int63n(int64(time.Second)))) // want `^the wait overflows before it is capped, and is at most 1s after attempt 64;`
	}
}

func noCap() (err error) {
	for d := time.Second; ; d *= 2 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(d) // want `waits 1s, 2s, 4s, 8s, … with no cap, count or deadline`
	}
	return err
}

func setBack() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		d := time.Second
		time.Sleep(d) // want `set back in each round`
		d *= 2
	}
	return err
}

func fromZero() (err error) {
	var d time.Duration
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(d) // want `starts at zero`
		d *= 2
	}
	return err
}

func emptyRange() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second + time.Duration(rand.Intn(n*1000))*time.Millisecond) // want `makes rand panic`
	}
	return err
}

func twoUnits() (err error) {
	pause := 2 * time.Second
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(pause * time.Second) // want `both have a unit, so the wait is 63 years`
	}
	return err
}

func truncated() (err error) {
	for range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second + time.Duration(rand.Float64())*time.Second) // want `truncates to a constant`
	}
	return err
}

func truncatedExponential() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second<<n + time.Duration(rand.Float64())*time.Second)
	}
	return err
}

func overflowOutOfReach() (err error) {
	for n := range 30 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(min(time.Second<<n, time.Minute))
	}
	return err
}

func countBySetting(most int) (err error) {
	for n := range most {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(min(time.Second<<n, time.Minute)) // want `overflows before it is capped`
	}
	return err
}

func cappedExponent() (err error) {
	for n := range 100 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second << min(n, 6))
	}
	return err
}

func stopsAtCap() (err error) {
	for d := time.Second; ; d = min(2*d, time.Minute) {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(d)
	}
	return err
}

func plainFactor(base time.Duration) (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(base * time.Duration(n+1))
	}
	return err
}

func overflowOnLocal() (err error) {
	for n := range 100 {
		if err = os.Remove("lock"); err == nil {
			break
		}
		time.Sleep(min(time.Second<<n, time.Minute))
	}
	return err
}

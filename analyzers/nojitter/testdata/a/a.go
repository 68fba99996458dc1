package a

import (
	"log"
	"math/rand"
	"net"
	"os"
	"time"

	"example.com/kit"
)

func ping() error {
	conn, err := net.Dial("tcp", "db:5432")
	if err != nil {
		return err
	}
	conn.Close()
	return nil
}

func firstAttemptInHeader() {
	delay := time.Second
	for err, n := ping(), 1; err != nil && n < 5; err, n = ping(), n+1 {
		time.Sleep(delay) // want `^waits 1s, 2s, 4s, 8s with no jitter`
		delay *= 2
	}
}

func shift() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second << n) // want `^waits 1s, 2s, 4s, 8s with no jitter, so clients that fail together return together; add a random part$`
	}
	return err
}

func doubling() (err error) {
	d := 100 * time.Millisecond
	for range 8 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(d) // want `waits 100ms, 200ms, 400ms, 800ms, … with no jitter`
		d *= 2
	}
	return err
}

func unknownBase(base time.Duration) (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(base << n) // want `waits exponentially longer with no jitter`
	}
	return err
}

func table() (err error) {
	for _, d := range []time.Duration{time.Second, 3 * time.Second, 9 * time.Second, 27 * time.Second} {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(d) // want `waits 1s, 3s, 9s with`
	}
	return err
}

func inHelper() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		kit.Backoff(n) // want `return together \(the wait is at kit/kit.go:\d+\); add`
	}
	return err
}

func toldToHelper() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		kit.Pause(time.Second << n) // want `return together; add`
	}
	return err
}

func truncated() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second<<n + time.Duration(rand.Float64())*time.Second) // want `jitter that truncates to a constant.*; scale the random number`
	}
	return err
}

func drawnAndUnused() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		log.Print(rand.Intn(1000))
		time.Sleep(time.Second << n) // want `no jitter`
	}
	return err
}

func helpersFault() error { return kit.Insist(ping) }

func fullJitter() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(rand.Int63n(int64(time.Second << n))))
	}
	return err
}

func secondSleep() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second << n)
		time.Sleep(time.Duration(rand.Intn(500)) * time.Millisecond)
	}
	return err
}

func clock() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Second<<n + time.Duration(time.Now().UnixNano()%1e9))
	}
	return err
}

func quadratic() (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(time.Duration(n*n) * time.Second)
	}
	return err
}

func callersPolicy(policy func(int) time.Duration) (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		time.Sleep(policy(n))
	}
	return err
}

func local() (err error) {
	for n := range 5 {
		if err = os.Remove("lock"); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

// The finding stands at the sleep, and not at what merely may block.
func besideAnEvent(online <-chan struct{}) (err error) {
	for n := range 5 {
		if err = ping(); err == nil {
			break
		}
		<-online
		time.Sleep(time.Second << n) // want `^waits`
	}
	return err
}

// The ticker runs on during the backoff, and adds nothing to it.
func ticking(addr string) {
	ticker := time.NewTicker(time.Second)
	for attempt := range 4 {
		<-ticker.C
		if _, err := net.Dial("tcp", addr); err == nil {
			return
		}
		time.Sleep(2 * time.Second << attempt) // want `waits 2s, 4s, 8s with no jitter`
	}
}

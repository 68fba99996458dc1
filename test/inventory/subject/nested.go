package subject

import (
	"time"

	avast4 "github.com/avast/retry-go/v4"

	"github.com/retrylint/retrylint/test/inventory/subject/again"
)

func OverLoop() error {
	for range 3 {
		if SleepsAfterLast() == nil {
			return nil
		}
		time.Sleep(time.Minute)
	}
	return errGaveUp
}

func OverLibrary() error {
	for range 2 {
		if Eapache() == nil {
			return nil
		}
		time.Sleep(10 * time.Second)
	}
	return errGaveUp
}

func LibraryOverLoop() error {
	return avast4.Do(SleepsFirst, avast4.Attempts(3), avast4.Delay(5*time.Second), avast4.DelayType(avast4.FixedDelay))
}

func ThreeDeep() error {
	return again.Do(2, time.Hour, OverLoop)
}

package kit

func Insist(call func() error) (err error) {
	for range 5 { // want `^retries the callback call after an error with no wait`
		if err = call(); err == nil {
			break
		}
	}
	return err
}

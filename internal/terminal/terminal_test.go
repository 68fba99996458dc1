package terminal

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var short, long strings.Builder
		p := startProgress(&short)
		time.Sleep(patience / 2)
		p.Stop()
		if short.Len() > 0 {
			t.Errorf("a short run shows %q", &short)
		}

		p = startProgress(&long)
		time.Sleep(patience + refresh/2)
		p.Set(3, 40)
		time.Sleep(refresh)
		p.Stop()
		want := clearLine + "retrylint: listing packages" + clearLine + "retrylint: 3 of 40 packages" + clearLine
		if long.String() != want {
			t.Errorf("a long run shows %q, want %q", &long, want)
		}

		var piped strings.Builder
		p = NewProgress(&piped)
		time.Sleep(10 * patience)
		p.Stop()
		if piped.Len() > 0 {
			t.Errorf("a piped run shows %q", &piped)
		}
	})
}

func TestColored(t *testing.T) {
	device, err := os.Open("/dev/ptmx")
	if err != nil || runtime.GOOS != "linux" {
		t.Skipf("needs a pseudo-terminal of Linux (%v)", err)
	}
	defer device.Close()
	file, err := os.Open(os.DevNull) // a character device, but no terminal
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()

	for _, test := range []struct {
		w             *os.File
		term, noColor string
		want          bool
	}{
		{device, "xterm", "", true},
		{device, "xterm", "1", false},
		{device, "dumb", "", false},
		{file, "xterm", "", false},
	} {
		t.Setenv("TERM", test.term)
		t.Setenv("NO_COLOR", test.noColor)
		if got := Colored(test.w); got != test.want {
			t.Errorf("Colored(%s) with TERM=%s NO_COLOR=%s is %t", test.w.Name(), test.term, test.noColor, got)
		}
	}
}

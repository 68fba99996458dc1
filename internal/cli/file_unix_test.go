//go:build unix

package cli

import (
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
)

func TestReplaceFileKeepsOwnerAndHardLinks(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "a.go"), filepath.Join(dir, "b.go")
	write(t, path, "old and longer", 0o644)
	if err := os.Link(path, link); err != nil {
		t.Fatal(err)
	}
	owner := os.Getuid()
	if owner == 0 { // only root can give a file away
		owner = 1234
		if err := os.Chown(path, owner, owner); err != nil {
			t.Fatal(err)
		}
	}
	if err := replaceFile(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	if got := read(t, link); got != "new" {
		t.Errorf("the link has content %q", got)
	}
	var info syscall.Stat_t
	if err := syscall.Stat(path, &info); err != nil || int(info.Uid) != owner {
		t.Errorf("the owner is %d, want %d (%v)", info.Uid, owner, err)
	}
}

func TestSignalWaitsForTheWrite(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		arrived := make(chan os.Signal, 1)
		signal.Notify(arrived, sig)
		err := uninterrupted(func() error {
			if err := syscall.Kill(os.Getpid(), sig); err != nil {
				return err
			}
			<-arrived
			return nil
		})
		signal.Stop(arrived)
		if err != errInterrupted {
			t.Errorf("%v: got error %v", sig, err)
		}
	}
}

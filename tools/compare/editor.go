//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// probe is a file with a finding, whose message tells the versions of the file apart.
const probe = `package %s

import (
	probenet "net"
	probetime "time"
)

func CompareProbe() (err error) {
	for attempt := 0; attempt < 5; attempt++ {
		if _, err = probenet.Dial("tcp", "db:1"); err == nil {
			break
		}
		probetime.Sleep(%d * probetime.Second << uint(attempt))
	}
	return err
}
`

// editor measures the time from opening a file in the leaf, and from editing it,
// until gopls shows its finding.
func (b *bench) editor(gopls string) measurement {
	return func(ctx context.Context, report func(state, cost)) error {
		path := filepath.Join(b.leaf.pkg.Dir, "compareprobe.go")
		version := 1
		text := func() string { return fmt.Sprintf(probe, b.leaf.pkg.Name, version) }
		if err := os.WriteFile(path, []byte(text()), 0o666); err != nil {
			return err
		}
		defer os.Remove(path)

		ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
		defer cancel()
		cmd := b.prepare(ctx, []string{gopls, "serve"})
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
			return err
		}
		defer cmd.Wait()
		defer cancel()
		server := connection{in, textproto.NewReader(bufio.NewReader(out))}

		untilFinding := func(method string, params object) (cost, error) {
			start := time.Now()
			err := server.exchange(object{"method": method, "params": params}, fmt.Sprintf("waits %ds, %ds", version, 2*version))
			return cost{wall: time.Since(start)}, err
		}
		initialize := object{"id": 1, "method": "initialize", "params": object{"rootUri": uriOf(b.dir), "capabilities": object{}}}
		if err := server.exchange(initialize, `"capabilities"`); err != nil {
			return err
		}
		if err := server.send(object{"method": "initialized", "params": object{}}); err != nil {
			return err
		}
		c, err := untilFinding("textDocument/didOpen", object{
			"textDocument": object{"uri": uriOf(path), "languageId": "go", "version": version, "text": text()},
		})
		if err != nil {
			return err
		}
		report(first, c)

		c, err = medianOfThree(func() (cost, error) {
			version++
			return untilFinding("textDocument/didChange", object{
				"textDocument":   object{"uri": uriOf(path), "version": version},
				"contentChanges": []object{{"text": text()}},
			})
		})
		if err == nil {
			report(leafEdit, c)
		}
		return err
	}
}

func uriOf(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

// An object is JSON.
type object map[string]any

// A connection speaks just enough of the language server protocol.
type connection struct {
	in  io.Writer
	out *textproto.Reader
}

func (c connection) send(message object) error {
	message["jsonrpc"] = "2.0"
	data, err := json.Marshal(message)
	if err == nil {
		_, err = fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(data), data)
	}
	return err
}

// exchange sends a message, and reads until one comes that holds the awaited text.
func (c connection) exchange(message object, awaited string) error {
	if err := c.send(message); err != nil {
		return err
	}
	for {
		header, err := c.out.ReadMIMEHeader()
		if err != nil {
			return fmt.Errorf("waiting for %q: %w", awaited, err)
		}
		size, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
		if err != nil {
			return err
		}
		var body strings.Builder
		if _, err := io.CopyN(&body, c.out.R, size); err != nil {
			return err
		}
		if strings.Contains(body.String(), awaited) {
			return nil
		}
	}
}

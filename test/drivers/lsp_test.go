package drivers

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// An editor is as much of an LSP client as the tests need. The files that it
// edits are ASCII, so a character is a byte.
type editor struct {
	t       *testing.T
	dir     string
	in      io.Writer
	out     *textproto.Reader
	lastID  int
	buffers map[string]buffer

	published map[string]publication // the latest, by URI
}

type buffer struct {
	text    string
	version int
}

// An object is JSON on its way to the server.
type object = map[string]any

type message struct {
	ID     *int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

type publication struct {
	URI         string
	Version     int
	Diagnostics []diagnostic
}

type diagnostic struct {
	Range    span   `json:"range"`
	Severity int    `json:"severity"`
	Source   string `json:"source"`
	Message  string `json:"message"`
}

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type textEdit struct {
	Range   span
	NewText string
}

// startServer starts a command that speaks on its standard input and output, until the test ends.
func startServer(t *testing.T, dir, command string, args ...string) (io.Writer, io.Reader) {
	t.Helper()
	// The deadline ends a test that waits for what never comes.
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	cmd := exec.CommandContext(ctx, command, args...)
	cmd.Dir = dir
	cmd.Stderr = t.Output()
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() {
		cancel()
		_ = cmd.Wait() // it was killed
	})
	return in, out
}

// startEditor starts a language server on dir, with initializationOptions.
func startEditor(t *testing.T, server, dir, options string) *editor {
	t.Helper()
	in, out := startServer(t, dir, server)
	e := &editor{
		t: t, dir: dir, in: in, out: textproto.NewReader(bufio.NewReader(out)),
		buffers:   make(map[string]buffer),
		published: make(map[string]publication),
	}
	e.call("initialize", object{
		"rootUri":               e.uri("."),
		"capabilities":          object{},
		"initializationOptions": json.RawMessage(options),
	})
	e.send(object{"method": "initialized", "params": object{}})
	return e
}

func (e *editor) uri(file string) string {
	return (&url.URL{Scheme: "file", Path: filepath.Join(e.dir, file)}).String()
}

func (e *editor) send(msg object) {
	msg["jsonrpc"] = "2.0"
	body, err := json.Marshal(msg)
	check(e.t, err)
	_, err = fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	check(e.t, err)
}

// receive reads one message, and keeps the diagnostics in it.
func (e *editor) receive() message {
	header, err := e.out.ReadMIMEHeader()
	if err != nil {
		e.t.Fatalf("the server is gone: %v\nlast published: %+v", err, e.published)
	}
	length, err := strconv.Atoi(header.Get("Content-Length"))
	check(e.t, err)
	body := make([]byte, length)
	_, err = io.ReadFull(e.out.R, body)
	check(e.t, err)

	var msg message
	check(e.t, json.Unmarshal(body, &msg))
	if msg.Method == "textDocument/publishDiagnostics" {
		var p publication
		check(e.t, json.Unmarshal(msg.Params, &p))
		e.published[p.URI] = p
	}
	return msg
}

func (e *editor) call(method string, params object) json.RawMessage {
	e.lastID++
	e.send(object{"id": e.lastID, "method": method, "params": params})
	for {
		msg := e.receive()
		if msg.Method != "" || msg.ID == nil || *msg.ID != e.lastID {
			continue
		}
		if msg.Error != nil {
			e.t.Fatalf("%s: %s", method, msg.Error.Message)
		}
		return msg.Result
	}
}

// open opens a file, and returns its text.
func (e *editor) open(file string) string {
	b := buffer{text: readFile(e.t, e.dir, file), version: 1}
	e.buffers[file] = b
	e.send(object{"method": "textDocument/didOpen", "params": object{
		"textDocument": object{"uri": e.uri(file), "languageId": "go", "version": b.version, "text": b.text},
	}})
	return b.text
}

// change sets the text of an open file, and does not save it.
func (e *editor) change(file, text string) {
	b := buffer{text: text, version: e.buffers[file].version + 1}
	e.buffers[file] = b
	e.send(object{"method": "textDocument/didChange", "params": object{
		"textDocument":   object{"uri": e.uri(file), "version": b.version},
		"contentChanges": []object{{"text": text}},
	}})
}

// await returns a diagnostic from source, once the server has published one
// for the present text of the file.
func (e *editor) await(file, source string) diagnostic {
	for {
		p := e.published[e.uri(file)]
		i := slices.IndexFunc(p.Diagnostics, func(d diagnostic) bool { return d.Source == source })
		if i >= 0 && p.Version == e.buffers[file].version {
			return p.Diagnostics[i]
		}
		e.receive()
	}
}

// findings asks for all the diagnostics of open files. Unlike waiting for them,
// that can show that one is absent.
func (e *editor) findings(files ...string) findings {
	var all findings
	for _, file := range files {
		var report struct{ Items []diagnostic }
		reply := e.call("textDocument/diagnostic", object{"textDocument": object{"uri": e.uri(file)}})
		check(e.t, json.Unmarshal(reply, &report))
		for _, d := range report.Items {
			all = append(all, finding{file, d.Range.Start.Line + 1, d.Range.Start.Character + 1, d.Source, d.Message})
		}
	}
	return all
}

// quickFix applies the one quick fix of a diagnostic to the buffer.
func (e *editor) quickFix(file string, d diagnostic) {
	var actions []struct {
		Edit struct {
			DocumentChanges []struct{ Edits []textEdit }
		}
	}
	reply := e.call("textDocument/codeAction", object{
		"textDocument": object{"uri": e.uri(file)},
		"range":        d.Range,
		"context":      object{"diagnostics": []diagnostic{d}, "only": []string{"quickfix"}},
	})
	check(e.t, json.Unmarshal(reply, &actions))
	if len(actions) != 1 {
		e.t.Fatalf("want one quick fix, got %s", reply)
	}
	var edits []textEdit
	for _, change := range actions[0].Edit.DocumentChanges {
		edits = append(edits, change.Edits...)
	}
	e.change(file, applyEdits(e.buffers[file].text, edits))
}

func applyEdits(text string, edits []textEdit) string {
	lines := strings.SplitAfter(text, "\n")
	offset := func(p position) int { return len(strings.Join(lines[:p.Line], "")) + p.Character }
	slices.SortStableFunc(edits, func(a, b textEdit) int { return offset(a.Range.Start) - offset(b.Range.Start) })
	for _, edit := range slices.Backward(edits) {
		text = text[:offset(edit.Range.Start)] + edit.NewText + text[offset(edit.Range.End):]
	}
	return text
}

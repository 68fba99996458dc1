package drivers

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestGoplsMCP(t *testing.T) {
	shop := goplsShop(t)
	blocks := recipes(editorsPage, "Over MCP", "json")
	var config struct {
		MCPServers struct {
			Gopls struct {
				Command string
				Args    []string
			}
		}
	}
	check(t, json.Unmarshal([]byte(blocks[0]), &config))
	server := config.MCPServers.Gopls
	callTool := startMCP(t, shop, server.Command, server.Args...)

	wantText(t, callTool(replace(t, blocks[1], "/path/to/module", shop)), "with no jitter")
	if all := callTool(`{"name": "go_diagnostics", "arguments": {}}`); strings.Contains(all, "jitter") {
		t.Errorf("the docs say that a call without files has no findings, but it has:\n%s", all)
	}
}

// startMCP starts a server on standard input and output. It returns a function that
// calls a tool with the given parameters, and returns the text of the result.
func startMCP(t *testing.T, dir, command string, args ...string) func(params string) string {
	in, out := startServer(t, dir, command, args...)
	encoder, decoder, id := json.NewEncoder(in), json.NewDecoder(out), 0
	call := func(method, params string) json.RawMessage {
		id++
		check(t, encoder.Encode(object{"jsonrpc": "2.0", "id": id, "method": method, "params": json.RawMessage(params)}))
		for {
			var m message
			check(t, decoder.Decode(&m))
			switch {
			case m.Error != nil:
				t.Fatalf("%s: %s", method, m.Error.Message)
			case m.Method == "":
				return m.Result
			}
		}
	}
	call("initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}`)
	check(t, encoder.Encode(object{"jsonrpc": "2.0", "method": "notifications/initialized"}))

	return func(params string) (text string) {
		var result struct{ Content []struct{ Text string } }
		check(t, json.Unmarshal(call("tools/call", params), &result))
		for _, content := range result.Content {
			text += content.Text
		}
		return text
	}
}

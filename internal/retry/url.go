package retry

import (
	"regexp"
	"strings"
)

// Ellipsis stands for the parts of a text that are not constant.
const Ellipsis = "…"

// A URL is as much of an address as is constant in the source. It may hold
// credentials, so it prints without them.
type URL struct{ text string }

// URLOf returns the URL that reads as text, with an Ellipsis for each unknown part.
func URLOf(text string) URL { return URL{text} }

// String returns the URL without its user, its password and the values of its query.
func (u URL) String() string {
	address, query := u.split()
	scheme, rest, found := strings.Cut(address, "://")
	if found {
		scheme += "://"
	} else {
		scheme, rest = "", address
	}
	authority, _, _ := strings.Cut(rest, "/")
	address = scheme + rest[strings.LastIndexByte(authority, '@')+1:]

	var names []string
	for _, pair := range strings.FieldsFunc(query, func(r rune) bool { return r == '&' }) {
		if name, _, ok := strings.Cut(pair, "="); ok {
			names = append(names, name+"="+Ellipsis)
		}
	}
	if len(names) == 0 {
		return address
	}
	return address + "?" + strings.Join(names, "&")
}

func (u URL) split() (address, query string) {
	text, _, _ := strings.Cut(u.text, "#")
	address, query, _ = strings.Cut(text, "?")
	return address, query
}

// Host returns the host and port, or "" if the URL does not start with them.
func (u URL) Host() string {
	address, _ := u.split()
	_, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	return authority[strings.LastIndexByte(authority, '@')+1:]
}

// Path returns what follows the host up to the query, or "" if none of it is constant.
func (u URL) Path() string {
	address, _ := u.split()
	if _, rest, ok := strings.Cut(address, "://"); ok {
		_, path, _ := strings.Cut(rest, "/")
		address = "/" + path
	} else if base, _, _ := strings.Cut(address, "/"); strings.Contains(base, "@") {
		address = address[len(base):]
	}
	if path := strings.TrimPrefix(address, Ellipsis); strings.Trim(path, "/"+Ellipsis) != "" {
		return path
	}
	return ""
}

// Query returns the query with its values. It is for matching, never for printing.
func (u URL) Query() string {
	_, query := u.split()
	return query
}

var (
	userInfo   = regexp.MustCompile(`(://)[^/?\s@]+@|[^/?\s@:"'\x60]+:[^/?\s@"'\x60]+@`)
	queryValue = regexp.MustCompile(`([?&][^=&\s"\x60]+=)[^&\s"\x60]+`)
)

// Redact hides the users, passwords and query values of the URLs in a piece of source.
func Redact(source string) string {
	return queryValue.ReplaceAllString(userInfo.ReplaceAllString(source, "${1}"+Ellipsis+"@"), "${1}"+Ellipsis)
}

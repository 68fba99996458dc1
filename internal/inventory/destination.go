package inventory

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/known"
	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/retry"
)

// A destination is where an operation goes, as far as the code tells.
type destination struct {
	kind destinationKind
	name string
}

type destinationKind uint8

const (
	unnamed destinationKind = iota // its name is that of the package or the interface which reaches it
	host
	database
	sdk // or any other client library
)

func (k destinationKind) String() string {
	return [...]string{"unknown", "host", "database", "SDK"}[k]
}

// databases are the import paths, less any major version, of clients of data stores.
var databases = strings.Fields(`
	database/sql entgo.io/ent github.com/ClickHouse/clickhouse-go github.com/bradfitz/gomemcache
	github.com/elastic/go-elasticsearch github.com/go-pg/pg github.com/go-redis/redis github.com/gocql/gocql
	github.com/gomodule/redigo github.com/jackc/pgx github.com/jmoiron/sqlx github.com/redis/go-redis
	github.com/redis/rueidis github.com/uptrace/bun go.etcd.io/etcd/client go.mongodb.org/mongo-driver gorm.io/gorm`)

func isUnder(importPath, root string) bool { return strings.HasPrefix(importPath+"/", root+"/") }

// libraryAt returns the destination behind a package of a client library.
func libraryAt(importPath string) destination {
	if i := slices.IndexFunc(databases, func(root string) bool { return isUnder(importPath, root) }); i >= 0 {
		return destination{database, strings.TrimPrefix(databases[i], "github.com/")}
	}
	row := known.SDKOf(importPath)
	if row == nil {
		return destination{sdk, strings.TrimPrefix(importPath, "github.com/")}
	}
	// Each service of a cloud is a server of its own.
	if _, service, ok := strings.Cut(importPath, "/service/"); ok {
		service, _, _ = strings.Cut(service, "/")
		return destination{sdk, row.Name + " " + service}
	}
	return destination{sdk, row.Name}
}

// hostOf returns the destination of a URL, if any of its host is constant.
func hostOf(url retry.URL) (destination, bool) {
	// What follows a base address is as a rule a path.
	name := strings.TrimSuffix(strings.ToLower(url.Host()), retry.Ellipsis)
	if strings.HasSuffix(name, ":") || strings.HasSuffix(name, ".") || strings.HasSuffix(name, "-") {
		name += retry.Ellipsis
	}
	server, _, _ := strings.Cut(name, ":")
	return destination{host, name}, strings.Trim(server, ".-"+retry.Ellipsis) != ""
}

// A callSite locates the opening parenthesis of a call, in terms that all packages share.
type callSite struct {
	pkg, file    string
	line, column int
}

// calleesIn returns the destinations that the calls of a package show by their
// types or operands. A site in any package may be repeating one of those calls.
func calleesIn(pkg *load.Package) map[callSite]destination {
	callees := make(map[callSite]destination)
	for _, file := range pkg.Files {
		for n := range ast.Preorder(file) {
			call, ok := n.(*ast.CallExpr)
			if !ok {
				continue
			}
			if to, ok := destinationOfCall(pkg, call); ok {
				p := pkg.Fset.Position(call.Lparen)
				callees[callSite{pkg.Types.Path(), filepath.Base(p.Filename), p.Line, p.Column}] = to
			}
		}
	}
	return callees
}

func destinationOfCall(pkg *load.Package, call *ast.CallExpr) (destination, bool) {
	callee, _ := typeutil.Callee(pkg.Info, call).(*types.Func)
	if callee == nil || callee.Pkg() == nil {
		return destination{}, false
	}
	switch importPath := callee.Pkg().Path(); {
	case importPath == pkg.Types.Path(), isUnder(importPath, pkg.Module.Path):
		return interfaceOf(callee)
	case importPath == "database/sql", !known.Standard(importPath):
		return libraryAt(importPath), true
	case strings.HasPrefix(callee.Name(), "Dial"):
		return dialled(pkg.Info, call, callee.Signature())
	}
	return destination{}, false
}

// interfaceOf names the interface that declares a method.
func interfaceOf(method *types.Func) (destination, bool) {
	recv := method.Signature().Recv()
	if recv == nil || !types.IsInterface(recv.Type()) {
		return destination{}, false
	}
	named, ok := recv.Type().(*types.Named)
	if !ok {
		return destination{}, false
	}
	return destination{unnamed, "behind " + method.Pkg().Name() + "." + named.Obj().Name()}, true
}

// dialled returns the constant address that a Dial function of the standard library is given.
func dialled(info *types.Info, call *ast.CallExpr, dial *types.Signature) (destination, bool) {
	for i := range min(dial.Params().Len(), len(call.Args)) {
		address := info.Types[call.Args[i]].Value
		if strings.HasPrefix(dial.Params().At(i).Name(), "addr") && address != nil && address.Kind() == constant.String {
			return hostOf(retry.URLOf("tcp://" + constant.StringVal(address)))
		}
	}
	return destination{}, false
}

// A target is a destination with the routes to it.
type target struct {
	destination
	routes []*route // worst first; one for each operation of each site
}

func (t *target) worst() *route { return t.routes[0] }

// key returns the worst that can be said of the writes.
func (t *target) key() keyUse {
	return slices.MaxFunc(t.routes, func(a, b *route) int { return cmp.Compare(a.key, b.key) }).key
}

// targetsOf groups the routes of some entries by destination. The named ones come
// first, and then the worst.
func targetsOf(entries []*entry) []*target {
	var targets []*target
	byDestination := make(map[destination]*target)
	for _, e := range entries {
		for _, r := range e.routes {
			r.from = e
			if byDestination[r.to] == nil {
				byDestination[r.to] = &target{destination: r.to}
				targets = append(targets, byDestination[r.to])
			}
			byDestination[r.to].add(r)
		}
	}
	for _, t := range targets {
		slices.SortStableFunc(t.routes, worstRouteFirst)
	}
	slices.SortFunc(targets, func(a, b *target) int {
		return cmp.Or(
			trueFirst(a.kind != unnamed, b.kind != unnamed),
			mostFirst(a.worst().seenAttempts(), b.worst().seenAttempts()),
			cmp.Compare(a.name, b.name),
			cmp.Compare(a.kind, b.kind),
		)
	})
	return targets
}

// add keeps the worst of the routes that differ only by their failure or their wiring.
func (t *target) add(r *route) {
	i := slices.IndexFunc(t.routes, func(old *route) bool { return old.from == r.from && old.operation == r.operation })
	switch {
	case i < 0:
		t.routes = append(t.routes, r)
	case worstRouteFirst(r, t.routes[i]) < 0:
		r.key, t.routes[i] = max(r.key, t.routes[i].key), r
	default:
		t.routes[i].key = max(r.key, t.routes[i].key)
	}
}

func worstRouteFirst(a, b *route) int {
	return cmp.Or(
		mostFirst(a.seenAttempts(), b.seenAttempts()),
		cmp.Compare(b.key, a.key),
		cmp.Compare(len(b.nested), len(a.nested)),
		a.from.position.compare(b.from.position),
	)
}

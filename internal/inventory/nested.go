package inventory

import "path"

// linkNested gives each nested site its own entry. A description locates it
// by base name and line alone, so an ambiguous one stays unlinked.
func linkNested(entries []*entry) {
	byBase := make(map[string][]*entry)
	for _, e := range entries {
		base := path.Base(e.position.file)
		byBase[base] = append(byBase[base], e)
	}
	for _, outer := range entries {
		link := func(b *behavior) {
			for i := range b.nested {
				b.nested[i].link(outer, byBase[b.nested[i].file])
			}
		}
		for _, p := range outer.policies {
			link(&p.behavior)
		}
		for _, r := range outer.routes {
			link(&r.behavior)
		}
	}
}

func (n *nestedSite) limit() limit {
	if n.listed == nil {
		return limit{}
	}
	return n.listed.limit
}

func (n *nestedSite) link(outer *entry, candidates []*entry) {
	var matches []*entry
	for _, e := range candidates {
		if e != outer && e.position.line == n.line && (n.name == e.function || n.name == e.library) {
			matches = append(matches, e)
		}
	}
	if len(matches) != 1 {
		return
	}
	n.listed = matches[0]

	// The inner site's own entry may know why it has no count.
	if own := n.listed.attempts(); n.attempts == (count{certainty: unknown}) && own.certainty != exact {
		n.attempts = own
	}
}

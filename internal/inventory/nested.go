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
		for _, p := range outer.policies {
			for i := range p.nested {
				p.nested[i].link(outer, byBase[p.nested[i].file])
			}
		}
	}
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

package sketch

// A Fact is what importers know of a package.
type Fact struct{ Path string }

// AFact marks Fact as an analysis fact.
func (*Fact) AFact() {}

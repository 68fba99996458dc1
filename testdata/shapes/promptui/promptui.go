// Package promptui stands in for a library that asks a person for input.
package promptui

type Prompt struct{ Label string }

func (p *Prompt) Run() (string, error) { return p.Label, nil }

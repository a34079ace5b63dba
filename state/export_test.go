package state

import (
	"ringcheck/budget"
	"ringcheck/lang"
)

// CompileInContext evaluates conjuncts in context however small they are, with many restarts.
func CompileInContext(b *budget.Budget, p *lang.Protocol, o Options) (*Ring, error) {
	return compile(b, p, o, allowances{plain: 0, inContext: 1})
}

// Package e2e holds only tests. They try to break real server processes, over real sockets and on
// real databases, with no fault hook in the product. The page docs/reference/guarantees.md lists them.
//
// They assert outcomes and only log timings, so that a busy machine cannot fail them.
// The build tag soak adds long runs of the same code.
package e2e

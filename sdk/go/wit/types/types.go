// Package types has the generic WIT types that the generated bindings use.
package types

// The values of Tag.
const (
	OptionNone, OptionSome = 0, 1
	ResultOk, ResultErr    = 0, 1
)

// Unit stands in where WIT has no value.
type Unit struct{}

// Tuple2 is a pair.
type Tuple2[A, B any] struct {
	F0 A
	F1 B
}

// Option is a value or none. The zero Option is none.
type Option[T any] struct{ value *T }

func Some[T any](value T) Option[T] { return Option[T]{&value} }
func None[T any]() Option[T]        { return Option[T]{} }

func (o Option[T]) IsSome() bool { return o.value != nil }
func (o Option[T]) IsNone() bool { return o.value == nil }

// Some panics if there is no value.
func (o Option[T]) Some() T { return *o.value }

func (o Option[T]) Tag() uint8 {
	if o.IsSome() {
		return OptionSome
	}
	return OptionNone
}

// Result is a value or an error.
type Result[T, E any] struct {
	ok  Option[T]
	err Option[E]
	// A test fails unless it asks whether there is an error, and takes a value that has a fault.
	errFault, okFault *string
}

func Ok[T, E any](value T) Result[T, E] {
	return Result[T, E]{ok: Some(value), okFault: noteFault(value)}
}

func Err[T, E any](err E) Result[T, E] {
	return Result[T, E]{err: Some(err), errFault: noteFault(err)}
}

func (r Result[T, E]) IsOk() bool  { return r.Tag() == ResultOk }
func (r Result[T, E]) IsErr() bool { return r.Tag() == ResultErr }

func (r Result[T, E]) Tag() uint8 {
	markRead(r.errFault)
	return r.err.Tag()
}

// Ok panics on an error.
func (r Result[T, E]) Ok() T {
	markRead(r.okFault)
	return r.ok.Some()
}

// Err panics on a value.
func (r Result[T, E]) Err() E {
	markRead(r.errFault)
	return r.err.Some()
}

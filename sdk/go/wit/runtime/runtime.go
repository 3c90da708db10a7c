//go:build wasm

// Package runtime gives the generated bindings memory and handles. With it, a guest needs no
// module from the network.
package runtime

import (
	"runtime"
	"unsafe"
)

// Handle names a resource of the host. It is zero once it is given away.
type Handle struct{ index int32 }

func MakeHandle(index int32) *Handle { return &Handle{index} }

func (h *Handle) Use() int32 { return h.index }

func (h *Handle) Set(index int32) { h.index = index }

func (h *Handle) TakeOrNil() (index int32) {
	index, h.index = h.index, 0
	return index
}

func (h *Handle) Take() int32 { return h.TakeOrNil() }

// Allocate returns memory that stays until pinner lets go. Words suit every alignment of WIT.
func Allocate(pinner *runtime.Pinner, size, _ uintptr) unsafe.Pointer {
	start := &make([]uint64, size/8+1)[0]
	pinner.Pin(start)
	return unsafe.Pointer(start)
}

var lentToHost runtime.Pinner

// Unpin releases what the host has allocated, which the bindings have adopted by then.
func Unpin() { lentToHost.Unpin() }

// The WASI adapter asks for its stack and its state, 64 KiB each, before Go has a heap.
var (
	early     [(256 << 10) / 8]uint64
	earlyUsed uintptr
	hasHeap   bool
)

func init() { hasHeap = true }

//go:wasmimport wasi_snapshot_preview1 adapter_monotonic_clock_set_paused
func pauseClock(paused bool)

//go:wasmexport cabi_realloc
func reallocate(old unsafe.Pointer, oldSize, align, size uintptr) unsafe.Pointer {
	if !hasHeap {
		start := &early[earlyUsed]
		earlyUsed += (size + 7) / 8
		return unsafe.Pointer(start)
	}
	// The collector reads the clock, and no import may be called from here.
	pauseClock(true)
	fresh := Allocate(&lentToHost, size, align)
	pauseClock(false)
	copy(unsafe.Slice((*byte)(fresh), size), unsafe.Slice((*byte)(old), oldSize))
	return fresh
}

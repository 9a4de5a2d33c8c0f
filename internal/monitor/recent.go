package monitor

import (
	"hash/maphash"
	"iter"

	"github.com/tidwall/gjson"

	"github.com/mcp-conform/mcp-conform/internal/wire"
)

// generation is the least number of entries that a recent map remembers. It keeps at most twice as many.
const generation = 4096

// key is a hash, so that remembering an id never keeps its frame alive.
type key uint64

var seed = maphash.MakeSeed()

func keyOf(parts ...string) key {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, part := range parts {
		hash.WriteString(part)
		hash.WriteByte(0)
	}
	return key(hash.Sum64())
}

// idKey is the key of an id or a progress token.
func idKey(id gjson.Result) key { return keyOf(wire.Key(id)) }

// recent is a map that forgets its oldest entries. The zero value is empty.
type recent[V any] struct {
	young, old map[key]V
	// forgot says that an absent key may have been there, so that its absence proves nothing.
	forgot bool
}

func (r *recent[V]) get(k key) (V, bool) {
	value, found := r.young[k]
	if !found {
		value, found = r.old[k]
	}
	return value, found
}

func (r *recent[V]) put(k key, value V) {
	delete(r.old, k)
	if r.young == nil || len(r.young) >= generation {
		r.forgot = r.forgot || len(r.old) > 0
		r.young, r.old = map[key]V{}, r.young
	}
	r.young[k] = value
}

func (r *recent[V]) remove(k key) {
	delete(r.young, k)
	delete(r.old, k)
}

func (r *recent[V]) has(k key) bool {
	_, found := r.get(k)
	return found
}

// mayHave reports whether the key is there, or could have been.
func (r *recent[V]) mayHave(k key) bool { return r.forgot || r.has(k) }

func (r *recent[V]) values() iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, entries := range []map[key]V{r.young, r.old} {
			for _, value := range entries {
				if !yield(value) {
					return
				}
			}
		}
	}
}

// some reports whether any value that is remembered fits.
func (r *recent[V]) some(fits func(V) bool) bool {
	for value := range r.values() {
		if fits(value) {
			return true
		}
	}
	return false
}

func (r *recent[V]) empty() bool { return len(r.young)+len(r.old) == 0 }

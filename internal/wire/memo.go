package wire

import "sync"

// Memo remembers facts that spare round trips. It forgets them all when it is
// full, so it never grows past a fixed size. The zero value is ready.
type Memo[K comparable, V any] struct {
	mu sync.Mutex
	of map[K]V
}

// Get returns what is remembered for key.
func (m *Memo[K, V]) Get(key K) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, known := m.of[key]
	return value, known
}

// Put remembers value for key.
func (m *Memo[K, V]) Put(key K, value V) {
	const limit = 1024
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.of == nil || len(m.of) >= limit {
		m.of = map[K]V{}
	}
	m.of[key] = value
}

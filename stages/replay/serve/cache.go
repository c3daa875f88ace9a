package serve

import (
	"sync"

	"github.com/fidelity/fidelity/evidence"
)

// A readCache keeps the responses to reads that are made again and again, for all states together. It stores one only
// at its second use, so that rollouts which read each thing once do not fill it.
type readCache struct {
	mu        sync.RWMutex
	responses map[readKey]*response
	bytes     int
}

// A readKey is all that a read's response depends on.
type readKey struct {
	edition                   uint64
	method, host, path, query string
	secure                    bool
	sender                    evidence.Sender
}

func (c *readCache) get(key readKey) *response {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.responses[key]
}

// offer notes a read. When the cache is full it starts again, which also drops the responses of states that have since changed.
func (c *readCache) offer(key readKey, out *response) {
	const budget, perKey, perResponse = 32 << 20, 256, 512 // bytes; the last two estimate the overhead
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.responses == nil || c.bytes > budget {
		c.responses, c.bytes = map[readKey]*response{}, 0
	}
	if kept, seen := c.responses[key]; !seen {
		c.responses[key] = nil
		c.bytes += perKey + len(key.host) + len(key.path) + len(key.query) + len(key.sender.Accept)
	} else if kept == nil {
		c.responses[key] = out
		c.bytes += perResponse + len(out.body)
	}
}

package auth

// WithCheapHashes returns the configuration with new hashes that take microseconds.
func (c Config) WithCheapHashes() Config {
	c.hashKiB = 8
	return c
}

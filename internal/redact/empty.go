package redact

// Empty reports whether the redactor knows no secret.
func (r *Redactor) Empty() bool {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return len(r.names) == 0
}
